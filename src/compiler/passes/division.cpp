#include "compiler/passes/division.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace ingot::compiler {

using namespace llvm;

void makeDivisionTotal(Function& function) {
  for (Instruction& division : make_early_inc_range(instructions(function))) {
    if (!division.isIntDivRem()) continue;
    const bool isSigned =
        is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode());
    const auto* constant = dyn_cast<ConstantInt>(division.getOperand(1));
    if (constant != nullptr && !constant->isZero() && !(isSigned && constant->isMinusOne()))
      continue;

    IRBuilder<> builder(&division);
    Value* divisor = builder.CreateFreeze(division.getOperand(1));
    Value* traps = builder.CreateIsNull(divisor);
    Value* negates = nullptr;
    if (isSigned) {
      negates = builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(division.getType()));
      traps = builder.CreateOr(traps, negates);
    }
    division.setOperand(
        1, builder.CreateSelect(traps, ConstantInt::get(division.getType(), 1), divisor));
    if (division.getOpcode() != Instruction::SDiv) continue;

    builder.SetInsertPoint(division.getNextNode());
    Value* quotient =
        builder.CreateSelect(negates, builder.CreateNeg(division.getOperand(0)), &division);
    division.replaceUsesWithIf(quotient, [&](const Use& use) { return use.getUser() != quotient; });
  }
}

void definePoisonedNumbers(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    for (Use& operand : instruction.operands()) {
      Type* type = operand->getType();
      if (isa<PoisonValue>(operand) && (type->isIntegerTy() || type->isFloatingPointTy()))
        operand = Constant::getNullValue(type);
    }
  }
}

}  // namespace ingot::compiler
