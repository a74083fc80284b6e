// Gives command lists to a CUDA stream.
//
// Most lists are enqueued whole when they are submitted. Two kinds need the host on the way, and
// are enqueued in stretches by the thread that waits for them:
// - After a kernel that may trap, the host looks whether it did.
// - Buffers that share host memory have separate copies on the device. A list that uses one starts
//   only once earlier work is written back. If it uses two, they are reconciled after each command.
#pragma once

#include <memory>

#include "backends/cuda/services.hpp"

namespace ingot::cuda {

Result<std::unique_ptr<hal::Stream>> makeStream(Services& services);

}  // namespace ingot::cuda
