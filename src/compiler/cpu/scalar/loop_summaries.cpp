#include "compiler/cpu/scalar/loop_summaries.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/cpu/checker_calls.hpp"

namespace ingot::compiler {

using namespace llvm;
using enum CheckedPointer::Operand;

namespace {

constexpr uint64_t kStripRounds = 64;

struct Stretch {
  Value* address;
  Value* bytes;
};

// What so many rounds touch, of which the first is at `first`.
Stretch stretchOf(IRBuilderBase& builder, const Sweep& sweep, Value* first, Value* rounds) {
  Value* element = builder.getInt64(sweep.check.constant(kBytes));
  if (sweep.step == 0) return {first, element};
  Value* bytes = builder.CreateMul(rounds, element);
  if (sweep.step > 0) return {first, bytes};
  return {builder.CreateSub(builder.CreateAdd(first, element), bytes), bytes};
}

void observe(IRBuilderBase& builder, CheckedPointer check, Value* applies, Stretch stretch) {
  emitOp(builder, Op::Observe,
         {check[kSite], applies, stretch.address, stretch.bytes, builder.getInt32(slotOf(check))});
}

}  // namespace

bool Sweep::suits(const Loop& loop) {
  return loop.isInnermost() && loop.getExitingBlock() == loop.getLoopLatch() &&
         none_of(loop.blocks(), [](const BasicBlock* block) {
           return mayOrderAccesses(block) || any_of(*block, [](const Instruction& instruction) {
                    return slotObservedBy(instruction).has_value();
                  });
         });
}

// Threadgroup memory is left out, since whether it is set depends on the order of the accesses.
bool Sweep::suits(CheckedPointer check, const SCEV* step, const Loop& loop,
                  const DominatorTree& dominators) {
  const auto* constant = dyn_cast<SCEVConstant>(step);
  return opOf(&check.call()) == Op::CheckedDevicePointer && constant != nullptr &&
         (constant->getAPInt().abs() == check.constant(kBytes) ||
          (constant->isZero() && isOnlyRead(check))) &&
         dominators.dominates(check.call().getParent(), loop.getLoopLatch());
}

Value* Sweep::testApart(IRBuilderBase& builder) const {
  const auto [address, bytes] = stretchOf(builder, *this, first, rounds);
  return isPastEarlierLanes(builder, address, bytes);
}

void Sweep::observeAll(IRBuilderBase& builder, Value* applies) const {
  observe(builder, check, applies, stretchOf(builder, *this, first, rounds));
}

void Sweep::observeStrips(BasicBlock& header, const BasicBlock& latch, Instruction& twin) const {
  IRBuilder<> builder(&header, header.begin());
  PHINode* round = builder.CreatePHI(builder.getInt64Ty(), 2);
  builder.SetInsertPoint(&twin);
  Value* next = builder.CreateAdd(round, builder.getInt64(1));
  for (BasicBlock* from : predecessors(&header))
    round->addIncoming(from == &latch ? next : builder.getInt64(0), from);

  Value* strip = builder.getInt64(kStripRounds);
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      builder.CreateIsNull(builder.CreateURem(round, strip)), twin.getIterator(), false));
  Value* start = builder.CreateAdd(first, builder.CreateMul(round, builder.getInt64(step)));
  Value* count =
      builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateSub(rounds, round), strip);
  observe(builder, check, builder.getTrue(), stretchOf(builder, *this, start, count));
}

}  // namespace ingot::compiler
