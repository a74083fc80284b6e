#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler::nvptx {

// Makes an entry fit to be launched while the kernel before it still runs, as
// abi::kFirstToStartEarly says. It waits for that kernel first, and only then lets the next one
// start. So one that may overlap finds all earlier batches ended, and has only its first block
// wait, at its end.
void allowEarlyStart(llvm::Function& entry);

}  // namespace ingot::compiler::nvptx
