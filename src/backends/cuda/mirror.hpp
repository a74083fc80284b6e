// The host's copy of a shared buffer.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "backends/cuda/driver.hpp"
#include "backends/cuda/write_tracker.hpp"
#include "support/pool.hpp"

namespace ingot::cuda {

// No device work may touch the bytes once it is destroyed.
class Mirror {
 public:
  // In pinned memory of Ingot's own.
  Mirror(Block pinned, uint64_t size);

  // In the caller's memory, which is pinned if the driver allows it.
  explicit Mirror(std::span<std::byte> borrowed);

  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;
  ~Mirror();

  std::span<std::byte> bytes() const { return bytes_; }
  bool borrowed() const { return pinned_.address() == 0; }
  bool writable() const { return mapping_.writable; }

  // Where kernels reach the bytes, or 0 if they cannot.
  CUdeviceptr deviceAddress() const { return deviceAddress_; }

  // The parts that the host may have changed since the mirror was made or last asked.
  std::vector<Extent> takeWritten();

 private:
  Block pinned_;
  std::span<std::byte> bytes_;
  Mapping mapping_;
  bool watched_ = true;
  bool registered_ = false;
  CUdeviceptr deviceAddress_ = 0;
};

}  // namespace ingot::cuda
