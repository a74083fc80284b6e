#include "compiler/nvptx/matrix/loops/sum_nest.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/intrinsics.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr unsigned kFirstSum = 4;  // Among the operands of Op::MatrixMultiply.

// Kernels read a volatile variable of their own to keep a compiler from unrolling a loop.
bool canBeSkipped(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return load->isSimple() || isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand()));
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return !instruction.mayHaveSideEffects() || opOf(&instruction) == Op::MatrixMultiply ||
         (call != nullptr &&
          (call->isAssumeLikeIntrinsic() ||
           is_contained({Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                         Intrinsic::nvvm_bar_warp_sync, Intrinsic::nvvm_shfl_sync_idx_i32},
                        call->getIntrinsicID())));
}

// Whether each of its blocks runs in every iteration, and none has an effect.
bool isPlain(const Loop& loop, const Loop& inner) {
  return loop.isLoopSimplifyForm() && loop.getExitingBlock() == loop.getLoopLatch() &&
         loop.getExitBlock() != nullptr && all_of(loop.blocks(), [&](const BasicBlock* block) {
           return (block == loop.getLoopLatch() || inner.contains(block) ||
                   block->getSingleSuccessor() != nullptr) &&
                  all_of(*block, canBeSkipped);
         });
}

// The multiply whose results these are.
CallInst* makerOf(const std::array<Value*, 2>& sums) {
  Value* multiply = nullptr;
  const bool isPair = match(sums[0], m_ExtractValue<0>(m_Value(multiply))) &&
                      match(sums[1], m_ExtractValue<1>(m_Specific(multiply)));
  return isPair && opOf(multiply) == Op::MatrixMultiply ? cast<CallInst>(multiply) : nullptr;
}

std::array<Value*, 2> addendsOf(const CallInst& multiply) {
  return {multiply.getArgOperand(kFirstSum), multiply.getArgOperand(kFirstSum + 1)};
}

// If `sum` is a phi by which the loop carries `result` round, gives its first value.
Value* initialOf(Value* sum, const Value* result, const Loop& loop) {
  auto* phi = dyn_cast_or_null<PHINode>(sum);
  return phi != nullptr && phi->getParent() == loop.getHeader() &&
                 withinLoop(phi->getIncomingValueForBlock(loop.getLoopLatch())) == result
             ? phi->getIncomingValueForBlock(loop.getLoopPreheader())
             : nullptr;
}

// The chain that starts with this multiply, if there is one.
std::optional<SumChain> chainFrom(const CallInst& first, const Loop& outer, const Loop& inner) {
  SumChain chain{{}, addendsOf(first), {}};
  for (auto [sum, result] : zip(chain.initial, chain.result)) {
    auto* phi = dyn_cast<PHINode>(sum);
    if (phi == nullptr || phi->getParent() != inner.getHeader()) return std::nullopt;
    result = phi->getIncomingValueForBlock(inner.getHeader());
    sum = initialOf(sum, result, inner);
    if (&outer != &inner) sum = initialOf(sum, result, outer);
    if (sum == nullptr) return std::nullopt;
  }
  for (CallInst* multiply = makerOf(chain.result); multiply != nullptr && inner.contains(multiply);
       multiply = makerOf(addendsOf(*multiply))) {
    chain.multiplies.insert(chain.multiplies.begin(), multiply);
    if (multiply == &first) return chain;
  }
  return std::nullopt;
}

}  // namespace

Value* withinLoop(Value* value) {
  auto* phi = dyn_cast<PHINode>(value);
  return phi != nullptr && phi->getNumIncomingValues() == 1 ? withinLoop(phi->getIncomingValue(0))
                                                            : value;
}

std::optional<SumNest> asSumNest(Loop& outer, Loop& inner) {
  if (inner.getNumBlocks() != 1 || !isPlain(inner, inner) || !isPlain(outer, inner))
    return std::nullopt;
  SumNest nest{&outer, &inner, {}};
  for (const Instruction& instruction : *inner.getHeader()) {
    if (opOf(&instruction) != Op::MatrixMultiply) continue;
    if (auto chain = chainFrom(cast<CallInst>(instruction), outer, inner))
      nest.chains.push_back(std::move(*chain));
  }
  return nest.chains.empty() ? std::nullopt : std::optional(std::move(nest));
}

}  // namespace ingot::compiler::nvptx
