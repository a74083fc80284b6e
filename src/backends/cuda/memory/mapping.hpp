// What lies behind a range of this process's memory, and whether a file there has changed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ingot::cuda {

// The part of a file that some pages show. Anonymous shared memory is a file too.
struct MappedFile {
  std::string path;
  std::string device;
  uint64_t inode = 0;
  uint64_t start = 0;
  uint64_t end = 0;

  bool overlaps(const MappedFile& other) const {
    return inode == other.inode && device == other.device && start < other.end && other.start < end;
  }
};

struct Mapping {
  bool isReadable = true;   // All of it is.
  bool isWritable = true;   // All of it is.
  bool hasPrivate = false;  // Some of it is private, so that writes stay in this process.
  bool hasShared = false;
  std::vector<MappedFile> files;
};

Mapping mappingOf(std::span<const std::byte> range);

// Whether all of the range is still mapped, and may be read.
bool canRead(std::span<std::byte> range);

// Tells that a file has not changed, by its status change time.
//
// A write through a mapping moves that time only if it finds its page clean, so the file is synced
// before the time is trusted. A file that lives in memory is never cleaned, and so never trusted.
class FileWatch {
 public:
  explicit FileWatch(const MappedFile& file) : path_(file.path), inode_(file.inode) {}

  // Whether it may have changed since the last call. The first call says that it may.
  bool mayHaveChanged();

 private:
  std::string path_;
  uint64_t inode_;
  std::optional<int64_t> trustedTime_;
};

}  // namespace ingot::cuda
