#include "compiler/nvptx/memory/banks/first_warp.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/intrinsics.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

bool isNumber(const Value* value) {
  const Type* type = value->getType();
  return type->isPointerTy() ? type->getPointerAddressSpace() == kGroupSpace
                             : type->isIntegerTy() && type->getIntegerBitWidth() <= 64;
}

}  // namespace

FirstWarp::FirstWarp(Function& entry) : layout_(entry.getDataLayout()) {
  for (BasicBlock* block : ReversePostOrderTraversal(&entry)) {
    for (Instruction& instruction : *block) {
      if (!isNumber(&instruction)) continue;
      Numbers numbers{};
      for (const unsigned lane : seq(abi::kSimdWidth)) numbers[lane] = compute(instruction, lane);
      numbers_[&instruction] = numbers;
    }
    passed_.insert(block);
  }
}

LaneAddresses FirstWarp::addressesOf(Value* value) const {
  LaneAddresses addresses{};
  for (const unsigned lane : seq(abi::kSimdWidth)) addresses[lane] = numberOf(value, lane);
  return addresses;
}

uint64_t FirstWarp::numberOf(Value* value, unsigned lane) const {
  if (const auto found = numbers_.find(value); found != numbers_.end()) return found->second[lane];
  if (const auto* constant = dyn_cast<ConstantInt>(value)) return constant->getLimitedValue();
  auto* expression = dyn_cast<ConstantExpr>(value);
  return expression != nullptr && isNumber(value) ? compute(*expression, lane) : 0;
}

uint64_t FirstWarp::compute(User& user, unsigned lane) const {
  if (match(&user, m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_tid_x>())) return lane;
  if (const auto* phi = dyn_cast<PHINode>(&user)) {
    const auto* from =
        find_if(phi->blocks(), [&](BasicBlock* block) { return passed_.contains(block); });
    return numberOf(phi->getIncomingValueForBlock(*from), lane);
  }
  if (isa<SelectInst>(user))
    return numberOf(user.getOperand(numberOf(user.getOperand(0), lane) != 0 ? 1 : 2), lane);
  if (isa<PtrToIntOperator, IntToPtrInst, FreezeInst>(user))
    return numberOf(user.getOperand(0), lane);
  if (const auto* element = dyn_cast<GEPOperator>(&user)) {
    APInt offset(layout_.getIndexSizeInBits(kGroupSpace), 0);
    element->accumulateConstantOffset(layout_, offset, [&](Value& index, APInt& number) {
      number = asConstant(&index, lane)->getValue();
      return true;
    });
    return numberOf(user.getOperand(0), lane) + offset.getZExtValue();
  }
  if (!isa<BinaryOperator, CastInst, ICmpInst, MinMaxIntrinsic>(user)) return 0;
  SmallVector<Constant*, 3> operands;
  for (Value* operand : user.operand_values()) {
    if (!isa<Function>(operand) && (!isNumber(operand) || operand->getType()->isPointerTy()))
      return 0;
    operands.push_back(isa<Function>(operand) ? cast<Constant>(operand)
                                              : asConstant(operand, lane));
  }
  const auto* result = dyn_cast_or_null<ConstantInt>(
      ConstantFoldInstOperands(&cast<Instruction>(user), operands, layout_));
  return result != nullptr ? result->getZExtValue() : 0;
}

ConstantInt* FirstWarp::asConstant(Value* integer, unsigned lane) const {
  return ConstantInt::get(
      integer->getContext(),
      APInt(64, numberOf(integer, lane)).zextOrTrunc(integer->getType()->getIntegerBitWidth()));
}

}  // namespace ingot::compiler::nvptx
