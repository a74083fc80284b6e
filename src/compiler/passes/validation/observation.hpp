#pragma once

#include <llvm/IR/Function.h>

#include "abi/validation.hpp"

namespace ingot::compiler {

// Tells the dispatch's abi::Checker of all that it watches besides accesses: barriers, exits, and
// suspect values.
void observeEvents(llvm::Function& kernel, abi::Checks& checks);

}  // namespace ingot::compiler
