#include "compiler/nvptx/matrix/loops/origins.hpp"

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

#include "abi/limits.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr unsigned kFloatBits = 32;
constexpr unsigned kElementBits = 16;

// The bits that are being followed.
struct Trail {
  Value* value;
  size_t thread;
  uint64_t firstBit = 0;
  Type* element = nullptr;  // They are a float's until this is found.

  unsigned width() const { return element != nullptr ? kElementBits : kFloatBits; }
};

// Moves the trail to an operand, or returns false.
bool stepBack(Trail& trail, ThreadNumbers& numbers) {
  Value* value = trail.value;
  Value* inner = nullptr;
  Value* choice = nullptr;
  Value* other = nullptr;
  uint64_t constant = 0;
  const unsigned scalarBits = value->getType()->getScalarSizeInBits();
  const bool isScalar = !value->getType()->isVectorTy();

  if (match(value, m_FPExt(m_Value(inner)))) {
    Type* narrow = inner->getType()->getScalarType();
    if (trail.element != nullptr || scalarBits != kFloatBits || trail.firstBit % kFloatBits != 0)
      return false;
    trail.element = narrow;
    trail.firstBit /= kFloatBits / kElementBits;
  } else if (match(value, m_ExtractElt(m_Value(inner), m_ConstantInt(constant))) ||
             (isScalar && match(value, m_LShr(m_Value(inner), m_ConstantInt(constant))))) {
    trail.firstBit += isa<ExtractElementInst>(value) ? constant * scalarBits : constant;
  } else if (match(value, m_Select(m_Value(choice), m_Value(inner), m_Value(other)))) {
    const PerThread* conditions = numbers.find(choice);
    if (conditions == nullptr) return false;
    if ((*conditions)[trail.thread] == 0) inner = other;
  } else if (match(value, m_Intrinsic<Intrinsic::nvvm_shfl_sync_idx_i32>(
                              m_AllOnes(), m_Value(inner), m_Value(choice),
                              m_SpecificInt(abi::kSimdWidth - 1)))) {
    const PerThread* lanes = numbers.find(choice);
    if (lanes == nullptr) return false;
    trail.thread =
        alignDown(trail.thread, abi::kSimdWidth) + (*lanes)[trail.thread] % abi::kSimdWidth;
  } else if (isa<BitCastInst, FreezeInst>(value) || (isScalar && isa<ZExtInst, TruncInst>(value))) {
    inner = cast<Instruction>(value)->getOperand(0);
  } else {
    return false;
  }
  trail.value = inner;
  return trail.firstBit + trail.width() <= inner->getType()->getPrimitiveSizeInBits();
}

}  // namespace

std::optional<Origin> findOrigin(Value* value, size_t thread, ThreadNumbers& numbers) {
  Trail trail{value, thread};
  while (!isa<LoadInst>(trail.value)) {
    if (!stepBack(trail, numbers)) return std::nullopt;
  }
  auto* load = cast<LoadInst>(trail.value);
  if (trail.element == nullptr || trail.firstBit % kElementBits != 0 || !load->isSimple() ||
      load->getPointerAddressSpace() != kDeviceSpace)
    return std::nullopt;
  return Origin{load, trail.thread, static_cast<unsigned>(trail.firstBit / 8), trail.element};
}

}  // namespace ingot::compiler::nvptx
