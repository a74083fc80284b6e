#include "compiler/ir/uniformity.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PassInstrumentation.h>

#include "compiler/ir/intrinsics.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

using ValueSet = DenseSet<const Value*>;

// Tells LLVM's analysis where lanes start to differ, and where they agree again.
class LaneModel : public TargetTransformInfoImplBase {
 public:
  LaneModel(const DataLayout& layout, const ValueSet& varying)
      : TargetTransformInfoImplBase(layout), varying_(varying) {}

  bool hasBranchDivergence(const Function* /*function*/) const override { return true; }

  InstructionUniformity getInstructionUniformity(const Value* value) const override {
    // Each thread has its own copy of a private variable, so whatever it loads there may differ.
    if (isa<AllocaInst, AtomicRMWInst, AtomicCmpXchgInst>(value) || runsOneLane(value) ||
        varying_.contains(value)) {
      return InstructionUniformity::NeverUniform;
    }
    const auto op = opOf(value);
    if (!op) return InstructionUniformity::Default;
    switch (*op) {
      case Op::ThreadInGroup:
      case Op::Lane:
      case Op::ScanInt:
      case Op::ScanFloat:
      case Op::MatrixMultiply: return InstructionUniformity::NeverUniform;
      case Op::TileProduct:
      case Op::Ballot:
      case Op::ReduceInt:
      case Op::ReduceFloat: return InstructionUniformity::AlwaysUniform;
      case Op::Shuffle:
        return isa<Constant>(cast<CallInst>(value)->getArgOperand(1))
                   ? InstructionUniformity::AlwaysUniform
                   : InstructionUniformity::Default;
      default: return InstructionUniformity::Default;
    }
  }

 private:
  const ValueSet& varying_;
};

bool isOfOneThread(const Instruction& instruction) {
  // SIMD-groups run such a load at different times.
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) return !load->isSimple();
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && (call->isConvergent() || call->isInlineAsm() || opOf(call) ||
                             call->getIntrinsicID() == Intrinsic::nvvm_read_ptx_sreg_tid_x);
}

// Whether some lanes can get from the block out of the cycle before they meet the others again.
bool leavesBeforeRejoining(const BasicBlock* branch, const Cycle& cycle,
                           const PostDominatorTree& postDominators) {
  const BasicBlock* meeting = postDominators.getNode(branch)->getIDom()->getBlock();
  SmallSetVector<const BasicBlock*, 8> between(&branch, &branch + 1);
  for (size_t i = 0; i < between.size(); ++i) {
    for (const BasicBlock* next : successors(between[i])) {
      if (!cycle.contains(next)) return true;
      if (next != meeting) between.insert(next);
    }
  }
  return false;
}

// LLVM misses two kinds of phi at the exits of a loop that lanes leave at different times. One
// tells by which edge a lane left, with values from outside the loop. The other carries a value out
// through a uniform branch that only some lanes reach.
bool addExitPhis(const Cycle& cycle, const PostDominatorTree& postDominators, ValueSet& varying) {
  const auto isDivergent = [&](const BasicBlock* block) { return varying.contains(block); };
  if (none_of(cycle.blocks(), isDivergent)) return false;
  const bool isStaggered = any_of(cycle.blocks(), [&](const BasicBlock* block) {
    return isDivergent(block) && leavesBeforeRejoining(block, cycle, postDominators);
  });
  const auto isFromCycle = [&](const Value* value) {
    const auto* instruction = dyn_cast<Instruction>(value);
    return instruction != nullptr && cycle.contains(instruction->getParent());
  };
  bool added = false;
  SmallVector<BasicBlock*> exits;
  cycle.getExitBlocks(exits);
  for (const BasicBlock* exit : exits) {
    for (const PHINode& phi : exit->phis()) {
      if (!phi.hasConstantOrUndefValue() ||
          (isStaggered && any_of(phi.incoming_values(), isFromCycle)))
        added |= varying.insert(&phi).second;
    }
  }
  for (const Cycle* inner : cycle.children()) added |= addExitPhis(*inner, postDominators, varying);
  return added;
}

}  // namespace

Uniformity::Uniformity(Function& function, Among among) {
  if (among == Among::Threads) {
    for (const Instruction& instruction : instructions(function)) {
      if (isOfOneThread(instruction)) varying_.insert(&instruction);
    }
  }
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return CycleAnalysis(); });
  analyses.registerPass([&] {
    return TargetIRAnalysis([&](const Function& analysed) {
      return TargetTransformInfo(std::make_unique<LaneModel>(analysed.getDataLayout(), varying_));
    });
  });

  const PostDominatorTree postDominators(function);
  for (bool again = true; again;) {
    UniformityInfo info = UniformityInfoAnalysis().run(function, analyses);
    for (const BasicBlock& block : function) {
      if (info.hasDivergentTerminator(block)) varying_.insert(&block);
      for (const Value& value : block) {
        if (info.isDivergent(&value)) varying_.insert(&value);
      }
    }
    again = false;
    for (const Cycle* cycle : analyses.getResult<CycleAnalysis>(function).toplevel_cycles()) {
      again |= addExitPhis(*cycle, postDominators, varying_);
    }
  }
}

}  // namespace ingot::compiler
