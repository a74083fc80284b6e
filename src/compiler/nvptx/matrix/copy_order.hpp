#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler::nvptx {

// Kernels fill their tiles so that neighbouring lanes write neighbouring banks, which renumbering
// the lanes spoils. It does not matter which lane makes a copy into threadgroup memory just before
// a barrier, so this hands such copies out in the hardware's order. The kernel is in LCSSA form.
void copyInHardwareOrder(llvm::Function& kernel);

}  // namespace ingot::compiler::nvptx
