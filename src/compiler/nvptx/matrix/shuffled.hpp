#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler::nvptx {

// Lowers Op::MatrixMultiply to shuffles and float multiply-adds. Multiplies in one block share the
// shuffles of an operand that they have in common, so run it once loops are unrolled.
void multiplyByShuffles(llvm::Function& kernel);

}  // namespace ingot::compiler::nvptx
