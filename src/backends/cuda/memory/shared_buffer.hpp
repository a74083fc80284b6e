#pragma once

#include <atomic>
#include <memory>

#include "backends/cuda/memory/transfers.hpp"

namespace ingot::cuda {

// The copies of one allocation. Coherence's mutex guards all but the first three members.
struct SharedBuffer {
  Block device;
  uint64_t size = 0;
  std::atomic<void*> host = nullptr;

  // Each of these is set once.
  std::unique_ptr<Mirror> mirror;
  Block twinBlock;
  CUdeviceptr twin = 0;
  bool isTwinOnHost = false;

  size_t aliases = 0;  // The number of other buffers that share its host memory.
  size_t writers = 0;  // The lists that name it as written, and are not yet written back.

  // Without a twin, no kernel has changed it, so it is itself what both sides last agreed on.
  Copies copies() const { return {device.address(), twin != 0 ? twin : device.address(), *mirror}; }
};

}  // namespace ingot::cuda
