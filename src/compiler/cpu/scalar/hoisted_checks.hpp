#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler {

// Checks the bounds of an innermost loop's evenly spaced accesses once, before it starts:
//
//   for (j < n) use(checked(p + j))      becomes      if (p and p + n - 1 pass, in every lane)
//                                                       for (j < n) use(p + j)
//                                                     else the loop as it was
//
// An observed check goes too if the observer is ignoring its buffer, or if it can be told in a
// summary. See loop_summaries.hpp.
void hoistChecks(llvm::Function& kernel);

// The same for a loop around innermost ones, if it has enough checks of its own to pay for the
// copy.
void hoistOuterChecks(llvm::Function& kernel);

}  // namespace ingot::compiler
