#include "compiler/cpu/vector/joins.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/invariants.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

struct Field {
  Value* word;
  uint64_t shift;
};

std::optional<Field> asField(Value* value) {
  using namespace PatternMatch;
  Value* word = nullptr;
  const APInt* shift = nullptr;
  if (!value->getType()->isVectorTy() ||
      !match(value, m_Trunc(m_LShr(m_Value(word), m_APInt(shift)))))
    return std::nullopt;
  return Field{word, shift->getZExtValue()};
}

}  // namespace

SmallVector<Value*> joinValues(IRBuilderBase& builder, BasicBlock* join, const Arrival& likely,
                               const Arrival& unlikely) {
  checkInvariant(equal(likely.values, unlikely.values,
                       [](Value* one, Value* other) { return one->getType() == other->getType(); }),
                 "both sides of a choice give values of the same types");
  const auto merge = [&](Value* one, Value* other) {
    PHINode* phi = PHINode::Create(one->getType(), 2);
    phi->insertInto(join, join->getFirstNonPHIIt());
    phi->addIncoming(one, likely.from);
    phi->addIncoming(other, unlikely.from);
    return phi;
  };

  MapVector<Value*, Value*> words;
  builder.SetInsertPoint(unlikely.from->getTerminator());
  for (const auto [one, other] : zip_equal(likely.values, unlikely.values)) {
    const auto field = asField(one);
    if (!field) continue;
    // One poison field must not spoil the others in its word.
    Value* bits = builder.CreateShl(
        builder.CreateZExt(builder.CreateFreeze(other), field->word->getType()), field->shift);
    Value*& word = words[field->word];
    word = word != nullptr ? builder.CreateOr(word, bits) : bits;
  }
  for (auto& [one, other] : words) other = merge(one, other);

  builder.SetInsertPoint(join);
  return map_to_vector(zip_equal(likely.values, unlikely.values), [&](const auto& pair) -> Value* {
    const auto [one, other] = pair;
    const auto field = asField(one);
    if (!field) return merge(one, other);
    return builder.CreateTrunc(builder.CreateLShr(words[field->word], field->shift),
                               one->getType());
  });
}

}  // namespace ingot::compiler
