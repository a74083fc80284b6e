#include "compiler/nvptx/matrix/staged_product.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

#include <numeric>

#include "abi/ptx_entry.hpp"
#include "compiler/nvptx/entry.hpp"
#include "compiler/nvptx/memory/staging.hpp"
#include "compiler/nvptx/warp.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

constexpr unsigned kFragment = 16;  // Its rows, columns and terms.
constexpr unsigned kMostSums = 128;
constexpr unsigned kMostStages = 3;
constexpr unsigned kWarpsOfAGroup = 4;
constexpr unsigned kWidestProduct = 256;

// With the kernel's own threadgroup memory, this fits a block of the generation.
unsigned mostStagingBytes(uint32_t capability) {
  return capability == 80 || capability == abi::kHopper || capability == 100 ? 96 << 10 : 64 << 10;
}

unsigned stagesOf(const ProductShape& shape, uint32_t capability) {
  return std::min(mostStagingBytes(capability) / ((shape.rows + shape.columns) * kPanelLineBytes),
                  kMostStages);
}

unsigned resultBytes(const ProductShape& shape) {
  return shape.rows * shape.columns * sizeof(float);
}

// How the warps lie over the result while they multiply, with neighbours one below the other.
struct WarpGrid {
  WarpGrid(const ProductShape& shape, const Function& entry)
      : down(std::gcd(shape.rows / kFragment, mostThreadsOf(entry) / abi::kSimdWidth)),
        across(mostThreadsOf(entry) / abi::kSimdWidth / down) {}

  unsigned count() const { return down * across; }

  unsigned down;
  unsigned across;
};

// A warp has 16 rows of each block of rows, as the tensor cores lay them out.
class ProductBuilder {
 public:
  ProductBuilder(IRBuilder<>& builder, const Function& entry, uint32_t capability,
                 const ProductShape& shape, const Panel::Source& left, const Panel::Source& right)
      : builder_(builder),
        shape_(shape),
        warps_(shape, entry),
        stages_(stagesOf(shape, capability)),
        usesWarpGroups_(capability == abi::kHopper && warps_.down % kWarpsOfAGroup == 0 &&
                        Panel::canStartAt(ownColumns(), shape.rightIsAlongDepth)),
        depth_(left.depth),
        left_(left, shape.rows, shape.leftIsAlongDepth),
        right_(right, shape.columns, shape.rightIsAlongDepth) {}

  bool usesWarpGroups() const { return usesWarpGroups_; }
  unsigned stagingBytes() const { return std::max(stages_ * stageBytes(), resultBytes(shape_)); }

  Registers build(const WantedSums& wanted) {
    Value* end = builder_.CreatePtrAdd(
        sharedMemoryOf(*builder_.GetInsertBlock()->getModule()),
        builder_.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_dynamic_smem_size, {}));
    staging_ = builder_.CreatePtrAdd(end, builder_.CreateNeg(number(stagingBytes())));
    barrier();
    for (const unsigned stage : seq(stages_ - 1))
      startStage(number(stage), number(stage * kPanelDepth));
    const Registers sums = multiply();
    barrier();
    storeResult(sums);
    barrier();
    return loadResult(wanted);
  }

 private:
  BasicBlock* newBlock() {
    return BasicBlock::Create(builder_.getContext(), "", builder_.GetInsertBlock()->getParent());
  }
  Value* number(unsigned value) { return builder_.getInt32(value); }
  Value* plus(Value* value, unsigned more) { return builder_.CreateAdd(value, number(more)); }
  Value* times(Value* value, unsigned factor) { return builder_.CreateMul(value, number(factor)); }
  Value* warp() { return builder_.CreateUDiv(threadIndex(builder_), number(abi::kSimdWidth)); }
  Value* firstRow() { return times(builder_.CreateURem(warp(), number(warps_.down)), kFragment); }
  Value* firstColumn() {
    return times(builder_.CreateUDiv(warp(), number(warps_.down)), ownColumns());
  }
  unsigned ownColumns() const { return shape_.columns / warps_.across; }
  unsigned blockRows() const { return kFragment * warps_.down; }
  unsigned stageBytes() const { return left_.bytes() + right_.bytes(); }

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
    Value* remaining = builder_.CreateSub(depth_, first);
    builder_.CreateCondBr(builder_.CreateICmpSGT(remaining, number(0)), any, done);
    builder_.SetInsertPoint(any);
    builder_.CreateCondBr(
        builder_.CreateAnd({left_.isWhole(builder_), right_.isWhole(builder_),
                            builder_.CreateICmpSGE(remaining, number(kPanelDepth))}),
        inner, edge);
    for (const auto& [block, edges] :
         {std::pair(inner, Panel::Edges::None), {edge, Panel::Edges::Any}}) {
      builder_.SetInsertPoint(block);
      const unsigned threads = warps_.count() * abi::kSimdWidth;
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
    while (sums.size() < shape_.rows / blockRows() * ownColumns() / 2)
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
    builder_.CreateCondBr(builder_.CreateICmpULT(next.front(), depth_), header, exit);
    builder_.SetInsertPoint(exit);
    return sums;
  }

  Registers addInWarpGroups(Value* place, const Registers& sums) {
    Value* groupRow = builder_.CreateAnd(firstRow(), number(-(kWarpsOfAGroup * kFragment)));
    return multiplyInWarpGroup(
        builder_,
        {.element = shape_.element,
         .left = left_.describe(builder_, place, groupRow),
         .right = right_.describe(builder_, plus(place, left_.bytes()), firstColumn()),
         .columns = ownColumns(),
         .steps = kPanelDepth / kFragment,
         .blockBytes = blockRows() * kPanelLineBytes},
        sums);
  }

  Registers addInWarps(Value* place, Registers sums) {
    for (unsigned term = 0; term < kPanelDepth; term += kFragment) {
      SmallVector<Registers> lefts;
      for (unsigned row = 0; row < shape_.rows; row += blockRows())
        lefts.push_back(left_.load(builder_, place, plus(firstRow(), row), term));
      for (unsigned column = 0; column < ownColumns(); column += kFragment) {
        const Registers right =
            right_.load(builder_, plus(place, left_.bytes()), plus(firstColumn(), column), term);
        for (const auto [block, left] : enumerate(lefts)) {
          for (const unsigned half : {0, 1}) {
            auto* own = &sums[(block * ownColumns() + column + size_t{8} * half) / 2];
            std::ranges::copy(
                multiplyFragments(builder_, *shape_.element, left, {right[half], right[2 + half]},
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

  void storeResult(const Registers& sums) {
    Value* lane = laneIndex(builder_);
    Value* ownRow = builder_.CreateAdd(firstRow(), builder_.CreateLShr(lane, 2));
    Value* ownColumn = builder_.CreateAdd(firstColumn(), times(builder_.CreateAnd(lane, 3), 2));
    for (unsigned i = 0; i < sums.size(); i += 2) {
      const unsigned inBlock = i % (ownColumns() / 2);
      const unsigned row = i / (ownColumns() / 2) * blockRows() + inBlock % 4 * 4;
      Value* pair =
          builder_.CreateInsertElement(builder_.CreateVectorSplat(2, sums[i]), sums[i + 1], 1);
      builder_.CreateAlignedStore(
          pair, resultAt(plus(ownRow, row), plus(ownColumn, inBlock / 4 * 8)), Align(8));
    }
  }

  // Neighbours are loaded once for each of them, which later passes merge.
  Registers loadResult(const WantedSums& wanted) {
    const unsigned width = wanted.columnAlignment;
    return map_to_vector(wanted.offsets, [&](Place offset) {
      Value* neighbours =
          builder_.CreateAlignedLoad(FixedVectorType::get(builder_.getFloatTy(), width),
                                     resultAt(plus(wanted.row, offset.row),
                                              plus(wanted.column, offset.column / width * width)),
                                     Align(width * sizeof(float)));
      return builder_.CreateExtractElement(neighbours, offset.column % width);
    });
  }

  IRBuilder<>& builder_;
  ProductShape shape_;
  WarpGrid warps_;
  unsigned stages_;
  bool usesWarpGroups_;
  Value* depth_;
  Panel left_;
  Panel right_;
  Value* staging_ = nullptr;
};

}  // namespace

bool canStage(const ProductShape& shape, const Function& entry, uint32_t capability) {
  if (capability < kFirstWithAsynchronousCopies || !hasWholeWarps(entry)) return false;
  const unsigned threads = mostThreadsOf(entry);
  return shape.rows % kFragment == 0 &&
         shape.columns % std::lcm(2 * kFragment, kFragment * WarpGrid(shape, entry).across) == 0 &&
         shape.columns <= kWidestProduct && shape.rows * shape.columns <= kMostSums * threads &&
         Panel::canHold(shape.rows, shape.leftIsAlongDepth, threads) &&
         Panel::canHold(shape.columns, shape.rightIsAlongDepth, threads) &&
         stagesOf(shape, capability) >= 2 && resultBytes(shape) <= mostStagingBytes(capability);
}

Value* canStage(IRBuilder<>& builder, const Panel::Source& left, const Panel::Source& right) {
  return builder.CreateAnd({left.isAligned(builder), right.isAligned(builder),
                            builder.CreateICmpSGT(left.depth, builder.getInt32(0))});
}

Registers stageProduct(IRBuilder<>& builder, Function& entry, uint32_t capability,
                       const ProductShape& shape, const Panel::Source& left,
                       const Panel::Source& right, const WantedSums& wanted) {
  ProductBuilder product(builder, entry, capability, shape, left, right);
  reserveStaging(entry, product.stagingBytes());
  if (product.usesWarpGroups()) bindToOneGeneration(entry);
  return product.build(wanted);
}

}  // namespace ingot::compiler::nvptx
