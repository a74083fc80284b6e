#include "compiler/nvptx/matrix/panels.hpp"

#include "compiler/ir/intrinsics.hpp"
#include "compiler/nvptx/memory/asynchronous_copy.hpp"
#include "compiler/nvptx/warp.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

constexpr unsigned kChunkBytes = 16;
constexpr unsigned kChunksPerLine = kPanelLineBytes / kChunkBytes;
constexpr unsigned kElementBytes = 2;
constexpr unsigned kElementsPerChunk = kChunkBytes / kElementBytes;
constexpr unsigned kBlockBytes = kPanelDepth * kPanelLineBytes;

Value* addressOf(IRBuilder<>& builder, Value* place, Value* line, Value* chunk) {
  Value* swizzled = builder.CreateXor(chunk, builder.CreateAnd(line, kChunksPerLine - 1));
  return builder.CreateAdd(
      place, builder.CreateAdd(builder.CreateMul(line, builder.getInt32(kPanelLineBytes)),
                               builder.CreateMul(swizzled, builder.getInt32(kChunkBytes))));
}

}  // namespace

bool Panel::canHold(unsigned width, bool isAlongDepth, unsigned threads) {
  const unsigned linesAtOnce = threads / kChunksPerLine;
  return isAlongDepth ? width % linesAtOnce == 0
                      : width % kPanelDepth == 0 && kPanelDepth % linesAtOnce == 0;
}

bool Panel::canStartAt(unsigned first, bool isAlongDepth) {
  return first % (isAlongDepth ? kChunksPerLine : kPanelDepth) == 0;
}

Value* Panel::Source::isAligned(IRBuilder<>& builder) const {
  Value* bits = builder.CreateOr(builder.CreatePtrToInt(data, builder.getInt64Ty()),
                                 builder.CreateMul(stride, builder.getInt64(kElementBytes)));
  return builder.CreateIsNull(builder.CreateAnd(bits, kChunkBytes - 1));
}

Value* Panel::isWhole(IRBuilder<>& builder) const {
  return builder.CreateICmpSGE(source_.width, builder.getInt32(width_));
}

void Panel::startCopies(IRBuilder<>& builder, Value* place, Value* first, unsigned threads,
                        Edges edges) const {
  const auto plus = [&](Value* value, unsigned number) {
    return builder.CreateAdd(value, builder.getInt32(number));
  };
  const auto at = [&](Value* pointer, Value* row, Value* column) {
    Value* start = builder.CreateMul(builder.CreateZExt(row, builder.getInt64Ty()), source_.stride);
    return builder.CreateGEP(
        builder.getInt16Ty(), pointer,
        builder.CreateAdd(start, builder.CreateZExt(column, builder.getInt64Ty())));
  };
  Value* chunk = builder.CreateURem(threadIndex(builder), builder.getInt32(kChunksPerLine));
  Value* ownLine = builder.CreateUDiv(threadIndex(builder), builder.getInt32(kChunksPerLine));
  Value* ownRow = isAlongDepth_ ? ownLine : builder.CreateAdd(ownLine, first);
  Value* ownColumn = builder.CreateMul(chunk, builder.getInt32(kElementsPerChunk));
  if (isAlongDepth_) ownColumn = builder.CreateAdd(ownColumn, first);
  Value* own = at(source_.data, ownRow, ownColumn);

  for (unsigned line = 0; line < width_; line += threads / kChunksPerLine) {
    const unsigned row = isAlongDepth_ ? line : line % kPanelDepth;
    const unsigned column = line - row;
    Value* bytes = nullptr;
    if (edges == Edges::Any) {
      const auto [rows, columns] = isAlongDepth_ ? std::pair(source_.width, source_.depth)
                                                 : std::pair(source_.depth, source_.width);
      Value* left = builder.CreateBinaryIntrinsic(
          Intrinsic::smin, builder.CreateSub(columns, plus(ownColumn, column)),
          builder.getInt32(kElementsPerChunk));
      Value* exists = builder.CreateAnd(builder.CreateICmpSLT(plus(ownRow, row), rows),
                                        builder.CreateICmpSLT(plus(ownColumn, column), columns));
      bytes = builder.CreateSelect(exists, builder.CreateMul(left, builder.getInt32(kElementBytes)),
                                   builder.getInt32(0));
    }
    // Only the lowest bits of the line move a chunk, so most of the address is a constant.
    const unsigned low = line % kChunksPerLine;
    Value* destination =
        plus(addressOf(builder, place, plus(ownLine, low), chunk), (line - low) * kPanelLineBytes);
    Value* source = at(own, builder.getInt32(row), builder.getInt32(column));
    startAsynchronousCopy(builder, Caching::SecondLevel, destination,
                          builder.CreatePtrToInt(source, builder.getInt64Ty()), bytes);
  }
}

Registers Panel::load(IRBuilder<>& builder, Value* place, Value* first, unsigned firstTerm) const {
  Value* lane = laneIndex(builder);
  Value* across = builder.CreateAdd(first, builder.CreateAnd(lane, 8));
  Value* term = builder.CreateAdd(builder.CreateLShr(builder.CreateAnd(lane, 16), 1),
                                  builder.getInt32(firstTerm));
  Value* inBlock = builder.CreateURem(across, builder.getInt32(kPanelDepth));
  Value* line =
      isAlongDepth_ ? across : builder.CreateAdd(builder.CreateSub(across, inBlock), term);
  Value* chunk =
      builder.CreateUDiv(isAlongDepth_ ? term : inBlock, builder.getInt32(kElementsPerChunk));
  Value* address =
      addressOf(builder, place, builder.CreateAdd(line, builder.CreateAnd(lane, 7)), chunk);
  return loadFragments(builder, builder.CreateIntToPtr(address, builder.getPtrTy(kGroupSpace)), 4,
                       !isAlongDepth_);
}

// The fields are the address, the bytes between blocks and between each eight lines, all in units
// of 16, and the kind of swizzling.
WarpGroupProduct::Factor Panel::describe(IRBuilder<>& builder, Value* place, Value* first) const {
  constexpr uint64_t kLayout = uint64_t{kBlockBytes / 16} << 16 |
                               uint64_t{8 * kPanelLineBytes / 16} << 32 | uint64_t{1} << 62;
  Value* start =
      builder.CreateAdd(place, builder.CreateMul(first, builder.getInt32(kPanelLineBytes)));
  Value* address = builder.CreateAnd(builder.CreateLShr(start, 4), 0x3fff);
  return {builder.CreateOr(builder.CreateZExt(address, builder.getInt64Ty()), kLayout),
          isAlongDepth_, 16 * (isAlongDepth_ ? kElementBytes : kPanelLineBytes)};
}

}  // namespace ingot::compiler::nvptx
