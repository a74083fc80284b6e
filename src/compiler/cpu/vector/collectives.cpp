#include "compiler/cpu/vector/collectives.hpp"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/ir/invariants.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

// Lane `l` of the result is lane `from(l)` of the two vectors joined.
Value* permute(LaneBuilder& builder, Value* first, Value* second,
               function_ref<unsigned(unsigned)> from) {
  return builder.CreateShuffleVector(
      first, second, map_to_vector(seq(kLanes), [&](unsigned lane) { return int(from(lane)); }));
}

Value* activeOnly(LaneBuilder& builder, Reduction reduction, Value* vector) {
  Value* identity = identityOf(reduction, vector->getType());
  return builder.CreateSelect(builder.toFlags(builder.mask()), vector, identity);
}

Value* scan(LaneBuilder& builder, Reduction reduction, Value* vector) {
  Value* identity = identityOf(reduction, vector->getType());
  const auto shiftUp = [&](Value* value, unsigned distance) {
    return permute(builder, value, identity, [&](unsigned lane) {
      return lane < distance ? kLanes + lane : lane - distance;
    });
  };
  Value* sums = shiftUp(activeOnly(builder, reduction, vector), 1);
  for (unsigned distance = 1; distance < kLanes; distance *= 2) {
    sums = combine(builder, reduction, shiftUp(sums, distance), sums);
  }
  return sums;
}

Value* shuffle(LaneBuilder& builder, CallInst& source) {
  Value* value = source.getArgOperand(0);
  Value* index = source.getArgOperand(1);
  if (builder.isUniform(value)) {
    return builder.isUniform(&source) ? builder.scalar(value) : builder.wide(value);
  }
  // A lane that is off may be read, and must give some value rather than poison.
  Value* vector = builder.CreateFreeze(builder.wide(value));
  if (builder.isUniform(index)) {
    Value* chosen =
        builder.CreateExtractElement(vector, builder.CreateAnd(builder.scalar(index), kLanes - 1));
    return builder.isUniform(&source) ? chosen : builder.CreateVectorSplat(kLanes, chosen);
  }
  const LanePattern* pattern = builder.pattern(index);
  if (pattern != nullptr && pattern->knownBits >= Log2_32(kLanes)) {
    return permute(builder, vector, vector,
                   [&](unsigned lane) { return pattern->known[lane] % kLanes; });
  }

  Value* table = builder.stackSlot(0);
  builder.CreateAlignedStore(vector, table, Align(4));
  Value* lanes = builder.CreateAnd(builder.CreateFreeze(builder.wide(index)), kLanes - 1);
  return builder.CreateMaskedGather(
      vector->getType(), builder.CreateGEP(builder.getInt32Ty(), table, lanes), Align(4));
}

// Each quarter of a vector holds a 4x4 block of its matrix: four rows of two lanes. So a column of
// `a` is a shuffle within one quarter, and a row of `b` is two lanes that a load can broadcast.
Value* multiplyMatrices(LaneBuilder& builder, CallInst& source) {
  constexpr unsigned kQuarter = kLanes / 4;
  const auto operand = [&](unsigned i) { return builder.wide(source.getArgOperand(i)); };
  const auto columnOfA = [&](unsigned half, unsigned k) {
    const unsigned first = (half * 2 + k / 4) * kQuarter + k / 2 % 2;
    return builder.CreateShuffleVector(
        operand(k % 2),
        map_to_vector(seq(kQuarter), [&](unsigned lane) { return int(first + lane / 2 * 2); }));
  };
  const auto rowOfB = [&](unsigned element, unsigned half, unsigned k) {
    // It is volatile, or LLVM would forward the store and shuffle across the halves of registers.
    Value* pair = builder.CreateLoad(
        builder.getDoubleTy(),
        builder.CreateConstGEP1_32(builder.getDoubleTy(), builder.stackSlot(element),
                                   (k / 4 * 2 + half) * 4 + k % 4),
        /*isVolatile=*/true);
    return builder.CreateBitCast(builder.CreateVectorSplat(kQuarter / 2, pair),
                                 FixedVectorType::get(builder.getFloatTy(), kQuarter));
  };

  std::array<std::array<Value*, 4>, 2> sums{};
  for (const auto [element, quarters] : enumerate(sums)) {
    builder.CreateAlignedStore(operand(2 + element), builder.stackSlot(element), Align(64));
    for (const auto [index, sum] : enumerate(quarters))
      sum = builder.CreateShuffleVector(operand(4 + element),
                                        createSequentialMask(index * kQuarter, kQuarter, 0));
  }
  for (unsigned k = 0; k < 8; ++k) {
    const std::array a{columnOfA(0, k), columnOfA(1, k)};
    for (const auto [element, quarters] : enumerate(sums)) {
      const std::array b{rowOfB(element, 0, k), rowOfB(element, 1, k)};
      for (const auto [index, sum] : enumerate(quarters))
        sum = builder.CreateIntrinsic(Intrinsic::fmuladd, sum->getType(),
                                      {a[index / 2], b[index % 2], sum});
    }
  }
  Value* result = PoisonValue::get(wideType(source.getType()));
  for (const auto [element, quarters] : enumerate(sums))
    result = builder.CreateInsertValue(result, concatenateVectors(builder, quarters), element);
  return result;
}

}  // namespace

Value* reduceLanes(LaneBuilder& builder, Reduction reduction, Value* vector) {
  vector = activeOnly(builder, reduction, vector);
  for (unsigned half = kLanes / 2; half > 0; half /= 2) {
    vector = combine(builder, reduction,
                     builder.CreateShuffleVector(vector, createSequentialMask(0, half, 0)),
                     builder.CreateShuffleVector(vector, createSequentialMask(half, half, 0)));
  }
  return builder.CreateExtractElement(vector, uint64_t{0});
}

Value* widenCollective(LaneBuilder& builder, CallInst& source) {
  const auto reduction = [&] { return static_cast<Reduction>(selectorOf(source)); };
  const auto operand = [&](unsigned i) { return builder.wide(source.getArgOperand(i)); };
  switch (*opOf(&source)) {
    case Op::Ballot: return builder.CreateAnd(builder.toMask(operand(0)), builder.mask());
    case Op::ReduceInt:
    case Op::ReduceFloat: return reduceLanes(builder, reduction(), operand(1));
    case Op::ScanInt:
    case Op::ScanFloat: return scan(builder, reduction(), operand(1));
    case Op::Shuffle: return shuffle(builder, source);
    case Op::MatrixMultiply: return multiplyMatrices(builder, source);
    default: failInvariant("only collective operations are left to widen");
  }
}

}  // namespace ingot::compiler
