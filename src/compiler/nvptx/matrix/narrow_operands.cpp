#include "compiler/nvptx/matrix/narrow_operands.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/PatternMatch.h>

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

bool constantFits(const Value& constant, const Type& narrow) {
  const APFloat* number = nullptr;
  if (!PatternMatch::match(&constant, PatternMatch::m_APFloatAllowPoison(number)))
    return isa<UndefValue>(constant);
  bool losesInformation = false;
  APFloat(*number).convert(narrow.getFltSemantics(), APFloat::rmTowardZero, &losesInformation);
  return !losesInformation;
}

// Its result is made of its floating-point operands, but for their signs.
bool onlyMoves(const Value& value) {
  return isa<PHINode, SelectInst, FreezeInst, UnaryOperator, ExtractElementInst, InsertElementInst,
             ShuffleVectorInst>(value);
}

bool factorsFit(const CallInst& multiply, const Type& narrow) {
  SmallSetVector<const Value*, 16> values(multiply.arg_begin(), multiply.arg_begin() + 4);
  for (size_t next = 0; next < values.size(); ++next) {
    const Value& value = *values[next];
    if (const auto* widened = dyn_cast<FPExtInst>(&value)) {
      if (widened->getSrcTy()->getScalarType() != &narrow) return false;
    } else if (onlyMoves(value)) {
      for (const Value* operand : cast<User>(value).operand_values()) {
        if (operand->getType()->isFPOrFPVectorTy()) values.insert(operand);
      }
    } else if (!constantFits(value, narrow)) {
      return false;
    }
  }
  return true;
}

}  // namespace

Type* narrowFactorType(const CallInst& multiply) {
  LLVMContext& context = multiply.getContext();
  for (Type* narrow : {Type::getHalfTy(context), Type::getBFloatTy(context)}) {
    if (factorsFit(multiply, *narrow)) return narrow;
  }
  return nullptr;
}

}  // namespace ingot::compiler::nvptx
