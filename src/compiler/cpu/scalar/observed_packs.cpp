#include "compiler/cpu/scalar/observed_packs.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/validation.hpp"
#include "compiler/cpu/checker_calls.hpp"
#include "compiler/ir/loop_facts.hpp"

namespace ingot::compiler {

using namespace llvm;
using enum CheckedPointer::Operand;

namespace {

// The observer keeps each access to device memory until the vector's groups end.
constexpr uint64_t kMostAccesses = 256;

bool isObserved(Function& kernel) { return !callsTo(kernel, Op::Observe).empty(); }

SmallVector<CheckedPointer> observedDeviceChecks(Function& kernel) {
  SmallVector<CheckedPointer> checks;
  for (const CallInst* call : callsTo(kernel, Op::CheckedDevicePointer)) {
    const auto check = CheckedPointer::of(call);
    if (check && check->constant(kIsObserved) != 0) checks.push_back(*check);
  }
  return checks;
}

// Whether the check's one use comes next, and is a plain write to its bytes.
bool guardsWrite(CheckedPointer check) {
  const Instruction* next = check.call().getNextNode();
  return check.call().hasOneUse() && !next->isAtomic() && isa<StoreInst, MemIntrinsic>(next) &&
         next->getOperand(isa<StoreInst>(next) ? 1 : 0) == &check.call();
}

bool guardsNoPlainWrite(CheckedPointer check) {
  return isOnlyRead(check) || all_of(check.call().users(), [&](const User* user) {
           const auto* copy = dyn_cast<MemTransferInst>(user);
           return copy != nullptr ? copy->getRawDest() != &check.call()
                                  : cast<Instruction>(user)->isAtomic();
         });
}

// It gives more than kMostAccesses if that is not known.
uint64_t mostPasses(CheckedPointer check, LoopFacts& facts) {
  uint64_t passes = 1;
  for (const Loop* loop = facts.loops.getLoopFor(check.call().getParent());
       loop != nullptr && passes <= kMostAccesses; loop = loop->getParentLoop()) {
    const unsigned rounds = facts.evolution.getSmallConstantMaxTripCount(loop);
    passes *= rounds != 0 ? rounds : kMostAccesses + 1;
  }
  return passes;
}

void takeTurns(CheckedPointer check, const abi::Variant& variant) {
  CallInst& call = check.call();
  Instruction* write = call.getNextNode();
  IRBuilder<> builder(&call);
  Value* isOwn =
      isPastEarlierLanes(builder, builder.CreatePtrToInt(check[kPointer], builder.getInt64Ty()),
                         builder.getInt64(check.constant(kBytes)));
  Value* areApart = builder.CreateIsNull(
      emitOp(builder, Op::Ballot, builder.CreateFreeze(builder.CreateNot(isOwn))));
  Value* group = builder.CreateUDiv(emitOp(builder, Op::Lane),
                                    builder.getInt32(abi::volume(variant.groupSize.value())));
  const auto [body, turn] = SplitBlockAndInsertSimpleForLoop(
      builder.CreateSelect(areApart, builder.getInt32(1),
                           builder.getInt32(variant.groupsPerVector())),
      call.getIterator());
  builder.SetInsertPoint(body);
  Instruction* end = SplitBlockAndInsertIfThen(
      builder.CreateOr(areApart, builder.CreateICmpEQ(turn, group)), body->getIterator(), false);
  call.moveBefore(end->getIterator());
  write->moveBefore(end->getIterator());
}

}  // namespace

bool canObservePacks(Function& kernel) {
  if (!isObserved(kernel)) return true;
  if (any_of(instructions(kernel), [](const Instruction& instruction) {
        return isa<FenceInst>(instruction) || slotObservedBy(instruction);
      }))
    return false;
  LoopFacts facts(kernel);
  uint64_t accesses = 0;
  for (const CheckedPointer check : observedDeviceChecks(kernel)) {
    if (!guardsWrite(check) && !guardsNoPlainWrite(check)) return false;
    accesses += mostPasses(check, facts);
  }
  return accesses <= kMostAccesses;
}

void observePacks(Function& kernel, const abi::Variant& variant) {
  if (!variant.isPacked || !isObserved(kernel)) return;
  IRBuilder<> builder(&kernel.front(), kernel.front().getFirstNonPHIOrDbgOrAlloca());
  builder.CreateStore(builder.getInt8(1),
                      builder.CreatePtrAdd(loadObserver(builder),
                                           builder.getInt64(offsetof(abi::Observer, beginsPack))),
                      /*isVolatile=*/true);
  for (const CheckedPointer check : observedDeviceChecks(kernel)) {
    if (guardsWrite(check)) takeTurns(check, variant);
  }
}

}  // namespace ingot::compiler
