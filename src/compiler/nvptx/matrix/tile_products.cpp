#include "compiler/nvptx/matrix/tile_products.hpp"

#include <llvm/IR/Module.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/tile_product.hpp"
#include "compiler/nvptx/entry.hpp"
#include "compiler/nvptx/matrix/staged_product.hpp"
#include "compiler/nvptx/warp.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

constexpr unsigned kFragment = 16;   // Its rows and columns.
constexpr unsigned kNeighbours = 4;  // A lane has two such runs of a fragment, 8 rows apart.

ProductShape shapeOf(const TileProduct& tile, LLVMContext& context) {
  return {.rows = tile.rows,
          .columns = tile.columns,
          .element = (tile.flags & TileProduct::kBfloat) != 0 ? Type::getBFloatTy(context)
                                                              : Type::getHalfTy(context),
          .leftIsAlongDepth = (tile.flags & TileProduct::kLeftIsTransposed) == 0,
          .rightIsAlongDepth = (tile.flags & TileProduct::kRightIsTransposed) != 0};
}

bool isSharedOutEvenly(const TileProduct& tile, const Function& entry) {
  return mostThreadsOf(entry) == uint64_t{tile.simdGroups} * abi::kSimdWidth &&
         tile.rows % (kFragment * tile.simdGroups / tile.groupsAcross) == 0 &&
         tile.columns % (kFragment * tile.groupsAcross) == 0;
}

// In the order of a thread's sums, for a SIMD-group that has so many rows and columns.
SmallVector<Place> offsetsOfSums(unsigned rows, unsigned columns) {
  SmallVector<Place> offsets;
  for (unsigned row = 0; row < rows; row += kFragment) {
    for (unsigned column = 0; column < columns; column += kFragment) {
      for (const unsigned i : seq(2 * kNeighbours))
        offsets.push_back({row + i / kNeighbours * (kFragment / 2), column + i % kNeighbours});
    }
  }
  return offsets;
}

// Gives a body to a function with the operation's parameters.
void define(Function& function, const TileProduct& tile, Function& entry, uint32_t capability) {
  LLVMContext& context = function.getContext();
  IRBuilder<> builder(BasicBlock::Create(context, "", &function));
  const auto source = [&](unsigned first) -> Panel::Source {
    return {function.getArg(first), function.getArg(first + 1), function.getArg(first + 2),
            function.getArg(TileProduct::kDepth)};
  };
  const Panel::Source left = source(TileProduct::kLeft);
  const Panel::Source right = source(TileProduct::kRight);
  BasicBlock* start = BasicBlock::Create(context, "", &function);
  BasicBlock* refusal = BasicBlock::Create(context, "", &function);
  builder.CreateCondBr(canStage(builder, left, right), start, refusal);
  ReturnInst::Create(context, builder.getFalse(), refusal);

  builder.SetInsertPoint(start);
  const unsigned rows = tile.rows * tile.groupsAcross / tile.simdGroups;
  const unsigned columns = tile.columns / tile.groupsAcross;
  const auto times = [&](Value* value, unsigned factor) {
    return builder.CreateMul(value, builder.getInt32(factor));
  };
  Value* warp = builder.CreateUDiv(threadIndex(builder), builder.getInt32(abi::kSimdWidth));
  Value* lane = laneIndex(builder);
  Value* across = builder.getInt32(tile.groupsAcross);
  Value* row = times(builder.CreateUDiv(warp, across), rows);
  row = builder.CreateAdd(row, builder.CreateLShr(lane, 2));
  Value* column = times(builder.CreateURem(warp, across), columns);
  column = builder.CreateAdd(column, times(builder.CreateAnd(lane, 3), kNeighbours));
  const Registers products =
      stageProduct(builder, entry, capability, shapeOf(tile, context), left, right,
                   {row, column, kNeighbours, offsetsOfSums(rows, columns)});

  Type* real = builder.getFloatTy();
  for (const auto [i, product] : enumerate(products)) {
    Value* sum = builder.CreateConstGEP1_32(real, function.getArg(TileProduct::kSums), i);
    builder.CreateStore(builder.CreateFAdd(builder.CreateLoad(real, sum), product), sum);
  }
  builder.CreateRet(builder.getTrue());
}

}  // namespace

void lowerTileProducts(Function& entry, uint32_t capability) {
  lowerOp(entry, Op::TileProduct, [&](IRBuilder<>& builder, CallInst& call) -> Value* {
    const TileProduct tile(call);
    if (!isSharedOutEvenly(tile, entry) ||
        !canStage(shapeOf(tile, entry.getContext()), entry, capability))
      return builder.getFalse();
    Function* function = Function::Create(call.getFunctionType(), GlobalValue::InternalLinkage,
                                          "tile_product", entry.getParent());
    function->addFnAttr(Attribute::AlwaysInline);
    function->setConvergent();
    define(*function, tile, entry, capability);
    return builder.CreateCall(function, SmallVector<Value*>(call.args()));
  });
}

}  // namespace ingot::compiler::nvptx
