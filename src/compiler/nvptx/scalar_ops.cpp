#include "compiler/nvptx/scalar_ops.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/ir/intrinsics.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

const Value* addressOf(const Instruction& instruction) {
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction))
    return update->getPointerOperand();
  if (const auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return swap->getPointerOperand();
  return getLoadStorePointerOperand(&instruction);
}

}  // namespace

void lowerSpecialFunctions(Function& kernel) {
  const std::array<std::pair<Op, Intrinsic::ID>, 5> functions{{
      {Op::SpecialExp2, Intrinsic::nvvm_ex2_approx_ftz},
      {Op::SpecialLog2, Intrinsic::nvvm_lg2_approx_ftz_f},
      {Op::SpecialSin, Intrinsic::nvvm_sin_approx_ftz_f},
      {Op::SpecialCos, Intrinsic::nvvm_cos_approx_ftz_f},
      {Op::SpecialRsqrt, Intrinsic::nvvm_rsqrt_approx_ftz_f},
  }};
  for (const auto& [op, id] : functions) {
    lowerOp(kernel, op, [&](IRBuilder<>& builder, CallInst& call) {
      return builder.CreateIntrinsic(call.getType(), id, {call.getArgOperand(0)});
    });
  }
}

void divideOverFullRange(Function& kernel) {
  for (Instruction& division : make_early_inc_range(instructions(kernel))) {
    if (division.getOpcode() != Instruction::FDiv || !division.hasApproxFunc()) continue;
    // A reciprocal has an instruction of its own, which covers the range.
    const auto* dividend = dyn_cast<ConstantFP>(division.getOperand(0));
    if (dividend != nullptr && dividend->isExactlyValue(1)) continue;
    division.setHasApproxFunc(false);
    if (!division.getType()->isFloatTy()) continue;
    division.replaceAllUsesWith(IRBuilder<>(&division).CreateIntrinsic(
        Intrinsic::nvvm_div_full, {division.getOperand(0), division.getOperand(1)}));
    division.eraseFromParent();
  }
}

void scopeAtomics(Function& kernel) {
  LLVMContext& context = kernel.getContext();
  for (Instruction& instruction : instructions(kernel)) {
    if (!instruction.isAtomic()) continue;
    const Value* address = addressOf(instruction);
    const bool inGroup =
        address != nullptr && address->getType()->getPointerAddressSpace() == kGroupSpace;
    setAtomicSyncScopeID(&instruction,
                         context.getOrInsertSyncScopeID(inGroup ? "block" : "device"));
  }
}

}  // namespace ingot::compiler::nvptx
