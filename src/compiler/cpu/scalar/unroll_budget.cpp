#include "compiler/cpu/scalar/unroll_budget.hpp"

#include <llvm/Transforms/Utils/LoopUtils.h>

#include <queue>

#include "compiler/ir/loop_facts.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

constexpr uint64_t kMaxGrowth = 6000;

// Roughly, how many operations on 32-bit lanes it takes.
uint64_t costOf(const Instruction& instruction) {
  if (isa<PHINode, BranchInst, GetElementPtrInst>(instruction)) return 0;
  const uint64_t words = std::max(1U, instruction.getType()->getScalarSizeInBits() / 32);
  return instruction.getOpcode() == Instruction::Mul ? words * words : words;
}

class Budget {
 public:
  explicit Budget(Function& function) : facts_(function) {}

  void enforce() {
    for (Loop* loop : facts_.loops) add(*loop);
    while (growth_ > kMaxGrowth && !candidates_.empty()) {
      Loop& loop = *std::get<Loop*>(candidates_.top());
      candidates_.pop();
      growth_ -= growthOf(loop, 1);
      loop.setLoopAlreadyUnrolled();
      for (Loop* inner : loop) add(*inner);
    }
  }

 private:
  uint64_t copiesOf(const Loop& loop) {
    if (hasUnrollTransformation(&loop) != TM_ForcedByUser) return 1;
    return std::max(1U, facts_.evolution.getSmallConstantTripCount(&loop));
  }

  uint64_t growthOf(const Loop& loop, uint64_t outerCopies) {
    const uint64_t copies = std::min<uint64_t>(outerCopies * copiesOf(loop), 1 << 20);
    uint64_t growth = 0;
    for (const BasicBlock* block : loop.blocks()) {
      if (facts_.loops.getLoopFor(block) != &loop) continue;
      for (const Instruction& instruction : *block) growth += costOf(instruction) * (copies - 1);
    }
    for (const Loop* inner : loop) growth += growthOf(*inner, copies);
    return growth;
  }

  // Counts the outermost loops within this one that are to be unrolled.
  void add(Loop& loop) {
    if (copiesOf(loop) == 1) {
      for (Loop* inner : loop) add(*inner);
      return;
    }
    const uint64_t growth = growthOf(loop, 1);
    growth_ += growth;
    candidates_.emplace(growth, ++seen_, &loop);
  }

  LoopFacts facts_;
  // The middle number breaks ties, so that the result does not depend on addresses.
  std::priority_queue<std::tuple<uint64_t, unsigned, Loop*>> candidates_;
  uint64_t growth_ = 0;
  unsigned seen_ = 0;
};

}  // namespace

void limitUnrolling(Function& function) { Budget(function).enforce(); }

}  // namespace ingot::compiler
