#include "compiler/nvptx/matrix/fragments.hpp"

#include <bit>

#include "compiler/nvptx/matrix/instructions.hpp"
#include "compiler/nvptx/warp.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

// The bytes from a tile's start to the lane's first element.
Value* placeInTile(IRBuilder<>& builder, int64_t rowBytes, int64_t columnBytes) {
  Value* lane = laneIndex(builder);
  const auto times = [&](Value* index, int64_t bytes) {
    return builder.CreateMul(index, ConstantInt::getSigned(lane->getType(), bytes));
  };
  return builder.CreateAdd(times(builder.CreateLShr(lane, 2), rowBytes),
                           times(builder.CreateAnd(lane, 3), 2 * columnBytes));
}

// The lane's two floats of the tile's transpose.
ElementPair loadTransposed(const Tile& tile) {
  IRBuilder<> builder(tile.lastLoad->getNextNode());
  builder.SetCurrentDebugLocation(tile.lastLoad->getDebugLoc());
  Value* first = builder.CreatePtrAdd(
      tile.anchor, builder.CreateSub(placeInTile(builder, tile.columnBytes, tile.rowBytes),
                                     placeInTile(builder, tile.rowBytes, tile.columnBytes)));
  const auto at = [&](int64_t offset) {
    Value* address = builder.CreatePtrAdd(first, builder.getInt64(tile.offset + offset));
    return builder.CreateFPExt(builder.CreateLoad(tile.element, address), builder.getFloatTy());
  };
  return {at(0), at(tile.rowBytes)};
}

// The address of the line that this lane gives to ldmatrix. It is built so that groups of the same
// shape differ by a constant alone.
Value* lineAddress(IRBuilder<>& builder, ArrayRef<Tile> group) {
  const Tile& first = group.front();
  Value* lane = laneIndex(builder);
  const auto constant = [&](int64_t value) {
    return ConstantInt::getSigned(lane->getType(), value);
  };
  const auto times = [&](Value* index, int64_t bytes) {
    return builder.CreateMul(index, constant(bytes));
  };

  Value* line = times(builder.CreateAnd(lane, 7), first.lineBytes());
  Value* matrix = builder.CreateLShr(lane, 3);
  Value* start = constant(0);
  for (size_t i = 1; i < group.size(); ++i) {
    start = builder.CreateSelect(builder.CreateICmpEQ(matrix, builder.getInt32(i)),
                                 constant(group[i].offset - first.offset), start);
  }
  Value* own = placeInTile(builder, first.rowBytes, first.columnBytes);
  Value* step = builder.CreateSub(builder.CreateAdd(start, line), own);
  Value* nearAnchor = builder.CreatePtrAdd(first.anchor, step);
  return builder.CreatePtrAdd(nearAnchor, builder.getInt64(first.offset));
}

Registers load(ArrayRef<Tile> group, Side side) {
  Instruction* last = max_element(group, [](const Tile& left, const Tile& right) {
                        return left.lastLoad->comesBefore(right.lastLoad);
                      })->lastLoad;
  IRBuilder<> builder(last->getNextNode());
  builder.SetCurrentDebugLocation(last->getDebugLoc());
  return loadFragments(builder, lineAddress(builder, group), group.size(),
                       group.front().linesAreColumns() == (side == Side::Left));
}

}  // namespace

Value* Fragments::pack(IRBuilder<>& builder, Side side, ElementPair matrix) const {
  Value* pair = PoisonValue::get(FixedVectorType::get(element_, 2));
  for (const auto [index, value] : enumerate(std::array{matrix.first, matrix.second}))
    pair = builder.CreateInsertElement(pair, builder.CreateFPTrunc(value, element_), index);
  Value* fragment = builder.CreateBitCast(pair, builder.getInt32Ty());
  return side == Side::Left ? fragment : transposeFragment(builder, fragment);
}

std::array<Value*, kPartsOfAFloat> Fragments::split(IRBuilder<>& builder, Side side,
                                                    ElementPair matrix) {
  const auto tile =
      side == Side::Right ? tiles_.find(matrix, *builder.GetInsertBlock()) : std::nullopt;
  if (tile) matrix = loadTransposed(*tile);
  auto parts = splitFloats(builder, matrix.first, matrix.second);
  if (side == Side::Left || tile) return parts;
  for (Value*& part : parts) part = transposeFragment(builder, part);
  return parts;
}

SmallVector<Registers> Fragments::fetchParts(IRBuilder<>& builder, Side side,
                                             ArrayRef<ElementPair> matrices) {
  SmallVector<Registers> registers(kPartsOfAFloat);
  for (const ElementPair& matrix : matrices) {
    const auto [found, isNew] = parts_.try_emplace({side, matrix});
    auto& parts = found->second;
    if (isNew) parts = split(builder, side, matrix);
    for (auto [part, all] : zip(parts, registers)) all.push_back(part);
  }
  return registers;
}

SmallVector<Value*> Fragments::fetch(IRBuilder<>& builder, Side side,
                                     ArrayRef<ElementPair> matrices) {
  SmallVector<ElementPair> inMemory;
  SmallVector<Tile> tiles;
  for (const ElementPair& matrix : matrices) {
    if (!fetched_.try_emplace({side, matrix}).second) continue;
    if (const auto tile = tiles_.find(matrix, *builder.GetInsertBlock());
        tile && tile->hasAlignedLines) {
      inMemory.push_back(matrix);
      tiles.push_back(*tile);
    } else {
      fetched_[{side, matrix}] = pack(builder, side, matrix);
    }
  }

  for (size_t next = 0; next < tiles.size();) {
    const auto alike = ArrayRef(tiles).drop_front(next).take_while(
        [&](const Tile& tile) { return tile.canLoadWith(tiles[next]); });
    for (Value* fragment : load(alike.take_front(std::bit_floor(alike.size())), side))
      fetched_[{side, inMemory[next++]}] = fragment;
  }
  return map_to_vector(matrices, [&](ElementPair matrix) { return fetched_[{side, matrix}]; });
}

}  // namespace ingot::compiler::nvptx
