#include "compiler/nvptx/memory/address_terms.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

namespace ingot::compiler::nvptx {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// Past so many steps a value is one term, which keeps the cost linear.
constexpr unsigned kMostSteps = 48;
// Constants and scales stay below this, and so their products and sums cannot overflow.
constexpr unsigned kConstantBits = 24;

bool isSmall(int64_t number) { return isIntN(kConstantBits, number); }

// Whether widening the result is the same as widening the operands.
bool distributes(const Value* value, Widening widening) {
  if (const auto* bits = dyn_cast<PossiblyDisjointInst>(value)) return bits->isDisjoint();
  const auto* operation = dyn_cast<OverflowingBinaryOperator>(value);
  return operation != nullptr && (widening == Widening::None ||
                                  (widening == Widening::Signed ? operation->hasNoSignedWrap()
                                                                : operation->hasNoUnsignedWrap()));
}

std::optional<int64_t> smallConstant(const Value* value, Widening widening) {
  const auto* constant = dyn_cast<ConstantInt>(value);
  if (constant == nullptr || constant->getBitWidth() > 64) return std::nullopt;
  const int64_t number = widening == Widening::Unsigned
                             ? static_cast<int64_t>(constant->getZExtValue())
                             : constant->getSExtValue();
  return isSmall(number) ? std::optional(number) : std::nullopt;
}

class Splitter {
 public:
  AddressTerms terms;

  void add(Value* value, Widening widening, int64_t scale) {
    if (const auto constant = smallConstant(value, widening); constant && isSmall(scale)) {
      terms.offset += *constant * scale;
    } else if (++steps_ > kMostSteps || !isSmall(scale) || !addParts(value, widening, scale)) {
      terms.key.scales[{value, widening}] += scale;
    }
  }

 private:
  bool addParts(Value* value, Widening widening, int64_t scale) {
    Value* left = nullptr;
    Value* right = nullptr;
    if (match(value, m_ZExt(m_Value(left)))) {
      add(left, Widening::Unsigned, scale);
    } else if (widening != Widening::Unsigned && match(value, m_SExt(m_Value(left)))) {
      add(left, Widening::Signed, scale);
    } else if (!match(value, m_BinOp(m_Value(left), m_Value(right)))) {
      return false;
    } else if (distributes(value, widening)) {
      return addOperands(cast<Operator>(value)->getOpcode(), left, right, widening, scale);
    } else {
      const auto constant = smallConstant(right, Widening::Signed);
      if (!constant || !match(value, m_Add(m_Value(), m_Value()))) return false;
      terms.assumed.push_back({{left, widening}, *constant});
      terms.offset += *constant * scale;
      add(left, widening, scale);
    }
    return true;
  }

  bool addOperands(unsigned opcode, Value* left, Value* right, Widening widening, int64_t scale) {
    if (opcode != Instruction::Mul && opcode != Instruction::Shl) {
      add(left, widening, scale);
      add(right, widening, opcode == Instruction::Sub ? -scale : scale);
      return true;
    }
    const auto constant = smallConstant(right, widening);
    if (!constant || (opcode == Instruction::Shl && (*constant < 0 || *constant >= kConstantBits)))
      return false;
    add(left, widening, scale * (opcode == Instruction::Mul ? *constant : int64_t{1} << *constant));
    return true;
  }

  unsigned steps_ = 0;
};

}  // namespace

AddressTerms termsOf(Value* pointer, const DataLayout& layout) {
  Splitter splitter;
  const unsigned bits = layout.getIndexTypeSizeInBits(pointer->getType());
  for (unsigned steps = 0; steps < kMostSteps; ++steps) {
    auto* step = dyn_cast<GEPOperator>(pointer);
    SmallMapVector<Value*, APInt, 4> indices;
    APInt constant(bits, 0);
    if (step == nullptr || !step->collectOffset(layout, bits, indices, constant) ||
        !constant.isSignedIntN(2 * kConstantBits))
      break;
    splitter.terms.offset += constant.getSExtValue();
    for (const auto& [index, scale] : indices) {
      const bool isNarrow = index->getType()->getIntegerBitWidth() < bits;
      splitter.add(index, isNarrow ? Widening::Signed : Widening::None, scale.getSExtValue());
    }
    pointer = step->getPointerOperand();
  }
  splitter.terms.key.base = pointer;
  return std::move(splitter.terms);
}

}  // namespace ingot::compiler::nvptx
