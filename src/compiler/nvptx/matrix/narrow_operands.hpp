#pragma once

#include <llvm/IR/Instructions.h>

namespace ingot::compiler::nvptx {

// The 16-bit type, half or bfloat, that holds both factors of an Op::MatrixMultiply exactly, or
// null. Kernels often widen their halves long before they multiply them.
llvm::Type* narrowFactorType(const llvm::CallInst& multiply);

}  // namespace ingot::compiler::nvptx
