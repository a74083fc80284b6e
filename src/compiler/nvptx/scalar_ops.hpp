#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler::nvptx {

// Lowers the special functions to the hardware's approximations.
void lowerSpecialFunctions(llvm::Function& kernel);

// Narrows atomics and fences from the whole system, which is LLVM's default and slow, to the
// threads that can reach the memory: the block's for threadgroup memory, and else the device's.
void scopeAtomics(llvm::Function& kernel);

// LLVM's approximate division gives zero for a divisor past 2^126. This chooses the instruction
// that is within 2 ulps for all divisors. It runs after the optimiser, which knows only `fdiv`.
void divideOverFullRange(llvm::Function& kernel);

}  // namespace ingot::compiler::nvptx
