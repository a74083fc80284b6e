#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler {

// MSL gives x / 0 and INT_MIN / -1 some value. LLVM takes them to be unreachable, and a CPU traps.
//
//   q = sdiv x, d      becomes      q = sdiv x, (d == 0 || d == -1 ? 1 : d)
//                                   q = d == -1 ? -x : q
//
// It runs before anything is folded. The CPU runs it again at the end, since the optimiser removes
// the test where the source has one of its own, and lanes that are off divide garbage.
void makeDivisionTotal(llvm::Function& function);

// Clang has already folded a division of constants by zero, to poison. This makes that a zero.
void definePoisonedNumbers(llvm::Function& function);

}  // namespace ingot::compiler
