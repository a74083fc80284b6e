#pragma once

#include <functional>

#include "backends/cuda/context.hpp"
#include "hal/commands.hpp"

namespace ingot::cuda {

// Gives `take` the launches that make up a dispatch: one, unless its grid is past CUDA's limits.
// `inlineData` is where the device has the list's.
Status forEachLaunch(const Context& context, const hal::Dispatch& dispatch, CUdeviceptr inlineData,
                     const std::function<Status(const KernelLaunch&)>& take);

}  // namespace ingot::cuda
