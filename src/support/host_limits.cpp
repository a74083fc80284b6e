#include "support/host_limits.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "support/math.hpp"

namespace fs = std::filesystem;

namespace ingot {
namespace {

bool lists(const std::string& commaSeparated, const std::string& word) {
  return ("," + commaSeparated + ",").find("," + word + ",") != std::string::npos;
}

// Version 2 has one hierarchy for all controllers, which goes by the empty name.
std::optional<fs::path> groupOf(const fs::path& root, const std::string& controller) {
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    if (lists(controllers, controller)) return path;
  }
  return std::nullopt;
}

// The folders of the process's group and of those ancestors that are mounted.
std::vector<fs::path> foldersOf(const fs::path& root, const std::string& controller) {
  const auto group = groupOf(root, controller);
  std::vector<fs::path> folders;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; group && std::getline(mounts, line);) {
    std::istringstream words(line);
    std::string skipped, mountedGroup, mountPoint, type, options;
    words >> skipped >> skipped >> skipped >> mountedGroup >> mountPoint;
    while (words >> skipped && skipped != "-") {
    }
    words >> type >> skipped >> options;
    if (controller.empty() ? type != "cgroup2" : type != "cgroup" || !lists(options, controller))
      continue;
    folders.push_back(root / fs::path(mountPoint).relative_path());
    for (const fs::path& part : group->lexically_relative(mountedGroup)) {
      if (part == "..") break;
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

// Both versions' ways of saying that there is no limit, "max" and -1, give no number.
std::vector<uint64_t> numbersIn(const fs::path& file) {
  std::vector<uint64_t> numbers;
  std::ifstream text(file);
  for (int64_t number = 0; text >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

template <class T>
void tighten(std::optional<T>& limit, T other) {
  limit = std::min(limit.value_or(other), other);
}

}  // namespace

ControlGroupLimits readControlGroupLimits(const fs::path& root) {
  ControlGroupLimits limits;
  const auto addQuota = [&](const std::vector<uint64_t>& quotaAndPeriod) {
    if (quotaAndPeriod.size() == 2)
      tighten<unsigned>(limits.processors, divideRoundingUp(quotaAndPeriod[0], quotaAndPeriod[1]));
  };
  const auto addMemory = [&](const fs::path& file) {
    for (const uint64_t bytes : numbersIn(file)) tighten(limits.memoryBytes, bytes);
  };
  for (const fs::path& folder : foldersOf(root, "")) {
    addQuota(numbersIn(folder / "cpu.max"));
    addMemory(folder / "memory.max");
  }
  for (const fs::path& folder : foldersOf(root, "cpu")) {
    std::vector<uint64_t> numbers = numbersIn(folder / "cpu.cfs_quota_us");
    for (const uint64_t period : numbersIn(folder / "cpu.cfs_period_us")) numbers.push_back(period);
    addQuota(numbers);
  }
  for (const fs::path& folder : foldersOf(root, "memory"))
    addMemory(folder / "memory.limit_in_bytes");
  return limits;
}

unsigned usableProcessors() {
  cpu_set_t allowed;
  const unsigned present = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                               ? CPU_COUNT(&allowed)
                               : sysconf(_SC_NPROCESSORS_ONLN);
  return std::min(present, readControlGroupLimits().processors.value_or(present));
}

uint64_t usableMemoryBytes() {
  const uint64_t present = uint64_t(sysconf(_SC_PHYS_PAGES)) * getpagesize();
  return std::min(present, readControlGroupLimits().memoryBytes.value_or(present));
}

}  // namespace ingot
