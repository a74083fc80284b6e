#pragma once

#include <functional>
#include <string_view>

#include "backends/cuda/driver.hpp"

namespace ingot::stand_in {

// Copies the launch's arguments, and returns the work that it stands for. That is null if the
// kernel has no twin.
std::function<void()> bindKernel(std::string_view name, const cuda::KernelLaunch& launch);

}  // namespace ingot::stand_in
