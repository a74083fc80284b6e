// Apple's GPUs have other banks than NVIDIA's, so a layout of threadgroup memory that was tuned on
// a Mac may send many lanes to one bank. This permutes each line of the memory, in the same way for
// every access, which the kernel cannot tell.
//
//   tile[lane * 32 + column] = x;
// becomes
//   tile[lane * 32 + (column ^ lane)] = x;
#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler::nvptx {

// It does nothing unless it can see every access, so it runs after the passes that add any.
void swizzleGroupMemory(llvm::Function& entry);

}  // namespace ingot::compiler::nvptx
