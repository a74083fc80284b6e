// How a PTX image's entry is launched.
//
// A block is always one-dimensional, with volume(grid.groupSize) threads rounded up to whole warps:
// CUDA allows only 64 in z, and a ragged group has a shape of its own. Its dynamic shared memory
// holds the kernel's threadgroup variables, then the [[threadgroup(n)]] arguments, and last the
// image's stagingBytes, which start at a multiple of kStagingAlignment.
//
// An indirect variant's blocks take the grid's groups in turn, so any number of them will do.
#pragma once

#include "abi/launch.hpp"

namespace ingot::abi {

// What a list's indirect variants tell the host. It starts as zeros.
struct GridReport {
  // The tag of one that did not run, because its grid has too many threads.
  uint32_t refused;
  Size3 refusedGroups;
  uint32_t hasManyGroups;  // It is 1 if any grid had more than kFewGroups.
};

inline constexpr uint32_t kFewGroups = 128;

// The entry's one parameter.
struct PtxParameters {
  Launch launch;
  // The group that block (0, 0, 0) runs. A grid past CUDA's limits takes several launches.
  Size3 firstGroup;
  // How many groups ahead to prefetch: twice as many as the device runs at once.
  uint32_t prefetchDistance;
  // If this is 1, the kernel need not wait for the one before it. See kFirstToStartEarly.
  uint16_t mayOverlap;
  // If this is 1, each block says at its start that the next kernel may be launched.
  uint16_t admitsNext;

  // These are for an indirect variant: its tag, and the addresses of a Size3 and a GridReport. The
  // last may be 0.
  uint32_t tag;
  uint64_t indirectGroups;
  uint64_t gridReport;
};

// Every write that an image makes to device memory covers whole, aligned units of its storeGranule
// bytes, which is a power of two up to this.
inline constexpr uint32_t kMaxStoreGranule = 4;

// An image may permute the bytes of each such line of shared memory, so it is given whole lines.
inline constexpr uint32_t kBankLineBytes = 128;

inline constexpr uint32_t kStagingAlignment = 1024;
inline constexpr uint32_t kMaxStagingBytes = 128 << 10;

// Code that gives each lane an explicit mask needs independent thread scheduling.
inline constexpr uint32_t kMinComputeCapability = 70;

// Its code may have instructions that later generations lack.
inline constexpr uint32_t kHopper = 90;

// From this generation on, code may be launched while the kernel before it still runs. It waits for
// that kernel itself, and never ends before it.
inline constexpr uint32_t kFirstToStartEarly = 90;

}  // namespace ingot::abi
