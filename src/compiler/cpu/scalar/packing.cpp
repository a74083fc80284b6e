#include "compiler/cpu/scalar/packing.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/cpu/scalar/observed_packs.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/passes/group_memory.hpp"

namespace ingot::compiler {

using namespace llvm;

bool canPackGroups(Function& kernel, const abi::Variant& variant) {
  if (staticGroupMemory(*kernel.getParent()) * variant.groupsPerVector() > abi::kMaxGroupMemory)
    return false;
  if (!canObservePacks(kernel)) return false;
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  return none_of(instructions(kernel), [&](const Instruction& instruction) {
    if (const auto op = opOf(&instruction)) {
      return op == Op::GroupMemory ||
             (isCollective(*op) && op != Op::Barrier && op != Op::SimdBarrier);
    }
    // A group that waits for another must not hold it up.
    return (instruction.isAtomic() || instruction.isVolatile()) && !instruction.use_empty() &&
           loops.getLoopFor(instruction.getParent()) != nullptr;
  });
}

void packGroups(Function& kernel, const abi::Variant& variant) {
  lowerOp(kernel, Op::Lane, [&](IRBuilder<>& builder, CallInst&) {
    return builder.CreateURem(emitOp(builder, Op::Lane),
                              builder.getInt32(abi::volume(variant.groupSize.value())));
  });
  lowerOp(kernel, Op::Barrier, [](IRBuilder<>& builder, CallInst&) {
    emitOp(builder, Op::SimdBarrier);
    return nullptr;
  });
}

}  // namespace ingot::compiler
