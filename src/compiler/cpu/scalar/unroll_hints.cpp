#include "compiler/cpu/scalar/unroll_hints.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/ir/checked_pointer.hpp"
#include "compiler/ir/loop_facts.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

constexpr unsigned kMaxUnrolledInstructions = 1024;
constexpr uint64_t kMaxStepBytes = 8;

bool walksOwnBytes(Instruction& instruction, const Loop& loop, LoopFacts& facts) {
  Value* pointer = getLoadStorePointerOperand(&instruction);
  if (pointer == nullptr || facts.uniformity.isUniform(pointer) ||
      getLoadStoreAddressSpace(&instruction) == kThreadSpace) {
    return false;
  }
  if (const auto checked = CheckedPointer::of(pointer))
    pointer = (*checked)[CheckedPointer::kPointer];
  const auto* walk = dyn_cast<SCEVAddRecExpr>(facts.evolution.getSCEV(pointer));
  if (walk == nullptr || walk->getLoop() != &loop) return false;
  const auto* step = dyn_cast<SCEVConstant>(walk->getStepRecurrence(facts.evolution));
  return step != nullptr && step->getAPInt().abs().ule(kMaxStepBytes);
}

}  // namespace

void markLoopsWorthUnrolling(Function& function) {
  LoopFacts facts(function);
  for (Loop* loop : facts.loops.getLoopsInPreorder()) {
    const uint64_t trips = facts.evolution.getSmallConstantTripCount(loop);
    if (trips == 0 || !loop->isInnermost() || hasUnrollTransformation(loop) != TM_Unspecified) {
      continue;
    }
    uint64_t size = 0;
    bool isWorthIt = false;
    for (BasicBlock* block : loop->blocks()) {
      size += block->size();
      for (Instruction& instruction : *block) isWorthIt |= walksOwnBytes(instruction, *loop, facts);
    }
    if (isWorthIt && size * trips <= kMaxUnrolledInstructions) {
      addStringMetadataToLoop(loop, "llvm.loop.unroll.full");
    }
  }
}

}  // namespace ingot::compiler
