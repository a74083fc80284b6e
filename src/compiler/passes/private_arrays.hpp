#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler {

// On a Mac a small array lives in registers, where a bad index does no harm, and real kernels have
// such indices. This sends each access that leaves its array to a spare element at the end. Run it
// once the arrays that can live in registers do.
void confinePrivateArrays(llvm::Function& kernel);

}  // namespace ingot::compiler
