#include "compiler/nvptx/memory/unrolling.hpp"

#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/loop_facts.hpp"
#include "compiler/ir/pass_runner.hpp"
#include "compiler/nvptx/memory/batches.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

constexpr unsigned kMostCopiesOfALoop = 4;
constexpr unsigned kMostTripsOfAShortLoop = 17;

// These count instructions.
constexpr uint64_t kLongestUnrolledLoop = 1500;
constexpr uint64_t kMostGrowth = 8000;

bool isDeviceLoad(const Instruction& instruction) {
  return isa<LoadInst>(instruction) && getLoadStoreAddressSpace(&instruction) == kDeviceSpace;
}

bool isConvergent(const Instruction& instruction) {
  return isa<CallInst>(instruction) && cast<CallInst>(instruction).isConvergent();
}

// The length of a nest that is unrolled whole, or nothing if it is not short.
std::optional<uint64_t> unrolledLength(const Loop& loop, LoopFacts& facts) {
  const unsigned trips = facts.evolution.getSmallConstantTripCount(&loop);
  if (trips == 0 || trips > kMostTripsOfAShortLoop ||
      (hasUnrollTransformation(&loop) & TM_Disable) != 0)
    return std::nullopt;
  uint64_t length = 0;
  for (const Loop* inner : loop) {
    const auto ofInner = unrolledLength(*inner, facts);
    if (!ofInner) return std::nullopt;
    length += *ofInner;
  }
  for (const BasicBlock* block : loop.blocks()) {
    if (facts.loops.getLoopFor(block) == &loop) length += block->size();
  }
  // A loop that tests at its top gets there once more than it runs its body.
  length *= loop.isRotatedForm() ? trips : trips - 1;
  return length <= kLongestUnrolledLoop ? std::optional(length) : std::nullopt;
}

// Lists the loops of the short nests, inner ones first.
void findNests(Loop& loop, LoopFacts& facts, uint64_t& growth, SmallVectorImpl<Loop*>& found) {
  const auto has = [&](auto predicate) {
    return any_of(loop.blocks(),
                  [&](const BasicBlock* block) { return any_of(*block, predicate); });
  };
  if (!has(isDeviceLoad)) return;
  const auto length = unrolledLength(loop, facts);
  if (!length || growth + *length > kMostGrowth || has(isConvergent)) {
    for (Loop* inner : loop) findNests(*inner, facts, growth, found);
    return;
  }
  growth += *length;
  const auto nest = loop.getLoopsInPreorder();
  found.append(nest.rbegin(), nest.rend());
}

class Unroller {
 public:
  explicit Unroller(Function& kernel)
      : facts(kernel),
        assumptions_(kernel),
        target_(kernel.getDataLayout()),
        remarks_(&kernel, nullptr) {}

  void unroll(Loop* loop, unsigned count, bool hasRemainder) {
    UnrollLoop(loop,
               {.Count = count,
                .Runtime = hasRemainder,
                .AllowExpensiveTripCount = true,
                .SCEVExpansionBudget = UINT16_MAX},
               &facts.loops, &facts.evolution, &facts.dominators, &assumptions_, &target_,
               &remarks_,
               /*PreserveLCSSA=*/true);
  }

  LoopFacts facts;

 private:
  AssumptionCache assumptions_;
  TargetTransformInfo target_;
  OptimizationRemarkEmitter remarks_;
};

// The bytes that an iteration loads from device memory, or 0 unless that is all it does there.
int64_t bytesOnlyLoaded(const BasicBlock& body) {
  int64_t bytes = 0;
  for (const Instruction& instruction : body) {
    if (instruction.mayHaveSideEffects() || isConvergent(instruction)) return 0;
    if (isDeviceLoad(instruction))
      bytes += body.getDataLayout().getTypeStoreSize(instruction.getType());
  }
  return bytes;
}

}  // namespace

void unrollShortLoops(Function& kernel) {
  Unroller unroller(kernel);
  LoopFacts& facts = unroller.facts;
  uint64_t growth = 0;
  SmallVector<Loop*> loops;
  for (Loop* loop : facts.loops) findNests(*loop, facts, growth, loops);
  for (Loop* loop : loops) {
    if (const unsigned trips = facts.evolution.getSmallConstantTripCount(loop); trips != 0)
      unroller.unroll(loop, trips, /*hasRemainder=*/false);
  }
  if (!loops.empty())
    runPasses(kernel, "simplifycfg,sroa<preserve-cfg>,early-cse,instcombine<no-verify-fixpoint>",
              nullptr);
}

void unrollForLoads(Function& kernel) {
  Unroller unroller(kernel);
  LoopFacts& facts = unroller.facts;
  for (Loop* loop : facts.loops.getLoopsInPreorder()) {
    if (loop->getNumBlocks() != 1 || (hasUnrollTransformation(loop) & TM_Disable) != 0) continue;
    const int64_t bytes = bytesOnlyLoaded(*loop->getHeader());
    if (bytes == 0) continue;
    const unsigned count = std::bit_floor(std::min<uint64_t>(
        {kMostCopiesOfALoop, static_cast<uint64_t>(mostBytesInFlight(kernel) / bytes),
         kLongestUnrolledLoop / loop->getHeader()->size()}));
    const unsigned mostTrips = facts.evolution.getSmallConstantMaxTripCount(loop);
    if (count < 2 || (mostTrips != 0 && mostTrips < count) ||
        isa<SCEVCouldNotCompute>(facts.evolution.getBackedgeTakenCount(loop)))
      continue;
    unroller.unroll(loop, count, /*hasRemainder=*/true);
  }
}

}  // namespace ingot::compiler::nvptx
