#include "compiler/cpu/arm64/masks.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <map>

#include "compiler/ir/lane_patterns.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

bool makesFlags(const Instruction& instruction) {
  return isa<BitCastInst>(instruction) &&
         instruction.getOperand(0)->getType()->isIntegerTy(kLanes) &&
         instruction.getType()->isIntOrIntVectorTy(1);
}

// Flags that are combined with other flags stay in bytes, as LLVM keeps those.
unsigned laneBitsFor(const Instruction& user) {
  const Type* type = user.getType()->getScalarType();
  return type->isPointerTy() ? kLanes : std::clamp(type->getScalarSizeInBits(), 8U, kLanes);
}

Value* spread(IRBuilderBase& builder, Value* mask, unsigned laneBits) {
  Type* laneType = builder.getIntNTy(laneBits);
  SmallVector<int, kLanes> parts;
  SmallVector<Constant*, kLanes> bits;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    parts.push_back(int(lane / laneBits));
    bits.push_back(ConstantInt::get(laneType, APInt::getOneBitSet(laneBits, lane % laneBits)));
  }
  constexpr unsigned kRegisterBits = 128;
  Value* copies = builder.CreateBitCast(builder.CreateVectorSplat(kRegisterBits / kLanes, mask),
                                        FixedVectorType::get(laneType, kRegisterBits / laneBits));
  return builder.CreateIsNotNull(
      builder.CreateAnd(builder.CreateShuffleVector(copies, parts), ConstantVector::get(bits)));
}

void replace(Instruction& flags) {
  std::map<std::pair<BasicBlock*, unsigned>, Value*> made;
  for (Use& use : make_early_inc_range(flags.uses())) {
    auto* user = cast<Instruction>(use.getUser());
    auto* phi = dyn_cast<PHINode>(user);
    BasicBlock* block = phi != nullptr ? phi->getIncomingBlock(use) : user->getParent();
    IRBuilder<> builder(
        block, block == flags.getParent() ? flags.getIterator() : block->getFirstInsertionPt());
    builder.SetCurrentDebugLocation(flags.getDebugLoc());
    Value*& value = made[{block, laneBitsFor(*user)}];
    if (value == nullptr) value = spread(builder, flags.getOperand(0), laneBitsFor(*user));
    use.set(value);
  }
  flags.eraseFromParent();
}

}  // namespace

void spreadMasks(Function& kernel) {
  for (Function& function : *kernel.getParent()) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (makesFlags(instruction)) replace(instruction);
    }
  }
}

}  // namespace ingot::compiler
