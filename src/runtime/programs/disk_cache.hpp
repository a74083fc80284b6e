#pragma once

#include <optional>
#include <string>

#include "files/cache_folder.hpp"
#include "files/kernel_file.hpp"
#include "support/config.hpp"

namespace ingot::runtime {

// The cache of compiled kernels that the settings describe. It only ever saves time: an entry that
// is damaged is a miss, and one that cannot be written is dropped.
class DiskCache {
 public:
  explicit DiskCache(const Config& config);

  std::optional<files::CompiledKernel> find(const std::string& key) const;
  void store(const std::string& key, files::CompiledKernel kernel) const;

 private:
  std::optional<files::CacheFolder> folder_;  // None if the cache is off.
  bool wasChosen_;                            // The user named the folder.
};

}  // namespace ingot::runtime
