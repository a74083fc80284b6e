#pragma once

#include "abi/recipe.hpp"
#include "options.hpp"

namespace ingot::tools {

// Reads a source or a library, and gives its kernel the function constants that were asked for.
Result<abi::SpecializedFunction> findKernel(const KernelChoice& choice);

}  // namespace ingot::tools
