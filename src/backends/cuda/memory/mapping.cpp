#include "backends/cuda/memory/mapping.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <fstream>
#include <sstream>

#include "backends/cuda/memory/write_tracker.hpp"

namespace ingot::cuda {

namespace {

using std::chrono::nanoseconds;

// A change within the file system's resolution of the last one would leave the time as it is.
constexpr std::chrono::seconds kCoarsestResolution{2};

// Nothing, if the path no longer leads to that regular file.
std::optional<int64_t> changeTimeOf(const std::string& path, uint64_t inode) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || status.st_ino != inode || !S_ISREG(status.st_mode))
    return std::nullopt;
  return (std::chrono::seconds(status.st_ctim.tv_sec) + nanoseconds(status.st_ctim.tv_nsec))
      .count();
}

bool cleanPages(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  struct statfs system{};
  const bool isOnDisk = fstatfs(file, &system) == 0 && system.f_type != TMPFS_MAGIC &&
                        system.f_type != RAMFS_MAGIC && system.f_type != HUGETLBFS_MAGIC;
  // A file system that cannot be written has nothing to sync, and says so.
  const bool isClean = isOnDisk && (fdatasync(file) == 0 || errno == EINVAL || errno == EROFS);
  close(file);
  return isClean;
}

}  // namespace

Mapping mappingOf(std::span<const std::byte> range) {
  const auto first = reinterpret_cast<uint64_t>(range.data());
  const uint64_t last = first + range.size();
  Mapping mapping;
  std::ifstream maps("/proc/self/maps");
  if (!maps) return {.hasShared = true};  // Of all kinds, this one is trusted least.
  for (std::string line; std::getline(maps, line);) {
    char* rest = nullptr;
    const uint64_t start = std::strtoull(line.c_str(), &rest, 16);
    const uint64_t end = std::strtoull(rest + 1, &rest, 16);
    if (end <= first) continue;
    if (start >= last) break;

    std::istringstream fields(rest);
    std::string permissions;  // As "rw-p".
    uint64_t offset = 0;
    MappedFile file;
    fields >> permissions >> std::hex >> offset >> file.device >> std::dec >> file.inode >> std::ws;
    std::getline(fields, file.path);
    mapping.isReadable &= permissions[0] == 'r';
    mapping.isWritable &= permissions[1] == 'w';
    (permissions[3] == 's' ? mapping.hasShared : mapping.hasPrivate) = true;
    if (file.inode == 0) continue;
    file.start = offset + std::max(first, start) - start;
    file.end = offset + std::min(last, end) - start;
    mapping.files.push_back(std::move(file));
  }
  return mapping;
}

// Populating also fails on a device's memory and before Linux 5.14, so only its success is proof.
bool canRead(std::span<std::byte> range) {
  const size_t lead = reinterpret_cast<uintptr_t>(range.data()) % pageSize();
  std::byte* first = range.data() - lead;
  const size_t size = lead + range.size();
  if (msync(first, size, MS_ASYNC) != 0 && errno == ENOMEM) return false;
  return madvise(first, size, MADV_POPULATE_READ) == 0 || mappingOf(range).isReadable;
}

bool FileWatch::mayHaveChanged() {
  const auto time = changeTimeOf(path_, inode_);
  if (time && time == trustedTime_) return false;
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const bool isSettled =
      time && now - nanoseconds(*time) > kCoarsestResolution && cleanPages(path_);
  trustedTime_ = isSettled ? time : std::nullopt;
  return true;
}

}  // namespace ingot::cuda
