#include "compiler/nvptx/matrix/tile_products.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

#include <numeric>

#include "abi/ptx_entry.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/tile_product.hpp"
#include "compiler/nvptx/entry.hpp"
#include "compiler/nvptx/matrix/panels.hpp"
#include "compiler/nvptx/memory/staging.hpp"
#include "compiler/nvptx/warp.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

constexpr unsigned kFragment = 16;  // Its rows, columns and terms.
constexpr unsigned kSumsOfAFragment = 8;
constexpr unsigned kMostSums = 128;
constexpr unsigned kWarpsOfAGroup = 4;
constexpr unsigned kWidestProduct = 256;

// With the kernel's own threadgroup memory, this fits a block of the generation.
unsigned mostStagingBytes(const abi::Target& target) {
  const uint32_t capability = target.computeCapability;
  return capability == 80 || capability == abi::kHopper || capability == 100 ? 96 << 10 : 64 << 10;
}

unsigned stagesOf(const TileProduct& shape, const abi::Target& target) {
  return std::min(mostStagingBytes(target) / ((shape.rows + shape.columns) * kPanelLineBytes), 4U);
}

unsigned resultBytes(const TileProduct& shape) {
  return shape.rows * shape.columns * sizeof(float);
}

bool suits(const TileProduct& shape, const Function& entry, const abi::Target& target) {
  const unsigned threads = shape.simdGroups * abi::kSimdWidth;
  return target.computeCapability >= kFirstWithAsynchronousCopies && hasWholeWarps(entry) &&
         mostThreadsOf(entry) == threads && shape.rows % (kFragment * shape.simdGroups) == 0 &&
         shape.columns % std::lcm(2 * kFragment, kFragment * shape.groupsAcross) == 0 &&
         shape.columns <= kWidestProduct && shape.rows * shape.columns <= kMostSums * threads &&
         Panel::canHold(shape.rows, (shape.flags & TileProduct::kLeftIsTransposed) == 0, threads) &&
         Panel::canHold(shape.columns, (shape.flags & TileProduct::kRightIsTransposed) != 0,
                        threads) &&
         stagesOf(shape, target) >= 2 && resultBytes(shape) <= mostStagingBytes(target);
}

// Builds a function with the operation's parameters. While it multiplies, warp w has rows 16 * w to
// 16 * w + 15 of each block of 16 * simdGroups rows, as the tensor cores lay them out.
class ProductBuilder {
 public:
  ProductBuilder(Function& function, const TileProduct& shape, const abi::Target& target)
      : function_(function),
        builder_(newBlock()),
        shape_(shape),
        stages_(stagesOf(shape, target)),
        usesWarpGroups_(target.computeCapability == abi::kHopper &&
                        shape.simdGroups % kWarpsOfAGroup == 0),
        left_(source(TileProduct::kLeft), shape.rows,
              (shape.flags & TileProduct::kLeftIsTransposed) == 0),
        right_(source(TileProduct::kRight), shape.columns,
               (shape.flags & TileProduct::kRightIsTransposed) != 0) {}

  bool usesWarpGroups() const { return usesWarpGroups_; }
  unsigned stagingBytes() const { return std::max(stages_ * stageBytes(), resultBytes(shape_)); }

  void build() {
    BasicBlock* start = newBlock();
    BasicBlock* refusal = newBlock();
    builder_.CreateCondBr(builder_.CreateAnd({left_.isAligned(builder_), right_.isAligned(builder_),
                                              builder_.CreateICmpSGT(depth(), number(0))}),
                          start, refusal);
    ReturnInst::Create(function_.getContext(), builder_.getFalse(), refusal);

    builder_.SetInsertPoint(start);
    Value* end = builder_.CreatePtrAdd(
        sharedMemoryOf(*function_.getParent()),
        builder_.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_dynamic_smem_size, {}));
    staging_ = builder_.CreatePtrAdd(end, builder_.CreateNeg(number(stagingBytes())));
    barrier();
    for (const unsigned stage : seq(stages_ - 1))
      startStage(number(stage), number(stage * kPanelDepth));
    const Registers sums = multiply();
    barrier();
    storeResult(sums);
    barrier();
    addResult();
    builder_.CreateRet(builder_.getTrue());
  }

 private:
  BasicBlock* newBlock() { return BasicBlock::Create(function_.getContext(), "", &function_); }
  Value* number(unsigned value) { return builder_.getInt32(value); }
  Value* plus(Value* value, unsigned more) { return builder_.CreateAdd(value, number(more)); }
  Value* times(Value* value, unsigned factor) { return builder_.CreateMul(value, number(factor)); }
  Value* depth() const { return function_.getArg(TileProduct::kDepth); }
  Value* warp() { return builder_.CreateUDiv(threadIndex(builder_), number(abi::kSimdWidth)); }
  unsigned blockRows() const { return kFragment * shape_.simdGroups; }
  unsigned stageBytes() const { return left_.bytes() + right_.bytes(); }
  Type* element() {
    return (shape_.flags & TileProduct::kBfloat) != 0 ? builder_.getBFloatTy()
                                                      : builder_.getHalfTy();
  }

  Panel::Source source(unsigned first) const {
    return {function_.getArg(first), function_.getArg(first + 1), function_.getArg(first + 2),
            depth()};
  }

  void barrier() {
    builder_.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, {number(0)});
  }

  Value* placeOf(Value* stage) {
    return builder_.CreateAdd(builder_.CreatePtrToInt(staging_, builder_.getInt32Ty()),
                              times(stage, stageBytes()));
  }

  // Past the last term it commits an empty group, so that the waits can count groups.
  void startStage(Value* stage, Value* first) {
    BasicBlock* any = newBlock();
    BasicBlock* inner = newBlock();
    BasicBlock* edge = newBlock();
    BasicBlock* done = newBlock();
    Value* remaining = builder_.CreateSub(depth(), first);
    builder_.CreateCondBr(builder_.CreateICmpSGT(remaining, number(0)), any, done);
    builder_.SetInsertPoint(any);
    builder_.CreateCondBr(
        builder_.CreateAnd({left_.isWhole(builder_), right_.isWhole(builder_),
                            builder_.CreateICmpSGE(remaining, number(kPanelDepth))}),
        inner, edge);
    for (const auto& [block, edges] :
         {std::pair(inner, Panel::Edges::None), {edge, Panel::Edges::Any}}) {
      builder_.SetInsertPoint(block);
      const unsigned threads = shape_.simdGroups * abi::kSimdWidth;
      left_.startCopies(builder_, placeOf(stage), first, threads, edges);
      right_.startCopies(builder_, plus(placeOf(stage), left_.bytes()), first, threads, edges);
      builder_.CreateBr(done);
    }
    builder_.SetInsertPoint(done);
    builder_.CreateIntrinsic(Intrinsic::nvvm_cp_async_commit_group, {});
  }

  Registers multiply() {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* header = newBlock();
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    SmallVector<PHINode*> phis;
    const auto carry = [&](Value* initial) -> Value* {
      phis.push_back(builder_.CreatePHI(initial->getType(), 2));
      phis.back()->addIncoming(initial, before);
      return phis.back();
    };
    Value* first = carry(number(0));
    Value* stage = carry(number(0));
    Value* freeStage = carry(number(stages_ - 1));
    Registers sums;
    while (sums.size() < shape_.rows / blockRows() * shape_.columns / 2)
      sums.push_back(carry(ConstantFP::getZero(builder_.getFloatTy())));

    builder_.CreateIntrinsic(Intrinsic::nvvm_cp_async_wait_group, {number(stages_ - 2)});
    if (usesWarpGroups_) builder_.CreateIntrinsic(Intrinsic::nvvm_fence_proxy_async_shared_cta, {});
    barrier();
    startStage(freeStage, plus(first, (stages_ - 1) * kPanelDepth));
    sums =
        usesWarpGroups_ ? addInWarpGroups(placeOf(stage), sums) : addInWarps(placeOf(stage), sums);

    Registers next{plus(first, kPanelDepth),
                   builder_.CreateSelect(builder_.CreateICmpEQ(stage, number(stages_ - 1)),
                                         number(0), plus(stage, 1)),
                   stage};
    next.append(sums);
    for (const auto [phi, value] : zip(phis, next))
      phi->addIncoming(value, builder_.GetInsertBlock());
    BasicBlock* exit = newBlock();
    builder_.CreateCondBr(builder_.CreateICmpULT(next.front(), depth()), header, exit);
    builder_.SetInsertPoint(exit);
    return sums;
  }

  Registers addInWarpGroups(Value* place, const Registers& sums) {
    Value* group = builder_.CreateUDiv(warp(), number(kWarpsOfAGroup));
    Value* rows =
        builder_.CreateAdd(place, times(group, kWarpsOfAGroup * kFragment * kPanelLineBytes));
    return multiplyInWarpGroup(builder_,
                               {.element = element(),
                                .left = left_.describe(builder_, rows),
                                .right = right_.describe(builder_, plus(place, left_.bytes())),
                                .columns = shape_.columns,
                                .steps = kPanelDepth / kFragment,
                                .blockBytes = blockRows() * kPanelLineBytes},
                               sums);
  }

  Registers addInWarps(Value* place, Registers sums) {
    for (unsigned term = 0; term < kPanelDepth; term += kFragment) {
      SmallVector<Registers> lefts;
      for (unsigned row = 0; row < shape_.rows; row += blockRows())
        lefts.push_back(left_.load(builder_, place, plus(times(warp(), kFragment), row), term));
      for (unsigned column = 0; column < shape_.columns; column += kFragment) {
        const Registers right =
            right_.load(builder_, plus(place, left_.bytes()), number(column), term);
        for (const auto [block, left] : enumerate(lefts)) {
          for (const unsigned half : {0, 1}) {
            auto* own = &sums[(block * shape_.columns + column + size_t{8} * half) / 2];
            std::ranges::copy(
                multiplyFragments(builder_, *element(), left, {right[half], right[2 + half]},
                                  Registers(own, own + 4)),
                own);
          }
        }
      }
    }
    return sums;
  }

  // Rows are stirred so that neither layout meets a conflict of banks.
  Value* resultAt(Value* row, Value* column) {
    Value* stir = builder_.CreateOr(times(builder_.CreateAnd(row, 1), 16),
                                    times(builder_.CreateAnd(row, 2), 4));
    return builder_.CreateGEP(
        builder_.getFloatTy(), staging_,
        builder_.CreateAdd(times(row, shape_.columns), builder_.CreateXor(column, stir)));
  }

  Value* laneRow() { return builder_.CreateLShr(laneIndex(builder_), 2); }
  Value* laneColumn(unsigned width) {
    return times(builder_.CreateAnd(laneIndex(builder_), 3), width);
  }

  void storeResult(const Registers& sums) {
    Value* ownRow = builder_.CreateAdd(times(warp(), kFragment), laneRow());
    for (unsigned i = 0; i < sums.size(); i += 2) {
      const unsigned inBlock = i % (shape_.columns / 2);
      const unsigned row = i / (shape_.columns / 2) * blockRows() + inBlock % 4 * 4;
      Value* pair =
          builder_.CreateInsertElement(builder_.CreateVectorSplat(2, sums[i]), sums[i + 1], 1);
      builder_.CreateAlignedStore(
          pair, resultAt(plus(ownRow, row), plus(laneColumn(2), inBlock / 4 * 8)), Align(8));
    }
  }

  void addResult() {
    const unsigned rows = shape_.rows * shape_.groupsAcross / shape_.simdGroups;
    const unsigned columns = shape_.columns / shape_.groupsAcross;
    Value* across = number(shape_.groupsAcross);
    Value* ownRow = builder_.CreateAdd(times(builder_.CreateUDiv(warp(), across), rows), laneRow());
    Value* ownColumn =
        builder_.CreateAdd(times(builder_.CreateURem(warp(), across), columns), laneColumn(4));
    Type* real = builder_.getFloatTy();
    for (unsigned i = 0; i < rows * columns / abi::kSimdWidth; i += 4) {
      const unsigned fragment = i / kSumsOfAFragment;
      const unsigned row = fragment / (columns / kFragment) * kFragment + i % kSumsOfAFragment * 2;
      const unsigned column = fragment % (columns / kFragment) * kFragment;
      Value* four = builder_.CreateAlignedLoad(FixedVectorType::get(real, 4),
                                               resultAt(plus(ownRow, row), plus(ownColumn, column)),
                                               Align(16));
      for (const unsigned j : seq(4U)) {
        Value* sum = builder_.CreateConstGEP1_32(real, function_.getArg(TileProduct::kSums), i + j);
        builder_.CreateStore(builder_.CreateFAdd(builder_.CreateLoad(real, sum),
                                                 builder_.CreateExtractElement(four, j)),
                             sum);
      }
    }
  }

  Function& function_;
  IRBuilder<> builder_;
  TileProduct shape_;
  unsigned stages_;
  bool usesWarpGroups_;
  Panel left_;
  Panel right_;
  Value* staging_ = nullptr;
};

}  // namespace

bool lowerTileProducts(Function& entry, const abi::Target& target) {
  bool needsHopper = false;
  lowerOp(entry, Op::TileProduct, [&](IRBuilder<>& builder, CallInst& call) -> Value* {
    const TileProduct shape(call);
    if (!suits(shape, entry, target)) return builder.getFalse();
    Function* function = Function::Create(call.getFunctionType(), GlobalValue::InternalLinkage,
                                          "tile_product", entry.getParent());
    function->addFnAttr(Attribute::AlwaysInline);
    function->setConvergent();
    ProductBuilder product(*function, shape, target);
    product.build();
    reserveStaging(entry, product.stagingBytes());
    needsHopper |= product.usesWarpGroups();
    return builder.CreateCall(function, SmallVector<Value*>(call.args()));
  });
  return needsHopper;
}

}  // namespace ingot::compiler::nvptx
