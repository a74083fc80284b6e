#include "compiler/cpu/scalar/hoisted_checks.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "abi/limits.hpp"
#include "compiler/cpu/checker_calls.hpp"
#include "compiler/cpu/scalar/loop_copies.hpp"
#include "compiler/cpu/scalar/loop_summaries.hpp"

namespace ingot::compiler {

using namespace llvm;
using enum CheckedPointer::Operand;

namespace {

// Tests for fewer rounds take as long as the checks that they save.
constexpr unsigned kFewestRounds = 8;
constexpr size_t kManyChecks = 16;

struct Hoisted {
  const Loop* loop;
  SmallVector<CallInst*> checks;      // The loop's copy lacks these.
  SmallVector<CallInst*> unobserved;  // It makes these, but does not tell the observer.
  std::optional<Sweep> writes;
  Value* allPass = nullptr;
};

bool isObserved(CheckedPointer check) { return check.constant(kIsObserved) != 0; }

bool mayBeIgnored(CheckedPointer check) {
  return slotOf(check) != abi::kBufferSlots && isOnlyRead(check);
}

class RangeTests {
 public:
  RangeTests(Loop& loop, LoopFacts& facts)
      : loop_(loop),
        dominators_(facts.dominators),
        evolution_(facts.evolution),
        assuming_(evolution_, loop),
        expander_(evolution_, "range", /*PreserveLCSSA=*/true),
        builder_(loop.getLoopPreheader()->getTerminator()),
        hoisted_{&loop} {}

  Hoisted build() {
    repeats_ = assuming_.getSymbolicMaxBackedgeTakenCount();
    const unsigned mostRounds = evolution_.getSmallConstantMaxTripCount(&loop_);
    if (!canExpand(repeats_) || (mostRounds != 0 && mostRounds < kFewestRounds)) return hoisted_;
    SmallVector<Candidate> candidates;
    for (BasicBlock* block : loop_.blocks()) {
      for (Instruction& instruction : *block) {
        if (const auto check = CheckedPointer::of(&instruction))
          candidates.push_back(examine(*check));
      }
    }
    const bool isSummarized = canSummarize(candidates);
    for (const Candidate& candidate : candidates) add(candidate, isSummarized);
    if (hoisted_.checks.empty()) return hoisted_;
    Value* wraps = expander_.expandCodeForPredicate(&assuming_.getPredicate(), place());
    Value* fails = builder_.CreateOr(wraps, builder_.CreateNot(builder_.CreateAnd(tests_)));
    hoisted_.allPass =
        builder_.CreateIsNull(emitOp(builder_, Op::Ballot, builder_.CreateFreeze(fails)));
    for (const Sweep& sweep : reads_) sweep.observeAll(builder_, hoisted_.allPass);
    return hoisted_;
  }

 private:
  struct Candidate {
    CheckedPointer check;
    const SCEV* first = nullptr;  // Null unless its addresses are evenly spaced.
    const SCEV* step = nullptr;
    bool sweeps = false;
  };

  Instruction* place() const { return &*builder_.GetInsertPoint(); }
  bool canExpand(const SCEV* value) const {
    return !isa<SCEVCouldNotCompute>(value) && expander_.isSafeToExpandAt(value, place());
  }
  Value* expand(const SCEV* value) {
    return expander_.expandCodeFor(value, value->getType(), place());
  }

  Candidate examine(CheckedPointer check) {
    if (!loop_.isLoopInvariant(check[kStart]) || !loop_.isLoopInvariant(check[kLimit]))
      return {check};
    const SCEV* first = evolution_.getSCEV(check[kPointer]);
    const SCEV* step = evolution_.getZero(builder_.getInt64Ty());
    if (!evolution_.isLoopInvariant(first, &loop_)) {
      const SCEVAddRecExpr* walk = assuming_.getAsAddRec(check[kPointer]);
      if (walk == nullptr || walk->getLoop() != &loop_ || !walk->isAffine()) return {check};
      first = walk->getStart();
      step = walk->getStepRecurrence(evolution_);
    }
    if (!canExpand(first) || !canExpand(step)) return {check};
    return {check, first, step, isObserved(check) && Sweep::suits(check, step, loop_, dominators_)};
  }

  // Whether sweeps can tell the observer all that it wants to know of the loop's accesses.
  bool canSummarize(ArrayRef<Candidate> candidates) {
    size_t writes = 0;
    bool leavesObserved = false;
    for (const auto& [check, first, step, sweeps] : candidates) {
      if (!isObserved(check)) continue;
      if (!sweeps && !mayBeIgnored(check)) return false;
      writes += isOnlyRead(check) ? 0 : 1;
      leavesObserved |= first == nullptr;
    }
    // Any other access that reached the observer would end a strip of writes too soon.
    return writes <= (leavesObserved ? 0 : 1) && Sweep::suits(loop_) &&
           assuming_.getBackedgeTakenCount() == repeats_;
  }

  void add(const Candidate& candidate, bool isSummarized) {
    const auto& [check, first, step, sweeps] = candidate;
    if (isSummarized && sweeps) {
      addSweep(candidate);
    } else if (isObserved(check)) {
      if (!mayBeIgnored(check) || (first == nullptr && !isSummarized)) return;
      tests_.push_back(isIgnored(builder_, slotOf(check)));
      if (first == nullptr) hoisted_.unobserved.push_back(&check.call());
    }
    if (first == nullptr) return;
    addBoundsTests(check, expand(first), expand(step));
    hoisted_.checks.push_back(&check.call());
  }

  void addSweep(const Candidate& candidate) {
    Type* type = builder_.getInt64Ty();
    const Sweep sweep{
        candidate.check, builder_.CreatePtrToInt(expand(candidate.first), type),
        builder_.CreateAdd(builder_.CreateZExt(expand(repeats_), type), builder_.getInt64(1)),
        cast<SCEVConstant>(candidate.step)->getAPInt().getSExtValue()};
    if (isOnlyRead(sweep.check)) return reads_.push_back(sweep);
    hoisted_.writes = sweep;
    tests_.push_back(sweep.testApart(builder_));
  }

  void addBoundsTests(CheckedPointer check, Value* start, Value* stride) {
    Value* repeats = builder_.CreateZExt(expand(repeats_), stride->getType());
    const auto fitsInWord = [&](Value* value) {
      return builder_.CreateICmpEQ(
          builder_.CreateSExt(builder_.CreateTrunc(value, builder_.getInt32Ty()), value->getType()),
          value);
    };
    // Then the product cannot wrap round, and what lies between two good addresses is good.
    append_values(
        tests_, fitsInWord(stride), fitsInWord(repeats), builder_.CreateIsNotNeg(repeats),
        builder_.CreateIsNull(builder_.CreateAnd(stride, check.constant(kAlignment) - 1)));
    for (Value* end : {start, builder_.CreatePtrAdd(start, builder_.CreateMul(stride, repeats))})
      tests_.push_back(
          testBounds(builder_, check, end, 0, int64_t(check.constant(kBytes)), std::identity()));
  }

  Loop& loop_;
  const DominatorTree& dominators_;
  ScalarEvolution& evolution_;
  PredicatedScalarEvolution assuming_;
  SCEVExpander expander_;
  IRBuilder<> builder_;
  const SCEV* repeats_ = nullptr;
  SmallVector<Value*> tests_;
  SmallVector<Sweep> reads_;
  Hoisted hoisted_;
};

// No chosen loop may be inside another.
void hoistFrom(Function& kernel, function_ref<bool(const Loop&, const LoopFacts&)> isChosen) {
  LoopFacts facts(kernel);
  SmallVector<Hoisted> all;
  for (Loop* loop : facts.loops.getLoopsInPreorder()) {
    if (isChosen(*loop, facts)) all.push_back(RangeTests(*loop, facts).build());
  }
  for (const auto& [loop, checks, unobserved, writes, allPass] : all) {
    if (checks.empty()) continue;
    ValueToValueMapTy copies;
    addVersion(*loop, allPass, copies);
    if (writes) {
      writes->observeStrips(*cast<BasicBlock>(copies[loop->getHeader()]),
                            *cast<BasicBlock>(copies[loop->getLoopLatch()]),
                            *cast<CallInst>(copies[&writes->check.call()]));
    }
    for (const CallInst* check : unobserved)
      cast<CallInst>(copies[check])
          ->setArgOperand(kIsObserved, ConstantInt::getFalse(kernel.getContext()));
    for (const CallInst* check : checks) {
      auto* twin = cast<CallInst>(copies[check]);
      twin->replaceAllUsesWith(twin->getArgOperand(kPointer));
      twin->eraseFromParent();
    }
  }
}

// Checks of the lanes' own addresses are combined when they are vectorised, but uniform ones are
// not.
bool hasManyUniformChecks(const Loop& loop, const LoopFacts& facts) {
  if (loop.isInnermost() || !all_of(loop, std::mem_fn(&Loop::isInnermost))) return false;
  size_t count = 0;
  for (const BasicBlock* block : loop.blocks()) {
    if (facts.loops.getLoopFor(block) != &loop) continue;
    count += count_if(*block, [&](const Instruction& instruction) {
      const auto check = CheckedPointer::of(&instruction);
      return check && facts.uniformity.isUniform((*check)[kPointer]);
    });
  }
  return count >= kManyChecks;
}

bool hasChecks(Function& kernel) {
  return any_of(make_pointer_range(instructions(kernel)), CheckedPointer::of);
}

}  // namespace

void hoistOuterChecks(Function& kernel) {
  if (hasChecks(kernel)) hoistFrom(kernel, hasManyUniformChecks);
}

void hoistChecks(Function& kernel) {
  if (!hasChecks(kernel)) return;
  hoistFrom(kernel, [](const Loop& loop, const LoopFacts&) { return loop.isInnermost(); });
}

}  // namespace ingot::compiler
