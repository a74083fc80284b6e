#pragma once

#include <llvm/IR/Function.h>

#include "abi/recipe.hpp"

namespace ingot::compiler {

// Makes each access outside its bounds read zeros or write nothing, and be reported. It leaves
// local variables to be promoted.
abi::Checks checkAccesses(llvm::Function& kernel, const abi::KernelRecipe& recipe);

}  // namespace ingot::compiler
