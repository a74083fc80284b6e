#pragma once

#include <memory>

#include "hal/device.hpp"

namespace ingot::cpu {

// Fails if INGOT_CPU_THREADS or INGOT_CPU_EXECUTOR has a bad value. Starts no thread yet.
Result<std::unique_ptr<hal::Device>> openDevice(bool forcesReference = false);

}  // namespace ingot::cpu
