#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler {

// NEON has no masked loads or stores, and LLVM would branch on each lane.
//
// A load that has a lane on, and lies within one page, cannot fault, so it reads the whole vector.
// Any other load, and every store, goes through the stack: a loop copies each four neighbours that
// are all on, and another copies the lanes that are left.
//
// It covers all the functions in the kernel's module.
void expandMaskedMemory(llvm::Function& kernel);

}  // namespace ingot::compiler
