#include "compiler/nvptx/matrix/instructions.hpp"

#include <fmt/ranges.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InlineAsm.h>

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

enum class Reads { Registers, Memory };

// Inline assembly, as LLVM 22 has no intrinsic for movmatrix, and one for each shape of the others.
Registers emit(IRBuilder<>& builder, const std::string& text, Reads reads, Type* result,
               unsigned results, const Registers& operands) {
  const auto kindOf = [](const Type* type) { return type->isFloatTy() ? "f" : "r"; };
  SmallVector<std::string> constraints(results, fmt::format("={}", kindOf(result)));
  for (const Value* operand : operands) constraints.emplace_back(kindOf(operand->getType()));
  if (reads == Reads::Memory) constraints.emplace_back("~{memory}");

  Type* returned = results == 1
                       ? result
                       : StructType::get(builder.getContext(), SmallVector<Type*>(results, result));
  auto* type = FunctionType::get(
      returned, map_to_vector(operands, [](Value* operand) { return operand->getType(); }), false);
  CallInst* call =
      builder.CreateCall(InlineAsm::get(type, text, fmt::to_string(fmt::join(constraints, ",")),
                                        reads == Reads::Memory),
                         operands);
  call->setConvergent();
  call->setDoesNotThrow();
  if (reads == Reads::Registers) call->setDoesNotAccessMemory();
  if (results == 1) return {call};
  return map_to_vector(seq(results),
                       [&](unsigned i) { return builder.CreateExtractValue(call, i); });
}

// Gives the operands their numbers, a braced list at a time.
class OperandLists {
 public:
  std::string next(size_t count) {
    next_ += count;
    return fmt::format("{{${}}}", fmt::join(to_vector(seq(next_ - count, next_)), ", $"));
  }

 private:
  size_t next_ = 0;
};

}  // namespace

Registers loadFragments(IRBuilder<>& builder, Value* line, unsigned count, bool transposed) {
  const std::string text =
      fmt::format("ldmatrix.sync.aligned.m8n8.x{}{}.shared.b16 {}, [${}];", count,
                  transposed ? ".trans" : "", OperandLists().next(count), count);
  return emit(builder, text, Reads::Memory, builder.getInt32Ty(), count,
              {builder.CreatePtrToInt(line, builder.getInt32Ty())});
}

Value* transposeFragment(IRBuilder<>& builder, Value* fragment) {
  return emit(builder, "movmatrix.sync.aligned.m8n8.trans.b16 $0, $1;", Reads::Registers,
              builder.getInt32Ty(), 1, {fragment})[0];
}

Registers multiplyFragments(IRBuilder<>& builder, const Type& element, const Registers& left,
                            const Registers& right, const Registers& sums) {
  OperandLists lists;
  const std::array operands{lists.next(sums.size()), lists.next(left.size()),
                            lists.next(right.size()), lists.next(sums.size())};
  const std::string text =
      fmt::format("mma.sync.aligned.m16n8k{0}.row.col.f32.{1}.{1}.f32 {2};", 8 * right.size(),
                  element.isHalfTy() ? "f16" : "bf16", fmt::join(operands, ", "));
  return emit(builder, text, Reads::Registers, builder.getFloatTy(), sums.size(),
              to_vector(concat<Value* const>(left, right, sums)));
}

}  // namespace ingot::compiler::nvptx
