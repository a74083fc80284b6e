#include "compiler/cpu/arm64/atomics.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "compiler/cpu/scalar/private_memory.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

// One CPU thread runs a whole threadgroup.
bool mayBeShared(const auto& access) {
  const unsigned space = access.getPointerAddressSpace();
  return access.isAtomic() && space != kGroupSpace && space != kPrivateSpace;
}

void strengthen(auto& access, AtomicOrdering least) {
  if (mayBeShared(access)) access.setOrdering(getMergedAtomicOrdering(access.getOrdering(), least));
}

void order(Instruction& instruction) {
  using enum AtomicOrdering;
  if (auto* load = dyn_cast<LoadInst>(&instruction)) strengthen(*load, Acquire);
  if (auto* store = dyn_cast<StoreInst>(&instruction)) strengthen(*store, Release);
  if (auto* update = dyn_cast<AtomicRMWInst>(&instruction))
    strengthen(*update, update->use_empty() ? Release : AcquireRelease);
  if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction); swap && mayBeShared(*swap)) {
    swap->setSuccessOrdering(getMergedAtomicOrdering(swap->getSuccessOrdering(), AcquireRelease));
    swap->setFailureOrdering(getMergedAtomicOrdering(swap->getFailureOrdering(), Acquire));
  }
}

}  // namespace

void orderAtomics(Function& kernel) {
  for (Function& function : *kernel.getParent()) {
    for (Instruction& instruction : instructions(function)) order(instruction);
  }
}

}  // namespace ingot::compiler
