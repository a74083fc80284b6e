#include "compiler/cpu/vector/lane_builder.hpp"

#include "compiler/cpu/vector/joins.hpp"

#include <llvm/IR/MDBuilder.h>

#include "compiler/cpu/vector/arithmetic.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/invariants.hpp"

namespace ingot::compiler {

using namespace llvm;

Type* wideType(Type* type) {
  if (type->isArrayTy()) {
    return ArrayType::get(wideType(type->getArrayElementType()), type->getArrayNumElements());
  }
  if (!type->isStructTy()) return FixedVectorType::get(type, kLanes);
  return StructType::get(type->getContext(), map_to_vector(type->subtypes(), wideType));
}

namespace {

Value* buildAggregate(IRBuilderBase& builder, Type* type, function_ref<Value*(unsigned)> field) {
  const uint64_t count =
      type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
  Value* result = PoisonValue::get(type);
  for (unsigned i = 0; i < count; ++i) result = builder.CreateInsertValue(result, field(i), i);
  return result;
}

Value* defined(Value* widened) {
  checkInvariant(widened != nullptr, "a value is vectorised before its uses");
  return widened;
}

}  // namespace

LaneBuilder::LaneBuilder(Function& target, const Uniformity& uniformity,
                         const LanePatterns& patterns)
    : IRBuilder<>(&target.getEntryBlock()),
      target_(target),
      uniformity_(uniformity),
      patterns_(patterns) {}

Value* LaneBuilder::scalar(Value* source) const {
  if (const auto* argument = dyn_cast<Argument>(source))
    return target_.getArg(argument->getArgNo());
  return isa<Instruction>(source) ? defined(values_.lookup(source)) : source;
}

Value* LaneBuilder::splat(Value* value) {
  if (!value->getType()->isAggregateType()) return CreateVectorSplat(kLanes, value);
  return buildAggregate(*this, wideType(value->getType()),
                        [&](unsigned i) { return splat(CreateExtractValue(value, i)); });
}

Value* LaneBuilder::wide(Value* source) {
  const LanePattern* known = pattern(source);
  if (known == nullptr && !isUniform(source)) return defined(values_.lookup(source));

  if (materializedIn_ != GetInsertBlock()) materialized_.clear();
  materializedIn_ = GetInsertBlock();
  if (Value* value = materialized_.lookup(source)) return value;
  Value* value =
      known != nullptr ? materialize(*cast<Instruction>(source), *known) : splat(scalar(source));
  return materialized_[source] = value;
}

Value* LaneBuilder::materialize(Instruction& source, const LanePattern& pattern) {
  Type* type = source.getType();
  const auto constants = [&](const auto& values, Type* element) {
    return ConstantVector::get(map_to_vector(values, [&](auto value) {
      return ConstantInt::get(element, APInt(64, value).zextOrTrunc(element->getIntegerBitWidth()));
    }));
  };
  if (type->isIntegerTy(pattern.knownBits)) return constants(pattern.known, type);
  if (pattern.isConditional || pattern.leaders().size() > 1) return widenArithmetic(*this, source);

  ValueMap cache;
  Value* first = atLane(&source, getInt32(0), cache);
  if (type->isPointerTy()) return CreatePtrAdd(first, constants(pattern.offset, getInt64Ty()));
  return CreateAdd(splat(first), constants(pattern.offset, type));
}

Value* LaneBuilder::atLane(Value* source, Value* lane, ValueMap& cache) {
  if (isUniform(source)) return scalar(source);
  if (opOf(source) == Op::Lane) return lane;
  const LanePattern& known = *pattern(source);
  const auto* fixedLane = dyn_cast<ConstantInt>(lane);
  if (fixedLane != nullptr && source->getType()->isIntegerTy(known.knownBits)) {
    return ConstantInt::get(source->getType(), known.known[fixedLane->getZExtValue()]);
  }
  if (Value* value = cache.lookup(source)) return value;
  Value* value = insertCopy(*cast<Instruction>(source),
                            [&](Value* operand) { return atLane(operand, lane, cache); });
  return cache[source] = value;
}

Instruction* LaneBuilder::insertCopy(const Instruction& source,
                                     function_ref<Value*(Value*)> operand) {
  Instruction* copy = source.clone();
  for (Use& use : copy->operands()) use.set(operand(use));
  copy->dropUnknownNonDebugMetadata({LLVMContext::MD_invariant_load});
  copy->setDebugLoc({});
  if (!isUniform(&source)) {
    copy->dropPoisonGeneratingAnnotations();
    copy->dropUBImplyingAttrsAndMetadata();
  }
  return Insert(copy);
}

Value* LaneBuilder::toFlags(Value* mask) { return CreateBitCast(mask, wideType(getInt1Ty())); }

// Poison in a lane that is off would spread to the whole mask.
Value* LaneBuilder::toMask(Value* flags) {
  return CreateBitCast(CreateFreeze(flags), getInt32Ty());
}

Value* LaneBuilder::blend(Value* flags, Value* chosen, Value* otherwise) {
  if (!chosen->getType()->isAggregateType()) return CreateSelect(flags, chosen, otherwise);
  return buildAggregate(*this, chosen->getType(), [&](unsigned i) {
    return blend(flags, CreateExtractValue(chosen, i), CreateExtractValue(otherwise, i));
  });
}

LaneBuilder::Values LaneBuilder::choose(Value* condition, function_ref<Values()> likely,
                                        function_ref<Values()> otherwise) {
  if (const auto* constant = dyn_cast<ConstantInt>(condition)) {
    return constant->isOne() ? likely() : otherwise();
  }
  BasicBlock* first = newBlock("likely");
  BasicBlock* second = newBlock("otherwise");
  BasicBlock* join = newBlock("join");
  CreateCondBr(condition, first, second, MDBuilder(getContext()).createLikelyBranchWeights());
  const auto build = [&](BasicBlock*& block, function_ref<Values()> side) {
    SetInsertPoint(block);
    Values values = side();
    block = GetInsertBlock();
    CreateBr(join);
    return values;
  };
  const Values firstValues = build(first, likely);
  const Values secondValues = build(second, otherwise);

  return joinValues(*this, join, {first, firstValues}, {second, secondValues});
}

void LaneBuilder::unless(Value* likelyCondition, function_ref<void()> body) {
  choose(
      likelyCondition, [] { return Values(); },
      [&] {
        body();
        return Values();
      });
}

Value* LaneBuilder::stackSlot(unsigned index) {
  constexpr unsigned kWidestLane = 16;
  while (stackSlots_.size() <= index) {
    IRBuilder<> entry(&target_.getEntryBlock(), target_.getEntryBlock().begin());
    AllocaInst* slot = entry.CreateAlloca(ArrayType::get(getInt8Ty(), kLanes * kWidestLane));
    slot->setAlignment(Align(64));
    stackSlots_.push_back(slot);
  }
  return stackSlots_[index];
}

BasicBlock* LaneBuilder::newBlock(const Twine& name) {
  return BasicBlock::Create(getContext(), name, &target_);
}

}  // namespace ingot::compiler
