#include "compiler/nvptx/early_start.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/ptx_entry.hpp"
#include "compiler/nvptx/entry.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

Value* isSet(IRBuilder<>& builder, size_t flag) {
  return builder.CreateIsNotNull(loadParameter(builder, builder.getInt16Ty(), flag));
}

void callIf(Intrinsic::ID callee, Value* condition, Instruction* before) {
  IRBuilder<>(SplitBlockAndInsertIfThen(condition, before, /*Unreachable=*/false))
      .CreateIntrinsic(callee, {});
}

}  // namespace

void allowEarlyStart(Function& entry) {
  SmallVector<Instruction*> returns;
  for (Instruction& instruction : instructions(entry)) {
    // The assembler may move a load of read-only memory to before the wait.
    instruction.setMetadata(LLVMContext::MD_invariant_load, nullptr);
    if (isa<ReturnInst>(instruction)) returns.push_back(&instruction);
  }
  for (Instruction* exit : returns) {
    IRBuilder<> builder(exit);
    Value* block = builder.getInt32(0);
    for (const Intrinsic::ID axis : kBlockIndex)
      block = builder.CreateOr(builder.CreateIntrinsic(axis, {}), block);
    Value* mayOverlap = isSet(builder, offsetof(abi::PtxParameters, mayOverlap));
    callIf(Intrinsic::nvvm_griddepcontrol_wait,
           builder.CreateAnd(mayOverlap, builder.CreateIsNull(block)), exit);
  }

  Instruction* first = &*entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  for (Instruction& instruction :
       make_early_inc_range(make_range(first->getIterator(), entry.getEntryBlock().end()))) {
    if (isa<AllocaInst>(instruction)) instruction.moveBefore(first->getIterator());
  }
  IRBuilder<> builder(first);
  Value* mustWait = builder.CreateNot(isSet(builder, offsetof(abi::PtxParameters, mayOverlap)));
  Value* admitsNext = isSet(builder, offsetof(abi::PtxParameters, admitsNext));
  callIf(Intrinsic::nvvm_griddepcontrol_wait, mustWait, first);
  callIf(Intrinsic::nvvm_griddepcontrol_launch_dependents, admitsNext, first);
}

}  // namespace ingot::compiler::nvptx
