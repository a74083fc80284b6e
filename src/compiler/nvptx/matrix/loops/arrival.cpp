#include "compiler/nvptx/matrix/loops/arrival.hpp"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include "compiler/ir/intrinsics.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

std::optional<Arrival> Arrival::at(BasicBlock& block, const LoopFacts& facts,
                                   const Uniformity& uniformity, const BlockSet& divergent) {
  const PostDominatorTree postDominators(*block.getParent());
  const Loop* around = facts.loops.getLoopFor(&block);
  Arrival arrival;
  for (BasicBlock* next = &block; divergent.contains(next);) {
    // Warps that may be in different iterations of a loop are not together.
    if (around != nullptr && next == around->getHeader()) return std::nullopt;
    BasicBlock* before = facts.dominators.getNode(next)->getIDom()->getBlock();
    if (!postDominators.dominates(next, before)) {
      const auto* branch = dyn_cast<BranchInst>(before->getTerminator());
      if (branch == nullptr || next->getSinglePredecessor() != before ||
          facts.loops.getLoopFor(before) != around ||
          !arrival.addSteps(branch->getCondition(), uniformity))
        return std::nullopt;
      arrival.branches_.push_back({branch->getCondition(), branch->getSuccessor(0) == next});
    }
    next = before;
  }
  return arrival;
}

bool Arrival::addSteps(Value* value, const Uniformity& uniformity) {
  auto* step = dyn_cast<Instruction>(value);
  if (step == nullptr || uniformity.isUniform(step) || steps_.contains(step)) return true;
  if (opOf(step) != Op::SimdGroup) {
    const bool isArithmetic =
        isa<BinaryOperator, CastInst, CmpInst, SelectInst, FreezeInst, MinMaxIntrinsic>(step);
    if (!isArithmetic || !isSafeToSpeculativelyExecute(step) ||
        !all_of(step->operand_values(), [&](Value* each) { return addSteps(each, uniformity); }))
      return false;
  }
  steps_.insert(step);
  return true;
}

Value* Arrival::buildIsOfAll(IRBuilder<>& builder, unsigned warps) const {
  Value* isOfAll = builder.getTrue();
  for (const unsigned warp : seq(warps)) {
    ValueToValueMapTy copies;
    for (Instruction* step : steps_) {
      if (opOf(step) == Op::SimdGroup) {
        copies[step] = builder.getInt32(warp);
        continue;
      }
      Instruction* copy = builder.Insert(step->clone());
      copy->dropPoisonGeneratingAnnotations();
      RemapInstruction(copy, copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
      copies[step] = copy;
    }
    for (const auto [condition, isTaken] : reverse(branches_)) {
      Value* copy = copies.lookup(condition);
      if (copy == nullptr) copy = condition;
      isOfAll = builder.CreateLogicalAnd(isOfAll, isTaken ? copy : builder.CreateNot(copy));
    }
  }
  return isOfAll;
}

}  // namespace ingot::compiler::nvptx
