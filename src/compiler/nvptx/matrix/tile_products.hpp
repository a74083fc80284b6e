#pragma once

#include <llvm/IR/Function.h>

#include "abi/kernel.hpp"

namespace ingot::compiler::nvptx {

// Lowers Op::TileProduct in an entry with LaneOrder::TensorCore. Panels of both factors go through
// a ring in staging memory, a few ahead of the tensor cores. A product whose shape does not suit
// that gives false. Returns whether the code has instructions that only Hopper runs.
bool lowerTileProducts(llvm::Function& entry, const abi::Target& target);

}  // namespace ingot::compiler::nvptx
