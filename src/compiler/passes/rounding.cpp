#include "compiler/passes/rounding.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace ingot::compiler {

using namespace llvm;

namespace {

constexpr unsigned kFloatPrecision = 24;

// Clears all but the highest bits, and sets the last of those if any other was set.
Value* roundToOdd(IRBuilder<>& builder, Value* magnitude) {
  Type* type = magnitude->getType();
  Value* one = ConstantInt::get(type, 1);
  Value* dropped = builder.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, ConstantInt::get(type, type->getIntegerBitWidth() - kFloatPrecision),
      builder.CreateBinaryIntrinsic(Intrinsic::ctlz, magnitude, builder.getFalse()));
  Value* low = builder.CreateSub(builder.CreateShl(one, dropped), one);
  Value* sticky = builder.CreateAdd(builder.CreateAnd(magnitude, low), low);
  return builder.CreateAnd(builder.CreateOr(magnitude, sticky), builder.CreateNot(low));
}

}  // namespace

void forbidReciprocals(Function& function) {
  for (Instruction& division : instructions(function)) {
    if (division.getOpcode() != Instruction::FDiv) continue;
    division.setHasAllowReciprocal(false);
    if (!division.getType()->getScalarType()->is16bitFPTy()) continue;
    division.setHasApproxFunc(false);
    division.setHasAllowReassoc(false);
  }
}

void allowConstantReciprocals(Function& function) {
  for (Instruction& division : instructions(function)) {
    if (division.getOpcode() == Instruction::FDiv && division.hasApproxFunc() &&
        division.hasAllowReassoc() && isa<Constant>(division.getOperand(1))) {
      division.setHasAllowReciprocal(true);
    }
  }
}

void roundIntegersToBFloatOnce(Function& function) {
  for (Instruction& conversion : make_early_inc_range(instructions(function))) {
    if (!isa<SIToFPInst, UIToFPInst>(conversion) || !conversion.getType()->isBFloatTy()) continue;
    Value* integer = conversion.getOperand(0);
    if (integer->getType()->getIntegerBitWidth() <= kFloatPrecision) continue;

    IRBuilder<> builder(&conversion);
    const bool isSigned = isa<SIToFPInst>(conversion);
    Value* magnitude =
        isSigned ? builder.CreateBinaryIntrinsic(Intrinsic::abs, integer, builder.getFalse())
                 : integer;
    Value* exact = builder.CreateUIToFP(roundToOdd(builder, magnitude), builder.getFloatTy());
    if (isSigned)
      exact = builder.CreateSelect(builder.CreateIsNeg(integer), builder.CreateFNeg(exact), exact);
    conversion.replaceAllUsesWith(builder.CreateFPTrunc(exact, conversion.getType()));
    conversion.eraseFromParent();
  }
}

}  // namespace ingot::compiler
