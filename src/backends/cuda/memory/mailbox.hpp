#pragma once

#include <cstddef>

#include "backends/cuda/driver.hpp"
#include "support/pool.hpp"

namespace ingot::cuda {

// A few bytes, at first zero, that the host and a kernel both reach with no transfer. `device` is 0
// if no memory can be pinned.
struct Mailbox {
  PoolBlock block;
  std::byte* host = nullptr;
  CUdeviceptr device = 0;
};

}  // namespace ingot::cuda
