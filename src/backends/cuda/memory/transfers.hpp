// Moves changed bytes between a mirror and the device. The merge kernel reaches a pinned mirror by
// itself. Any other goes through a window of device memory, with copies by the driver and the host.
#pragma once

#include <vector>

#include "backends/cuda/memory/merger.hpp"
#include "backends/cuda/memory/mirror.hpp"
#include "backends/cuda/memory/patcher.hpp"
#include "backends/cuda/memory/slabs.hpp"

namespace ingot::cuda {

// The three copies of a shared buffer, and the range of them that is to be written back.
struct Copies {
  CUdeviceptr device;
  CUdeviceptr twin;
  const Mirror& mirror;
  hal::ByteRange range;

  // Its destination is 0 if the mirror is not pinned.
  MergeJob toMirror() const {
    const CUdeviceptr pinned = mirror.deviceAddress();
    return {device + range.start, twin + range.start, pinned != 0 ? pinned + range.start : 0,
            mergeSize(range.size())};
  }
};

// One batch of transfers on the stream. None is certain to be enqueued before `flush`.
class Transfers {
 public:
  // The pools' blocks are reused only by work on the same stream.
  struct Means {
    CUstream stream;
    const Merger& merger;
    Pool& devicePool;
    Pool& hostPool;
    HostSlabs& hostSlabs;
    Patcher& patcher;
  };

  // The granule is that of Merger::enqueue.
  Transfers(const Means& means, uint32_t granule) : means_(means), granule_(granule) {}

  // The range starts at a multiple of kMergeAlignment, and ends at one or at the buffer's end.
  Status upload(const Copies& copies, uint64_t start, uint64_t end);
  // For mirrors that are not pinned, this returns only once the host has the changes.
  Status writeBack(std::span<const Copies> buffers);

  bool hasPending() const { return !jobs_.empty() || !gathered_.empty(); }
  Status flush();

 private:
  // Some bytes of a buffer, with a change in each kBytesPerChangedFlag of them.
  struct Run {
    const Copies* copies;
    uint64_t start;
    uint64_t end = 0;

    uint64_t size() const { return end - start; }
  };

  Status uploadGathered();
  Result<std::vector<Run>> findChangedRuns(std::span<const Copies* const> buffers);
  Status patch(std::span<const Run> runs, uint64_t bytes);
  Status download(void* host, CUdeviceptr address, uint64_t size) const;

  Means means_;
  uint32_t granule_;
  std::vector<MergeJob> jobs_;
  std::vector<PoolBlock> windows_;  // The jobs read these.
  uint64_t windowBytes_ = 0;
  // Short runs of the program's memory go up together. These jobs' sources are offsets.
  std::vector<std::byte> gathered_;
  std::vector<MergeJob> gatheredJobs_;
};

}  // namespace ingot::cuda
