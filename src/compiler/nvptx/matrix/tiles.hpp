// Finds the 8x8 matrices that a kernel reads from threadgroup memory two elements to a lane, with
// simdgroup_load or with arithmetic of its own, so that they can be read in the tensor cores'
// layout instead.
#pragma once

#include <optional>

#include "compiler/ir/lane_patterns.hpp"
#include "compiler/ir/loop_facts.hpp"

namespace ingot::compiler::nvptx {

// A lane's two floats.
using ElementPair = std::pair<llvm::Value*, llvm::Value*>;

struct Tile {
  llvm::Value* anchor;  // A pointer that nearby tiles share.
  int64_t offset;       // From it to the lane's first element.
  int64_t rowBytes;
  int64_t columnBytes;
  llvm::Type* element;
  bool hasAlignedLines;  // It is eight lines of eight 16-bit elements, each aligned to 16 bytes.
  llvm::Instruction* lastLoad;
  unsigned epoch;  // Nothing is written between two loads that have the same one.

  bool linesAreColumns() const { return columnBytes != 2; }
  int64_t lineBytes() const { return linesAreColumns() ? columnBytes : rowBytes; }

  bool canLoadWith(const Tile& other) const {
    return anchor == other.anchor && rowBytes == other.rowBytes &&
           columnBytes == other.columnBytes && epoch == other.epoch;
  }
};

class TileFinder {
 public:
  // The kernel is in LCSSA form. This rewrites its sums into the form that the search needs.
  explicit TileFinder(llvm::Function& kernel);

  // Only loads in `block` count, as that is where all lanes are known to be active.
  std::optional<Tile> find(ElementPair elements, const llvm::BasicBlock& block);

 private:
  const llvm::SCEV* lowBitsAtFirstLane(const llvm::SCEV* value);
  const llvm::SCEV* placeOf(llvm::Value* pointer);
  std::optional<int64_t> distance(llvm::Value* from, llvm::Value* to);  // At the first lane.
  bool hasReliablePattern(const llvm::Value* value) const;
  bool startsAligned(llvm::Value* pointer, int64_t offset);

  LoopFacts facts_;
  LanePatterns patterns_;
  llvm::DenseMap<const llvm::Instruction*, unsigned> epochs_;
  llvm::DenseMap<const llvm::SCEV*, const llvm::SCEV*> lowBits_;
  // By epoch, and by the bytes between rows and between columns.
  llvm::DenseMap<std::tuple<unsigned, int64_t, int64_t>, llvm::SmallVector<llvm::Value*>> anchors_;
};

}  // namespace ingot::compiler::nvptx
