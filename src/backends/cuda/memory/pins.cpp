#include "backends/cuda/memory/pins.hpp"

#include <filesystem>
#include <fstream>
#include <string>

namespace ingot::cuda {
namespace {

namespace fs = std::filesystem;

// The file has lines of the form "name: number". It is false if that line is missing.
bool hasZero(const fs::path& path, std::string_view name) {
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    if (word == name) return file >> word && word == "0";
  }
  return false;
}

}  // namespace

// Linux leaves a privileged process's io_uring buffers out of VmPin, so each ring is asked too.
PinSearch searchForPins() {
  PinSearch search;
  if (!hasZero("/proc/self/status", "VmPin:")) return search;
  std::error_code error;
  for (fs::directory_iterator entry("/proc/self/fd", error); entry != fs::end(entry);
       entry.increment(error)) {
    ++search.descriptors;
    std::error_code closedMeanwhile;
    if (fs::read_symlink(*entry, closedMeanwhile) == "anon_inode:[io_uring]" &&
        !hasZero("/proc/self/fdinfo" / entry->path().filename(), "UserBufs:")) {
      return search;
    }
  }
  search.mayHavePins = static_cast<bool>(error);
  return search;
}

}  // namespace ingot::cuda
