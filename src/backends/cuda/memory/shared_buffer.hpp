#pragma once

#include <atomic>
#include <memory>

#include "backends/cuda/memory/transfers.hpp"

namespace ingot::cuda {

// The copies of one allocation. Coherence's mutex guards all but the first three members.
struct SharedBuffer {
  PoolBlock device;
  uint64_t size = 0;
  std::atomic<void*> host = nullptr;

  // Each of these is set once.
  std::unique_ptr<Mirror> mirror;
  PoolBlock twinBlock;
  CUdeviceptr twin = 0;
  bool isTwinOnHost = false;

  size_t aliases = 0;  // The number of other buffers that share its host memory.
  size_t writers = 0;  // The lists that name it as written, and are not yet written back.
};

// Some of a mirrored buffer. It starts on a page boundary, and ends on one or with the buffer.
struct SharedPart {
  explicit SharedPart(SharedBuffer& buffer, const hal::ByteRange& bytes = {})
      : buffer(&buffer),
        range{bytes.start - bytes.start % pageSize(),
              bytes.end < buffer.size ? std::min(alignUp(bytes.end, pageSize()), buffer.size)
                                      : buffer.size} {}

  // Without a twin, no kernel has changed it, so it is itself what both sides last agreed on.
  Copies copies() const {
    const CUdeviceptr device = buffer->device.address();
    return {device, buffer->twin != 0 ? buffer->twin : device, *buffer->mirror, range};
  }

  SharedBuffer* buffer;
  hal::ByteRange range;
};

}  // namespace ingot::cuda
