#pragma once

#include <llvm/IR/Function.h>

#include "abi/kernel.hpp"
#include "compiler/nvptx/lane_order.hpp"

namespace ingot::compiler::nvptx {

// Lowers barriers and SIMD-group operations, MatrixMultiply aside, to warp instructions, and folds
// Op::Never. `liveLanes` is the mask of the warp's lanes that run the kernel at all. Some become
// calls to helpers that are marked for inlining.
Status lowerCollectives(llvm::Function& kernel, llvm::Value* liveLanes, LaneOrder order,
                        const abi::Target& target);

}  // namespace ingot::compiler::nvptx
