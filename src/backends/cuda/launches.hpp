#pragma once

#include <functional>

#include "abi/ptx_entry.hpp"
#include "backends/cuda/context.hpp"
#include "hal/commands.hpp"

namespace ingot::cuda {

// Where the device has what belongs to one run of a list.
struct ListAddresses {
  CUdeviceptr inlineData = 0;
  CUdeviceptr gridReport = 0;
};

// One launch of a kernel, with its own copy of the argument.
struct Launch {
  CUfunction function = nullptr;
  std::array<unsigned, 3> blocks{};
  unsigned threads = 0;
  unsigned sharedBytes = 0;
  bool mayStartEarly = false;  // It may be launched while the kernel before it runs.
  abi::PtxParameters parameters{};

  friend bool operator==(const Launch& a, const Launch& b);
};

// Gives `take` the launches that make up a dispatch: one, unless its grid is past CUDA's limits.
Status forEachLaunch(const Context& context, const hal::Dispatch& dispatch,
                     const ListAddresses& addresses, const std::function<Status(Launch&)>& take);

bool isOneLaunch(const hal::Dispatch& dispatch);

// The granule that all of the list's stores keep to.
uint32_t storeGranuleOf(const hal::CommandList& list);

}  // namespace ingot::cuda
