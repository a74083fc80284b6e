#pragma once

#include <memory>

#include "hal/device.hpp"
#include "support/config.hpp"

namespace ingot::cpu {

// It starts no thread yet.
std::unique_ptr<hal::Device> openDevice(const Config& config);

}  // namespace ingot::cpu
