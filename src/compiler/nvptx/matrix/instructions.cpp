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

bool isMatrixInstruction(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && call->isInlineAsm() && call->isConvergent();
}

Registers loadFragments(IRBuilder<>& builder, Value* line, unsigned count, bool transposed) {
  const std::string text =
      fmt::format("ldmatrix.sync.aligned.m8n8.x{}{}.shared.b16 {}, [${}];", count,
                  transposed ? ".trans" : "", OperandLists().next(count), count);
  return emit(builder, text, Reads::Memory, builder.getInt32Ty(), count,
              {builder.CreatePtrToInt(line, builder.getInt32Ty())});
}

Use* addressOfFragments(Instruction& instruction) {
  auto* call = dyn_cast<CallInst>(&instruction);
  const auto* code = call != nullptr ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
  return code != nullptr && code->getAsmString().starts_with("ldmatrix.")
             ? &call->getArgOperandUse(0)
             : nullptr;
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

// The sums must not be touched until the wait, so it is all one statement.
Registers multiplyInWarpGroup(IRBuilder<>& builder, const WarpGroupProduct& product,
                              const Registers& sums) {
  const auto& [element, left, right, columns, steps, blockBytes] = product;
  const size_t count = sums.size();
  std::string text = "{\n\t.reg .b64 left, right;\n\twgmma.fence.sync.aligned;\n";
  for (const unsigned step : seq(steps)) {
    OperandLists lists;
    // A descriptor's lowest bits are its address, in units of 16 bytes.
    text += fmt::format("\tadd.s64 right, ${}, {};\n", count + 1, step * right.stepBytes / 16);
    for (const size_t block : seq(count / (columns / 2))) {
      text += fmt::format(
          "\tadd.s64 left, ${0}, {1};\n"
          "\twgmma.mma_async.sync.aligned.m64n{2}k16.f32.{3}.{3} {4}, left, right, 1, 1, 1, {5:d}, "
          "{6:d};\n",
          count, (block * blockBytes + step * left.stepBytes) / 16, columns,
          element->isHalfTy() ? "f16" : "bf16", lists.next(columns / 2), !left.isAlongDepth,
          !right.isAlongDepth);
    }
  }
  text += "\twgmma.commit_group.sync.aligned;\n\twgmma.wait_group.sync.aligned 0;\n\t}";

  Registers operands{left.descriptor, right.descriptor};
  operands.append(sums);
  auto* type = FunctionType::get(
      StructType::get(builder.getContext(), SmallVector<Type*>(count, builder.getFloatTy())),
      map_to_vector(operands, [](Value* operand) { return operand->getType(); }), false);
  const std::string constraints =
      fmt::format("{},l,l,{},~{{memory}}", fmt::join(SmallVector<const char*>(count, "=f"), ","),
                  fmt::join(to_vector(seq(count)), ","));
  CallInst* call = builder.CreateCall(InlineAsm::get(type, text, constraints, true), operands);
  call->setConvergent();
  return map_to_vector(seq<unsigned>(count),
                       [&](unsigned i) { return builder.CreateExtractValue(call, i); });
}

}  // namespace ingot::compiler::nvptx
