#include "compiler/nvptx/matrix/split_floats.hpp"

#include <llvm/IR/IntrinsicsNVPTX.h>

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

constexpr uint32_t kUpperHalf = 0xffff'0000;
constexpr uint32_t kBothUpperHalves = 0x7632;  // As prmt numbers the bytes of two words.

}  // namespace

// The first part is cut rather than rounded, which could overflow.
std::array<Value*, kPartsOfAFloat> splitFloats(IRBuilder<>& builder, Value* first, Value* second) {
  const auto bitsOf = [&](Value* value) {
    return builder.CreateBitCast(value, builder.getInt32Ty());
  };
  const auto cut = [&] {
    return builder.CreateIntrinsic(
        Intrinsic::nvvm_prmt, {bitsOf(first), bitsOf(second), builder.getInt32(kBothUpperHalves)});
  };
  const auto takeAway = [&](Value* ofFirst, Value* ofSecond) {
    first = builder.CreateFSub(first, builder.CreateBitCast(ofFirst, builder.getFloatTy()));
    second = builder.CreateFSub(second, builder.CreateBitCast(ofSecond, builder.getFloatTy()));
  };
  Value* large = cut();
  takeAway(builder.CreateAnd(bitsOf(first), kUpperHalf),
           builder.CreateAnd(bitsOf(second), kUpperHalf));
  Value* middle = bitsOf(builder.CreateIntrinsic(Intrinsic::nvvm_ff2bf16x2_rn, {second, first}));
  takeAway(builder.CreateShl(middle, 16), builder.CreateAnd(middle, kUpperHalf));
  return {large, middle, cut()};
}

// Tensor cores round towards zero, so the running sums stay out of them. The small parts of an
// infinity are NaNs, and max drops those, so that the large parts alone decide.
Registers multiplyParts(IRBuilder<>& builder, ArrayRef<Registers> left, ArrayRef<Registers> right,
                        const Registers& sums) {
  const Type& part = *builder.getBFloatTy();
  Registers terms(sums.size(), ConstantFP::getZero(builder.getFloatTy()));
  for (const auto& [i, j] : {std::pair(2, 0), {0, 2}, {1, 1}, {1, 0}, {0, 1}})
    terms = multiplyFragments(builder, part, left[i], right[j], terms);
  Value* lowest =
      ConstantFP::get(builder.getContext(), APFloat::getLargest(APFloat::IEEEsingle(), true));
  for (Value*& term : terms) term = builder.CreateMaxNum(term, lowest);
  terms = multiplyFragments(builder, part, left[0], right[0], terms);
  for (auto [term, sum] : zip(terms, sums)) term = builder.CreateFAdd(sum, term);
  return terms;
}

}  // namespace ingot::compiler::nvptx
