#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler {

// A GPU's kernel unrolls its loops to keep arrays in registers. On a CPU each instruction then
// becomes four or more, whose values do not fit in registers anyway, so huge code only compiles
// slowly and misses the instruction cache. Until the kernel's growth is within a budget, this takes
// away the requests to unroll of the outermost loops, and of the largest among those first.
void limitUnrolling(llvm::Function& function);

}  // namespace ingot::compiler
