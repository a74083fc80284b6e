// How much of the machine this process may use, in a container too.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace ingot {

// The tightest limits of the process's control groups, of version 1 or 2, and of their ancestors.
struct ControlGroupLimits {
  std::optional<unsigned> processors;  // The quota of CPU time, rounded up.
  std::optional<uint64_t> memoryBytes;
};

// `root` is the folder that holds proc/ and the control groups' mounts.
ControlGroupLimits readControlGroupLimits(const std::filesystem::path& root = "/");

// These are what the machine has, or less where affinity or a control group allows less.
unsigned usableProcessors();
uint64_t usableMemoryBytes();

}  // namespace ingot
