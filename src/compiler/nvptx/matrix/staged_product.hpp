// A whole threadgroup's product of two 16-bit factors in device memory. Panels of both go through a
// ring in staging memory, a few ahead of the tensor cores.
#pragma once

#include "compiler/nvptx/matrix/panels.hpp"

namespace ingot::compiler::nvptx {

struct ProductShape {
  unsigned rows = 0;
  unsigned columns = 0;
  llvm::Type* element = nullptr;
  bool leftIsAlongDepth = false;
  bool rightIsAlongDepth = false;
};

struct Place {
  unsigned row = 0;
  unsigned column = 0;

  friend bool operator==(const Place&, const Place&) = default;
};

// The elements of the result that a thread wants. Each is at an offset from its row and column.
struct WantedSums {
  llvm::Value* row;
  llvm::Value* column;
  unsigned columnAlignment;  // In every thread, `column` is a multiple of this: 1, 2 or 4.
  llvm::ArrayRef<Place> offsets;
};

// Whether the shape suits the entry's threadgroup on a GPU of this compute capability.
bool canStage(const ProductShape& shape, const llvm::Function& entry, uint32_t capability);

// Builds the i1 that says whether the factors' addresses and depth allow staging.
llvm::Value* canStage(llvm::IRBuilder<>& builder, const Panel::Source& left,
                      const Panel::Source& right);

// Builds the product at the end of the builder's block, and gives the wanted sums. All of the
// group's threads must run it with the same factors. It has a barrier before its first read of
// the factors, and one after its last.
Registers stageProduct(llvm::IRBuilder<>& builder, llvm::Function& entry, uint32_t capability,
                       const ProductShape& shape, const Panel::Source& left,
                       const Panel::Source& right, const WantedSums& wanted);

}  // namespace ingot::compiler::nvptx
