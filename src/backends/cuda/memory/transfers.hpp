// Moves changed bytes between a mirror and the device. The merge kernel reaches a pinned mirror by
// itself. Any other goes through a window of device memory, with copies by the driver and the host.
#pragma once

#include <vector>

#include "backends/cuda/memory/merger.hpp"
#include "backends/cuda/memory/mirror.hpp"
#include "backends/cuda/memory/slabs.hpp"

namespace ingot::cuda {

// The three copies of a shared buffer, and the range of them that is to be written back.
struct Copies {
  CUdeviceptr device;
  CUdeviceptr twin;
  const Mirror& mirror;
  hal::ByteRange range;

  // Its destination is 0 if the mirror is not pinned.
  Segment toMirror() const {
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
  };

  // The granule is that of Merger::enqueue.
  Transfers(const Means& means, uint32_t granule) : means_(means), granule_(granule) {}

  // The range starts at a multiple of kMergeAlignment, and ends at one or at the buffer's end.
  Status upload(const Copies& copies, uint64_t start, uint64_t end);
  // For a mirror that is not pinned, this returns only once the host has the changes.
  Status writeBack(const Copies& copies);

  bool hasPending() const { return !segments_.empty(); }
  Status flush();

 private:
  using Runs = std::vector<std::pair<uint64_t, uint64_t>>;  // Each has its start and its end.

  Result<Runs> findChangedRuns(const Copies& copies);
  Status patch(const Copies& copies, std::span<const Runs::value_type> runs, uint64_t bytes);
  Status download(void* host, CUdeviceptr address, uint64_t size) const;

  Means means_;
  uint32_t granule_;
  std::vector<Segment> segments_;
  std::vector<Block> windows_;  // The segments read these.
  uint64_t windowBytes_ = 0;
};

}  // namespace ingot::cuda
