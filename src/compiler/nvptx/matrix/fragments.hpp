// Puts 8x8 factors into the registers that mma takes.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <map>

#include "compiler/nvptx/matrix/split_floats.hpp"
#include "compiler/nvptx/matrix/tiles.hpp"

namespace ingot::compiler::nvptx {

// A lane holds two neighbours in a row of the left factor, and in a column of the right one.
enum class Side { Left, Right };

// For one block and element type. Each matrix is fetched once, so ask in the block's order.
class Fragments {
 public:
  Fragments(TileFinder& tiles, llvm::Type* element) : tiles_(tiles), element_(element) {}

  // An i32 for each matrix, which is there by the builder's position.
  llvm::SmallVector<llvm::Value*> fetch(llvm::IRBuilder<>& builder, Side side,
                                        llvm::ArrayRef<ElementPair> matrices);

  // The same for float elements: the i32s for each of their parts.
  llvm::SmallVector<llvm::SmallVector<llvm::Value*>> fetchParts(
      llvm::IRBuilder<>& builder, Side side, llvm::ArrayRef<ElementPair> matrices);

 private:
  llvm::Value* pack(llvm::IRBuilder<>& builder, Side side, ElementPair matrix) const;
  std::array<llvm::Value*, kPartsOfAFloat> split(llvm::IRBuilder<>& builder, Side side,
                                                 ElementPair matrix);

  TileFinder& tiles_;
  llvm::Type* element_;
  std::map<std::pair<Side, ElementPair>, llvm::Value*> fetched_;
  std::map<std::pair<Side, ElementPair>, std::array<llvm::Value*, kPartsOfAFloat>> parts_;
};

}  // namespace ingot::compiler::nvptx
