#include "compiler/nvptx/memory/likely_alignment.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "abi/limits.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

// Enough for a size to stay round when it is divided by a block's.
constexpr unsigned kRound = 12;

bool isArgument(const LoadInst& load) {
  const Value* base = load.getPointerOperand()->stripInBoundsConstantOffsets();
  return load.getType()->isPointerTy() || load.hasMetadata(LLVMContext::MD_invariant_load) ||
         isa<Argument, LoadInst>(base);
}

}  // namespace

// Values start as round, and only fall, so a few rounds settle every loop.
LikelyAlignment::LikelyAlignment(Function& kernel) : layout_(kernel.getDataLayout()) {
  const ReversePostOrderTraversal<Function*> blocks(&kernel);
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (const BasicBlock* block : blocks) {
      for (const Instruction& instruction : *block) {
        if (instruction.getType()->isVoidTy() || instruction.getType()->isFPOrFPVectorTy())
          continue;
        const unsigned zeros = derive(instruction);
        if (zeros >= zerosOf(&instruction)) continue;
        zeros_[&instruction] = zeros;
        hasChanged = true;
      }
    }
  }
}

Align LikelyAlignment::of(const Value* pointer) const {
  return Align(abi::alignmentOf(uint64_t{1} << zerosOf(pointer)));
}

unsigned LikelyAlignment::zerosOf(const Value* value) const {
  if (const auto* constant = dyn_cast<ConstantInt>(value))
    return constant->isZero() ? kRound : std::min(constant->getValue().countr_zero(), kRound);
  return zeros_.lookup_or(value, kRound);
}

unsigned LikelyAlignment::derive(const Instruction& instruction) const {
  const auto operand = [&](unsigned index) { return zerosOf(instruction.getOperand(index)); };
  const auto leastOf = [&](auto&& values) {
    unsigned least = kRound;
    for (const Value* value : values) least = std::min(least, zerosOf(value));
    return least;
  };
  const auto* constant = instruction.getNumOperands() == 2
                             ? dyn_cast<ConstantInt>(instruction.getOperand(1))
                             : nullptr;
  const unsigned shift = constant != nullptr ? constant->getLimitedValue(kRound) : 0;
  switch (instruction.getOpcode()) {
    case Instruction::Load: return isArgument(cast<LoadInst>(instruction)) ? kRound : 0;
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Or:
    case Instruction::Xor:
    case Instruction::URem:
    case Instruction::SRem:
    case Instruction::PHI: return leastOf(instruction.operand_values());
    case Instruction::Select: return std::min(operand(1), operand(2));
    case Instruction::And: return std::max(operand(0), operand(1));
    case Instruction::Mul: return operand(0) + operand(1);
    case Instruction::Shl: return operand(0) + shift;
    case Instruction::LShr:
    case Instruction::AShr:
      return constant != nullptr ? operand(0) - std::min(operand(0), shift) : 0;
    case Instruction::UDiv:
    case Instruction::SDiv:
      return constant != nullptr ? operand(0) - std::min(operand(0), operand(1)) : 0;
    case Instruction::ZExt:
    case Instruction::SExt:
    case Instruction::Trunc:
    case Instruction::Freeze:
    case Instruction::AddrSpaceCast:
    case Instruction::ExtractElement: return operand(0);
    case Instruction::Call:
      return isa<MinMaxIntrinsic>(instruction) ? std::min(operand(0), operand(1)) : 0;
    case Instruction::GetElementPtr: {
      const unsigned bits = layout_.getIndexTypeSizeInBits(instruction.getType());
      SmallMapVector<Value*, APInt, 4> indices;
      APInt offset(bits, 0);
      if (!cast<GEPOperator>(instruction).collectOffset(layout_, bits, indices, offset)) return 0;
      unsigned least = std::min(operand(0), offset.countr_zero());
      for (const auto& [index, scale] : indices)
        least = std::min(least, zerosOf(index) + scale.countr_zero());
      return least;
    }
    default: return 0;
  }
}

}  // namespace ingot::compiler::nvptx
