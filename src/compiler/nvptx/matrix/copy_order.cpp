#include "compiler/nvptx/matrix/copy_order.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/nvptx/divergence.hpp"
#include "compiler/nvptx/warp.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

using Slice = SmallSetVector<Instruction*, 32>;

class Search {
 public:
  explicit Search(Function& kernel)
      : uniformity_(kernel), divergent_(divergentBlocks(kernel, uniformity_)) {}

  // Adds the copies that lead up to `barrier`, and returns the first, if any.
  Instruction* addCopiesBefore(Instruction& barrier) {
    if (divergent_.contains(barrier.getParent())) return nullptr;
    Instruction* first = nullptr;
    for (Instruction* at = barrier.getPrevNode(); at != nullptr; at = at->getPrevNode()) {
      if (!at->mayReadOrWriteMemory()) continue;
      auto* copy = dyn_cast<MemCpyInst>(at);
      if (copy == nullptr || copy->getSourceAddressSpace() != kDeviceSpace ||
          copy->getDestAddressSpace() != kGroupSpace || !add(*copy))
        break;
      first = copy;
    }
    return first;
  }

  // The copies, and what they are computed from that depends on the lane.
  const Slice& found() const { return found_; }

 private:
  bool add(Instruction& copy) {
    Slice slice;
    slice.insert(&copy);
    for (size_t next = 0; next < slice.size(); ++next) {
      for (Value* operand : slice[next]->operand_values()) {
        auto* varying = dyn_cast<Instruction>(operand);
        if (varying == nullptr || uniformity_.isUniform(varying)) continue;
        if (!followsFromOperands(*varying)) return false;
        slice.insert(varying);
      }
    }
    found_.insert_range(slice);
    return true;
  }

  bool followsFromOperands(Instruction& instruction) const {
    if (!isa<PHINode>(instruction)) {
      return isa<BinaryOperator, CastInst, GetElementPtrInst, ICmpInst, SelectInst, FreezeInst,
                 MinMaxIntrinsic>(instruction) ||
             opOf(&instruction) == Op::Lane;
    }
    return none_of(predecessors(instruction.getParent()), [&](BasicBlock* from) {
      return divergent_.contains(from) || uniformity_.isDivergentBranch(*from);
    });
  }

  Uniformity uniformity_;
  BlockSet divergent_;
  Slice found_;
};

}  // namespace

void copyInHardwareOrder(Function& kernel) {
  Search search(kernel);
  for (Instruction& instruction : instructions(kernel)) {
    if (!match(&instruction, m_Intrinsic<Intrinsic::nvvm_barrier_cta_sync_aligned_all>())) continue;
    if (Instruction* first = search.addCopiesBefore(instruction)) {
      // What a lane did before must not be overtaken by the lane that now copies for it.
      IRBuilder<> builder(first);
      builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {allLanes(builder)});
    }
  }

  DenseMap<Value*, Instruction*> twins;
  for (Instruction* original : search.found()) {
    IRBuilder<> builder(original);
    twins[original] = opOf(original) == Op::Lane  ? cast<Instruction>(laneIndex(builder))
                      : isa<MemCpyInst>(original) ? original
                                                  : builder.Insert(original->clone());
  }
  for (Instruction* twin : make_second_range(twins)) {
    for (Use& operand : twin->operands()) {
      if (Value* replacement = twins.lookup(operand)) operand.set(replacement);
    }
  }
}

}  // namespace ingot::compiler::nvptx
