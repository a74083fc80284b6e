#include "compiler/passes/validation/first_failure.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/validation.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace ingot::compiler {

using namespace llvm;

FirstFailure::FirstFailure(Function& kernel) : kernel_(kernel) {
  IRBuilder<> builder(&kernel.getEntryBlock().front());
  for (auto [variable, bits] : zip(variables_, std::array{32, 32, 64, 64})) {
    variable = builder.CreateAlloca(builder.getIntNTy(bits));
    builder.CreateStore(builder.getIntN(bits, 0), variable);
  }
}

void FirstFailure::note(IRBuilder<>& builder, uint32_t site, Value* target, Value* offset,
                        Value* bytes) {
  isUsed_ = true;
  Value* isFirst = builder.CreateIsNull(load(builder, kNumber));
  const std::array<Value*, 4> values{builder.getInt32(site + 1), target, offset, bytes};
  for (const Field field : {kNumber, kTarget, kOffset, kBytes})
    builder.CreateStore(builder.CreateSelect(isFirst, values[field], load(builder, field)),
                        variables_[field]);
}

void FirstFailure::reportAtExits() const {
  if (!isUsed_) return;
  for (Instruction* exit :
       filter_to_vector(make_pointer_range(instructions(kernel_)), IsaPred<ReturnInst>))
    reportBefore(exit);
}

void FirstFailure::reportBefore(Instruction* exit) const {
  using abi::BadAccess;
  IRBuilder<> builder(exit);
  const auto onlyIf = [&](Value* condition) {
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(condition, builder.GetInsertPoint(), false));
  };
  Value* number = load(builder, kNumber);
  onlyIf(builder.CreateIsNotNull(number));
  Value* start = builder.CreateMul(builder.CreateZExt(number, builder.getInt64Ty()),
                                   builder.getInt64(sizeof(BadAccess)));
  Value* record = builder.CreatePtrAdd(
      emitOp(builder, Op::Validation),
      builder.CreateAdd(start, builder.getInt64(sizeof(abi::Validation) - sizeof(BadAccess))));
  static_assert(offsetof(BadAccess, count) == 0);
  onlyIf(builder.CreateIsNull(builder.CreateAtomicRMW(
      AtomicRMWInst::Add, record, builder.getInt32(1), {}, AtomicOrdering::Monotonic)));
  const auto store = [&](size_t offset, Value* value) {
    builder.CreateStore(value, builder.CreatePtrAdd(record, builder.getInt64(offset)));
  };
  store(offsetof(BadAccess, target), load(builder, kTarget));
  store(offsetof(BadAccess, offset), load(builder, kOffset));
  store(offsetof(BadAccess, bytes), load(builder, kBytes));
  for (uint32_t axis = 0; axis < 3; ++axis) {
    const size_t step = axis * sizeof(uint32_t);
    store(offsetof(BadAccess, thread) + step,
          emitOp(builder, Op::ThreadInGroup, builder.getInt32(axis)));
    store(offsetof(BadAccess, group) + step,
          emitOp(builder, Op::GroupInGrid, builder.getInt32(axis)));
  }
}

}  // namespace ingot::compiler
