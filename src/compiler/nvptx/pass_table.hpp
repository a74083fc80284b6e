#pragma once

#include <vector>

#include "abi/ptx_entry.hpp"
#include "compiler/ir/pass.hpp"
#include "compiler/nvptx/lane_order.hpp"

namespace ingot::compiler::nvptx {

// The passes that run once the kernel has its entry. The neutral ones are among them.
std::vector<Pass> gpuPasses(LaneOrder order, uint32_t groupMemoryBytes = 0,
                            uint32_t capability = abi::kHopper);

}  // namespace ingot::compiler::nvptx
