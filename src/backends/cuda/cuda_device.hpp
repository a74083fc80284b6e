#pragma once

#include <memory>

#include "hal/device.hpp"
#include "support/config.hpp"

namespace ingot::cuda {

// Fails, saying why, if there is no usable NVIDIA driver. The error is NotFound only if there is
// no driver at all, or it has no GPU.
Result<unsigned> deviceCount();

Result<std::unique_ptr<hal::Device>> openDevice(unsigned ordinal, const Config& config);

}  // namespace ingot::cuda
