#pragma once

#include <llvm/IR/Function.h>

#include "compiler/nvptx/lane_order.hpp"

namespace ingot::compiler::nvptx {

// Lowers Op::MatrixMultiply to shuffles and float multiply-adds. Multiplies in one block share the
// shuffles of an operand that they have in common, so run it once loops are unrolled.
void multiplyByShuffles(llvm::Function& kernel, LaneOrder order);

}  // namespace ingot::compiler::nvptx
