#include "compiler/cpu/scalar/hoisted_loads.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/cpu/checker_calls.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

bool mayChangeDeviceMemory(const BasicBlock* block) {
  return any_of(*block, [](const Instruction& instruction) {
    if (const auto* store = dyn_cast<StoreInst>(&instruction))
      return store->getPointerAddressSpace() == kDeviceSpace;
    return instruction.mayWriteToMemory() && !CheckedPointer::of(&instruction) &&
           opOf(&instruction) != Op::Observe;
  });
}

SmallVector<LoadInst*> findSteadyLoads(const Loop& loop, const DominatorTree& dominators) {
  if (any_of(loop.blocks(), mayOrderAccesses)) return {};
  const bool stores = any_of(loop.blocks(), mayChangeDeviceMemory);
  SmallVector<BasicBlock*> ends;
  loop.getLoopLatches(ends);
  loop.getExitingBlocks(ends);
  SmallVector<LoadInst*> loads;
  for (BasicBlock* block : loop.blocks()) {
    if (!all_of(ends, [&](const BasicBlock* end) { return dominators.dominates(block, end); }))
      continue;
    for (Instruction& instruction : *block) {
      auto* load = dyn_cast<LoadInst>(&instruction);
      if (load != nullptr && opOf(load->getPointerOperand()) == Op::CheckedDevicePointer &&
          (!stores || load->hasMetadata(LLVMContext::MD_invariant_load)))
        loads.push_back(load);
    }
  }
  return loads;
}

}  // namespace

void hoistCheckedLoads(Function& kernel) {
  if (callsTo(kernel, Op::CheckedDevicePointer).empty()) return;
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  const auto all = loops.getLoopsInPreorder();
  for (Loop* loop : reverse(all)) {
    for (LoadInst* load : findSteadyLoads(*loop, dominators)) {
      if (loop->getLoopPreheader() == nullptr)
        InsertPreheaderForLoop(loop, &dominators, &loops, nullptr, /*PreserveLCSSA=*/false);
      auto* check = cast<CallInst>(load->getPointerOperand());
      bool hasMoved = false;
      const auto hoist = [&](Value* operand) { return loop->makeLoopInvariant(operand, hasMoved); };
      if (!loop->contains(check) || !all_of(check->args(), hoist)) continue;
      load->moveBefore(loop->getLoopPreheader()->getTerminator()->getIterator());
      check->moveBefore(load->getIterator());
    }
  }
}

}  // namespace ingot::compiler
