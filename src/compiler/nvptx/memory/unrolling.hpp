// Unrolls loops that load from device memory, so that batchAccesses finds more to batch.
#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler::nvptx {

// Unrolls whole nests of a few iterations, such as one over a thread's rows, which may be past
// LLVM's own limits. The kernel's loops are in simplified form.
void unrollShortLoops(llvm::Function& kernel);

// Unrolls by 2 or 4 the loops that LLVM has left alone, and that do nothing but load and compute.
void unrollForLoads(llvm::Function& kernel);

}  // namespace ingot::compiler::nvptx
