#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler::nvptx {

// Lowers each Op::MatrixMultiply of a kernel with LaneOrder::TensorCore. Factors that are not
// exact as halves or as bfloats are split. One mma does up to four of them: two sums that share
// their right factors, each for two steps. They must be in one block, so run this once loops are
// unrolled, and in LCSSA form.
void multiplyOnTensorCores(llvm::Function& kernel);

}  // namespace ingot::compiler::nvptx
