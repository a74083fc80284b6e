#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler {

// NEON has no mask registers, and LLVM would move a mask's bits into a vector one at a time. This
// tests them all at once, next to each use and in lanes as wide as the use's own:
//
//   bitcast i32 %mask to <32 x i1>      becomes      (splat(%mask) & <1, 2, 4, ...>) != 0
//
// It covers all the functions in the kernel's module.
void spreadMasks(llvm::Function& kernel);

}  // namespace ingot::compiler
