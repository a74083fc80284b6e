#include "files/cache_folder.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <vector>

#include "files/container.hpp"
#include "files/disk.hpp"

namespace fs = std::filesystem;

namespace ingot::files {
namespace {

// One for each first digit of a key. Each has its share of the size, so a write lists only one.
constexpr uint64_t kShards = 16;
constexpr uint64_t kTrimsInShare = 64;
constexpr uint64_t kSmallShare = 1 << 20;
constexpr std::string_view kExtension = ".kernel";

// An entry, or the partial file of a writer that is at work or was killed.
bool isOurs(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == kDigestLength &&
         name.substr(kDigestLength).starts_with(kExtension);
}

void trim(const fs::path& shard, uint64_t maxBytes) {
  struct Entry {
    std::pair<time_t, long> lastUse;
    uint64_t size;
    fs::path path;
  };
  std::vector<Entry> entries;
  uint64_t total = 0;
  std::error_code error;
  for (fs::directory_iterator file(shard, error); !error && file != end(file);
       file.increment(error)) {
    struct stat status{};
    if (!isOurs(file->path().filename().native()) || lstat(file->path().c_str(), &status) != 0)
      continue;
    const auto size = static_cast<uint64_t>(status.st_size);
    entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec}, size, file->path()});
    total += size;
  }
  std::ranges::sort(entries, {}, &Entry::lastUse);
  for (const Entry& entry : entries) {
    if (total <= maxBytes) break;
    fs::remove(entry.path, error);
    total -= entry.size;
  }
}

}  // namespace

fs::path CacheFolder::pathOf(const std::string& key) const {
  return root_ / key.substr(0, 1) / (key + std::string(kExtension));
}

std::optional<std::string> CacheFolder::read(const std::string& key) const {
  const fs::path path = pathOf(key);
  auto bytes = readFile(path);
  if (!bytes) return std::nullopt;
  std::error_code isReadOnly;
  fs::last_write_time(path, fs::file_time_type::clock::now(), isReadOnly);
  return std::move(*bytes);
}

Status CacheFolder::write(const std::string& key, std::string_view bytes) const {
  const uint64_t share = maxBytes_ / kShards;
  if (bytes.size() > share) return {};
  const fs::path path = pathOf(key);
  std::error_code ignored;  // Writing then fails, and says why.
  fs::create_directories(root_, ignored);
  mkdir(path.parent_path().c_str(), S_IRWXU);  // Entries are code, so they are this user's alone.
  // Listing a large shard is slow, so a write does it with a chance in proportion to its size, for
  // which its key is the die. The room that is left over lasts for several such intervals.
  const uint64_t interval = share <= kSmallShare ? 1 : share / kTrimsInShare;
  if (std::hash<std::string>()(key) % interval < bytes.size())
    trim(path.parent_path(), share - std::min(share, bytes.size() + share / 8));
  // After a power cut, the checksum finds what did not reach the disk.
  return writeFile(path, bytes, Durability::Unsynced);
}

}  // namespace ingot::files
