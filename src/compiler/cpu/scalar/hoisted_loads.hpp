#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler {

// LLVM leaves a load in a loop if its check is there, which hides the loop's count and its steps.
// This moves the two together, where every round makes the load and would get the same value:
//
//   for (j < *checked(p)) ...      becomes      n = *checked(p); for (j < n) ...
void hoistCheckedLoads(llvm::Function& kernel);

}  // namespace ingot::compiler
