#include "files/disk.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <random>

namespace fs = std::filesystem;

namespace ingot::files {
namespace {

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

// These leave the cause of a failure in errno.
bool write(const File& file, std::string_view bytes, Durability durability) {
  return file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
         std::fflush(file.get()) == 0 &&
         (durability == Durability::Unsynced || fsync(fileno(file.get())) == 0);
}

// Makes a file that is to take the place of another, with that one's mode and, if the process may
// give it, its owner. At no time is it open to more users than the other.
File createToReplace(const std::string& path, const std::string& replaced) {
  struct stat old{};
  const bool exists = stat(replaced.c_str(), &old) == 0;
  const int file =
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
  if (file < 0) return nullptr;
  if (exists) {
    if (fchown(file, old.st_uid, old.st_gid) != 0) std::ignore = fchown(file, -1, old.st_gid);
    fchmod(file, old.st_mode & ALLPERMS);
  }
  return File(fdopen(file, "wb"));
}

tl::unexpected<Error> failure(const char* verb, const std::string& path) {
  return fail(errno == ENOENT ? ErrorKind::NotFound : ErrorKind::InvalidArgument,
              "cannot {} {}: {}", verb, path, std::strerror(errno));
}

}  // namespace

Result<std::string> readStream(std::FILE* stream, const std::string& name) {
  struct stat status{};
  const size_t knownSize = fstat(fileno(stream), &status) == 0 ? status.st_size : 0;
  std::string bytes;
  if (knownSize <= kMaxFileBytes) bytes.reserve(knownSize);
  std::array<char, 1 << 14> block;
  while (std::max(knownSize, bytes.size()) <= kMaxFileBytes) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), stream));
    if (std::ferror(stream) != 0) return failure("read", name);
    if (std::feof(stream) != 0) return bytes;
  }
  return fail(ErrorKind::InvalidArgument, "cannot read {}: it is over the limit of {} bytes", name,
              kMaxFileBytes);
}

Result<std::string> readFile(const std::string& path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) return failure("read", path);
  return readStream(file.get(), path);
}

Status writeFile(const std::string& path, std::string_view bytes, Durability durability) {
  std::error_code error;
  if (fs::is_other(path, error)) {
    if (write(File(std::fopen(path.c_str(), "wbe")), bytes, Durability::Unsynced)) return {};
    return failure("write", path);
  }
  // A link keeps pointing to the file.
  std::string target = fs::weakly_canonical(path, error);
  if (error) target = path;
  std::random_device random;
  const std::string partial = fmt::format("{}.{:08x}{:08x}.tmp", target, random(), random());
  if (write(createToReplace(partial, target), bytes, durability) &&
      std::rename(partial.c_str(), target.c_str()) == 0) {
    return {};
  }
  auto failed = failure("write", path);
  fs::remove(partial, error);
  return failed;
}

}  // namespace ingot::files
