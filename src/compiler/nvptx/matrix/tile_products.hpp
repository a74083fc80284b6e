#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler::nvptx {

// Lowers Op::TileProduct in an entry with LaneOrder::TensorCore, as staged_product.hpp says. A
// product whose shape or addresses do not suit that gives false.
void lowerTileProducts(llvm::Function& entry, uint32_t capability);

}  // namespace ingot::compiler::nvptx
