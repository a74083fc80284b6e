#include "compiler/nvptx/matrix/loops/thread_numbers.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/nvptx/entry.hpp"
#include "compiler/nvptx/lane_order.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;
using namespace llvm::PatternMatch;

ThreadNumbers::ThreadNumbers(const Function& entry) : threads_(mostThreadsOf(entry)) {}

const PerThread* ThreadNumbers::find(Value* value) {
  const auto [found, isNew] = known_.try_emplace(value);
  std::optional<PerThread>& numbers = found->second;
  if (isNew) numbers = compute(value);
  return numbers ? &*numbers : nullptr;
}

std::optional<PerThread> ThreadNumbers::compute(Value* value) {
  if (!value->getType()->isIntegerTy() || value->getType()->getIntegerBitWidth() > 64)
    return std::nullopt;
  if (const auto* constant = dyn_cast<ConstantInt>(value))
    return PerThread(constant->getSExtValue());
  if (match(value, m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_tid_x>()))
    return PerThread(threads_, [](size_t thread) { return thread; });
  if (opOf(value) == Op::SimdGroup)
    return PerThread(threads_, [](size_t thread) { return thread / abi::kSimdWidth; });
  if (opOf(value) == Op::Lane) {
    std::array<unsigned, abi::kSimdWidth> lanes{};
    for (const unsigned lane : seq(abi::kSimdWidth))
      lanes[hardwareLane(LaneOrder::TensorCore, lane)] = lane;
    return PerThread(threads_, [&](size_t thread) { return lanes[thread % abi::kSimdWidth]; });
  }
  if (!isa<BinaryOperator, CastInst, ICmpInst, SelectInst, FreezeInst, IntrinsicInst>(value))
    return std::nullopt;

  auto& instruction = cast<Instruction>(*value);
  const auto isKnown = [&](Value* operand) { return isa<Function>(operand) || find(operand); };
  if (!all_of(instruction.operand_values(), isKnown)) return std::nullopt;
  bool isDefined = true;
  PerThread numbers(threads_, [&](size_t thread) -> uint64_t {
    SmallVector<Constant*, 3> operands;
    for (Value* operand : instruction.operand_values()) {
      auto* constant = dyn_cast<Constant>(operand);
      operands.push_back(constant != nullptr ? constant
                                             : ConstantInt::get(operand->getType(),
                                                                (*find(operand))[thread], true));
    }
    const auto* result = dyn_cast_or_null<ConstantInt>(
        ConstantFoldInstOperands(&instruction, operands, instruction.getDataLayout()));
    isDefined &= result != nullptr;
    return isDefined ? result->getSExtValue() : 0;
  });
  return isDefined ? std::optional(std::move(numbers)) : std::nullopt;
}

}  // namespace ingot::compiler::nvptx
