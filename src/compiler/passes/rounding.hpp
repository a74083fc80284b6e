// Keeps LLVM from rounding twice, or from leaving a type's range, where MSL promises a result.
#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler {

// In the fast modes LLVM may turn x / y into x * (1 / y). But 1 / y overflows for a small y, and in
// a 16-bit type it loses a bit. So 16-bit divisions become exact, and others keep their divisor.
void forbidReciprocals(llvm::Function& function);

// Allows them again for a float divisor that has turned out constant, whose reciprocal LLVM checks.
void allowConstantReciprocals(llvm::Function& function);

// Every target converts an integer to bfloat by way of float. This first rounds the integer to odd
// in 24 bits, so that the step to float is exact and cannot make a tie of what was none.
void roundIntegersToBFloatOnce(llvm::Function& function);

}  // namespace ingot::compiler
