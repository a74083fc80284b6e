#include "compiler/cpu/checker_calls.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

#include "abi/validation.hpp"
#include "compiler/cpu/inputs.hpp"

namespace ingot::compiler {

using namespace llvm;
using enum CheckedPointer::Operand;

namespace {

// Calls the function whose address is at this offset in `self`.
Value* callMethod(IRBuilderBase& builder, Value* self, size_t method, Type* result,
                  ArrayRef<Value*> rest) {
  SmallVector<Value*> arguments{self, input(builder, kRun), input(builder, kGroupX)};
  append_range(arguments, rest);
  const auto types = map_to_vector(arguments, [](const Value* value) { return value->getType(); });
  return builder.CreateCall(FunctionType::get(result, types, false),
                            loadField(builder, builder.getPtrTy(), self, method), arguments);
}

Value* loadChecker(IRBuilderBase& builder) {
  Value* validation = loadField(builder, builder.getPtrTy(), input(builder, kLaunch),
                                offsetof(abi::Launch, validation));
  return loadField(builder, builder.getPtrTy(), validation, offsetof(abi::Validation, checker));
}

bool onlyLoads(const User* user) {
  return isa<GetElementPtrInst>(user) ? all_of(user->users(), onlyLoads) : isa<LoadInst>(user);
}

}  // namespace

Value* loadObserver(IRBuilderBase& builder) {
  return loadField(builder, builder.getPtrTy(), input(builder, kRun),
                   offsetof(abi::GroupRun, observer));
}

uint32_t slotOf(CheckedPointer check) {
  const auto* target = dyn_cast<ConstantInt>(check[CheckedPointer::kTarget]);
  return target != nullptr ? target->getLimitedValue(abi::kBufferSlots) : abi::kBufferSlots;
}

bool isOnlyRead(CheckedPointer check) { return all_of(check.call().users(), onlyLoads); }

bool mayOrderAccesses(const BasicBlock* block) {
  return any_of(*block, [](const Instruction& instruction) {
    const auto op = opOf(&instruction);
    return instruction.isAtomic() || instruction.isVolatile() || op == Op::Barrier ||
           op == Op::SimdBarrier || op == Op::Yield || op == Op::TileProduct;
  });
}

std::optional<uint32_t> slotObservedBy(const Instruction& instruction) {
  if (opOf(&instruction) != Op::Observe) return std::nullopt;
  const auto* slot = dyn_cast<ConstantInt>(instruction.getOperand(4));
  return slot != nullptr ? std::optional<uint32_t>(slot->getZExtValue()) : std::nullopt;
}

Value* isIgnored(IRBuilderBase& builder, uint32_t slot) {
  if (slot == abi::kBufferSlots) return builder.getFalse();
  Value* slots = builder.CreateLoad(
      builder.getInt32Ty(),
      builder.CreatePtrAdd(loadObserver(builder),
                           builder.getInt64(offsetof(abi::Observer, ignoredSlots))));
  return builder.CreateIsNotNull(builder.CreateAnd(slots, 1U << slot));
}

// The lower halves of the addresses stand for the whole, since bytes differ if those do.
Value* isPastEarlierLanes(IRBuilderBase& builder, Value* address, Value* bytes) {
  Type* word = builder.getInt32Ty();
  Value* begin = builder.CreateTrunc(address, word);
  Value* end = builder.CreateAdd(begin, builder.CreateTrunc(bytes, word));
  Value* taken =
      emitOp(builder, Op::ScanInt, {builder.getInt32(uint32_t(Reduction::UnsignedMax)), end});
  return builder.CreateAnd({builder.CreateICmpULE(taken, begin), builder.CreateICmpULT(begin, end),
                            builder.CreateIsNull(builder.CreateLShr(bytes, 32))});
}

void callObserver(IRBuilderBase& builder, ArrayRef<Value*> rest) {
  callMethod(builder, loadObserver(builder), offsetof(abi::Observer, observe), builder.getVoidTy(),
             rest);
}

Value* testBounds(IRBuilderBase& builder, CheckedPointer check, Value* pointer, int64_t offset,
                  int64_t bytes, OperandMap valueOf) {
  Value* limit = valueOf(check[kLimit]);
  const auto number = [&](int64_t value) {
    return ConstantInt::getSigned(limit->getType(), value);
  };
  Value* first =
      builder.CreateAdd(builder.CreatePtrToInt(pointer, limit->getType()), number(offset));
  Value* place = builder.CreateSub(first, valueOf(check[kStart]));
  Value* excess = builder.CreateAnd(first, check.constant(kAlignment) - 1);
  return builder.CreateAnd({builder.CreateICmpULE(number(bytes), limit),
                            builder.CreateICmpULE(place, builder.CreateSub(limit, number(bytes))),
                            builder.CreateIsNull(excess)});
}

Value* vet(IRBuilderBase& builder, CheckedPointer check, Value* pointer, Value* lane,
           OperandMap valueOf) {
  Value* first = builder.CreateMul(input(builder, kSimdGroup), builder.getInt32(abi::kSimdWidth));
  return callMethod(builder, loadChecker(builder), offsetof(abi::Checker, vet), pointer->getType(),
                    {builder.CreateAdd(first, lane), check[kSite], valueOf(check[kTarget]), pointer,
                     valueOf(check[kStart]), valueOf(check[kLimit])});
}

}  // namespace ingot::compiler
