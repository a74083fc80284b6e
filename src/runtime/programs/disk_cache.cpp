#include "runtime/programs/disk_cache.hpp"

#include <atomic>

#include "support/report.hpp"
#include "support/settings.hpp"

namespace ingot::runtime {
namespace {

constexpr unsigned kDefaultMebibytes = 512;
constexpr unsigned kMaxMebibytes = 1 << 20;

std::optional<std::string> defaultFolder() {
  if (const auto caches = setting("XDG_CACHE_HOME")) return *caches + "/ingot";
  if (const auto home = setting("HOME")) return *home + "/.cache/ingot";
  return std::nullopt;
}

}  // namespace

Result<DiskCache> DiskCache::fromSettings() {
  INGOT_LET(mebibytes, numericSetting("INGOT_CACHE_SIZE", kDefaultMebibytes, 0, kMaxMebibytes));
  const auto chosen = setting("INGOT_CACHE_DIR");
  const auto folder = chosen ? chosen : defaultFolder();
  DiskCache cache;
  // A hit would leave nothing to dump.
  if (!folder || mebibytes == 0 || setting("INGOT_DUMP_DIR")) return cache;
  std::error_code noCurrentFolder;
  const auto root = std::filesystem::absolute(*folder, noCurrentFolder);
  if (!noCurrentFolder) cache.folder_.emplace(root, uint64_t{mebibytes} << 20);
  cache.wasChosen_ = chosen.has_value();
  return cache;
}

std::optional<files::CompiledKernel> DiskCache::find(const std::string& key) const {
  const auto bytes = folder_ ? folder_->read(key) : std::nullopt;
  if (!bytes) return std::nullopt;
  auto kernel = files::decodeCacheEntry(key, *bytes);
  return kernel ? std::optional(std::move(*kernel)) : std::nullopt;
}

void DiskCache::store(const std::string& key, files::CompiledKernel kernel) const {
  if (!folder_) return;
  const Status stored = folder_->write(key, files::encodeCacheEntry(key, std::move(kernel)));
  static std::atomic_flag hasReported;
  if (!stored && wasChosen_ && !hasReported.test_and_set())
    report("INGOT_CACHE_DIR: {}", stored.error().message);
}

}  // namespace ingot::runtime
