#include "compiler/cpu/arm64/masked_memory.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/lane_patterns.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

constexpr uint64_t kSmallestPage = 4096;
constexpr unsigned kWidestLaneBytes = 8;
constexpr Align kSlotAlignment = Align::Constant<16>();

// The type that a masked load or store of at most a SIMD-group's lanes moves, or else null.
FixedVectorType* maskedTypeOf(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (call == nullptr) return nullptr;
  const Intrinsic::ID id = call->getIntrinsicID();
  if (id != Intrinsic::masked_load && id != Intrinsic::masked_store) return nullptr;
  auto* type = cast<FixedVectorType>(id == Intrinsic::masked_load ? call->getType()
                                                                  : call->getOperand(0)->getType());
  const uint64_t bits = call->getDataLayout().getTypeSizeInBits(type->getElementType());
  const bool fits =
      type->getNumElements() <= kLanes && bits % 8 == 0 && bits / 8 <= kWidestLaneBytes;
  return fits ? type : nullptr;
}

class Expander : private IRBuilder<> {
 public:
  Expander(Instruction& access, Value* slot)
      : IRBuilder<>(&access), access_(access), type_(maskedTypeOf(access)), slot_(slot) {}

  void expand() {
    if (access_.getType()->isVoidTy()) {
      CreateAlignedStore(access_.getOperand(0), slot_, kSlotAlignment);
      copyLanes(maskOf(access_.getOperand(2)), slot_, access_.getOperand(1));
    } else {
      access_.replaceAllUsesWith(
          load(access_.getOperand(0), access_.getOperand(1), access_.getOperand(2)));
    }
    access_.eraseFromParent();
  }

 private:
  Value* maskOf(Value* flags) {
    const auto* fromMask = dyn_cast<BitCastInst>(flags);
    Value* bits = fromMask != nullptr ? fromMask->getOperand(0) : flags;
    return CreateZExt(CreateBitCast(bits, getIntNTy(type_->getNumElements())), getInt32Ty());
  }

  Value* load(Value* address, Value* flags, Value* otherwise) {
    Value* mask = maskOf(flags);
    Value* inPage = CreateAnd(CreatePtrToInt(address, getInt64Ty()), kSmallestPage - 1);
    const uint64_t bytes = access_.getDataLayout().getTypeStoreSize(type_);
    // The address means nothing when no lane is on.
    Value* isSafe = CreateLogicalAnd(CreateIsNotNull(mask),
                                     CreateICmpULE(inPage, getInt64(kSmallestPage - bytes)));
    Value* standIn = CreateAddrSpaceCast(slot_, address->getType());
    BasicBlock* before = GetInsertBlock();
    Instruction* slowEnd =
        SplitBlockAndInsertIfThen(CreateNot(isSafe), &access_, /*Unreachable=*/false,
                                  MDBuilder(getContext()).createUnlikelyBranchWeights());
    SetInsertPoint(slowEnd);
    copyLanes(mask, address, slot_);

    SetInsertPoint(&access_);
    PHINode* source = CreatePHI(address->getType(), 2);
    source->addIncoming(address, before);
    source->addIncoming(standIn, slowEnd->getParent());
    return CreateSelect(flags, CreateAlignedLoad(type_, source, Align(1)), otherwise);
  }

  void copyLanes(Value* mask, Value* from, Value* to) {
    Value* pairs = CreateAnd(mask, CreateLShr(mask, 1));
    Value* fours = CreateAnd(CreateAnd(pairs, CreateLShr(pairs, 2)), 0x1111'1111);
    copyAtEachBit(fours, FixedVectorType::get(type_->getElementType(), 4), from, to);
    copyAtEachBit(CreateXor(mask, CreateMul(fours, getInt32(0xf))), type_->getElementType(), from,
                  to);
  }

  void copyAtEachBit(Value* bits, Type* piece, Value* from, Value* to) {
    Instruction* next = &*GetInsertPoint();
    BasicBlock* before = GetInsertBlock();
    Instruction* end =
        SplitBlockAndInsertIfThen(CreateIsNotNull(bits), next, /*Unreachable=*/false);
    BasicBlock* body = end->getParent();
    SetInsertPoint(end);
    PHINode* left = CreatePHI(getInt32Ty(), 2);
    Value* lane = CreateZExt(CreateBinaryIntrinsic(Intrinsic::cttz, left, getTrue()), getInt64Ty());
    Type* element = type_->getElementType();
    CreateAlignedStore(CreateAlignedLoad(piece, CreateGEP(element, from, lane), Align(1)),
                       CreateGEP(element, to, lane), Align(1));
    Value* rest = CreateAnd(left, CreateSub(left, getInt32(1)));
    left->addIncoming(bits, before);
    left->addIncoming(rest, body);
    CreateCondBr(CreateIsNotNull(rest), body, next->getParent());
    end->eraseFromParent();
    SetInsertPoint(next);
  }

  Instruction& access_;
  FixedVectorType* type_;
  Value* slot_;
};

}  // namespace

void expandMaskedMemory(Function& kernel) {
  for (Function& function : *kernel.getParent()) {
    SmallVector<Instruction*> accesses;
    for (Instruction& instruction : instructions(function)) {
      if (maskedTypeOf(instruction) != nullptr) accesses.push_back(&instruction);
    }
    if (accesses.empty()) continue;
    IRBuilder<> entry(&function.getEntryBlock(), function.getEntryBlock().begin());
    AllocaInst* slot =
        entry.CreateAlloca(ArrayType::get(entry.getInt8Ty(), uint64_t{kLanes} * kWidestLaneBytes));
    slot->setAlignment(kSlotAlignment);
    for (Instruction* access : accesses) Expander(*access, slot).expand();
  }
}

}  // namespace ingot::compiler
