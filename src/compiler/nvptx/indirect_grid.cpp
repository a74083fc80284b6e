#include "compiler/nvptx/indirect_grid.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "abi/ptx_entry.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/nvptx/entry.hpp"
#include "compiler/nvptx/warp.hpp"
#include "compiler/passes/group_memory.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

// Each barrier then also tells whether every thread is done. Returns whether there are any.
bool voteAtBarriers(Function& entry) {
  bool hasAny = false;
  for (Instruction& instruction : make_early_inc_range(instructions(entry))) {
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    const Intrinsic::ID id = call != nullptr ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
    if (id != Intrinsic::nvvm_barrier_cta_sync_all &&
        id != Intrinsic::nvvm_barrier_cta_sync_aligned_all)
      continue;
    IRBuilder<> builder(&instruction);
    builder.CreateIntrinsic(id == Intrinsic::nvvm_barrier_cta_sync_all
                                ? Intrinsic::nvvm_barrier_cta_red_and_all
                                : Intrinsic::nvvm_barrier_cta_red_and_aligned_all,
                            {builder.getInt32(0), builder.getFalse()});
    instruction.eraseFromParent();
    hasAny = true;
  }
  return hasAny;
}

Value* pointerParameter(IRBuilder<>& builder, size_t offset) {
  return loadParameter(builder, builder.getPtrTy(kDeviceSpace), offset);
}

// Fills in the grid's sizes, and gives its number of groups and whether it has too many threads.
std::pair<Value*, Value*> readGrid(IRBuilder<>& builder, const IndirectGrid::Triple& groupSize,
                                   IndirectGrid& grid) {
  Value* address = pointerParameter(builder, offsetof(abi::PtxParameters, indirectGroups));
  Value* overflows = builder.getFalse();
  Value* isEmpty = builder.getFalse();
  const auto times = [&](Value* left, Value* right) {
    Value* product = builder.CreateBinaryIntrinsic(Intrinsic::umul_with_overflow, left, right);
    overflows = builder.CreateOr(builder.CreateExtractValue(product, 1), overflows);
    return builder.CreateExtractValue(product, 0);
  };
  Value* groups = builder.getInt64(1);
  Value* threads = builder.getInt64(1);
  for (const unsigned axis : {0, 1, 2}) {
    grid.groups[axis] = builder.CreateLoad(
        builder.getInt32Ty(), builder.CreateConstGEP1_32(builder.getInt32Ty(), address, axis));
    grid.threads[axis] = times(grid.groups[axis], groupSize[axis]);
    isEmpty = builder.CreateOr(builder.CreateIsNull(grid.groups[axis]), isEmpty);
    groups = builder.CreateMul(groups, builder.CreateZExt(grid.groups[axis], builder.getInt64Ty()));
    threads = times(threads, builder.CreateZExt(grid.threads[axis], builder.getInt64Ty()));
  }
  return {groups, builder.CreateAnd(overflows, builder.CreateNot(isEmpty))};
}

// Has the launch's first thread write to the list's abi::GridReport if the condition holds.
void reportIf(IRBuilder<>& builder, Value* condition, function_ref<void(Value* report)> write) {
  Function* entry = builder.GetInsertBlock()->getParent();
  BasicBlock* writing = BasicBlock::Create(builder.getContext(), "", entry);
  BasicBlock* next = BasicBlock::Create(builder.getContext(), "", entry);
  Value* report = pointerParameter(builder, offsetof(abi::PtxParameters, gridReport));
  Value* place =
      builder.CreateOr(builder.CreateIntrinsic(kBlockIndex[0], {}), threadIndex(builder));
  builder.CreateCondBr(
      builder.CreateAnd({condition, builder.CreateIsNull(place), builder.CreateIsNotNull(report)}),
      writing, next);
  builder.SetInsertPoint(writing);
  write(report);
  builder.CreateBr(next);
  builder.SetInsertPoint(next);
}

void report(IRBuilder<>& builder, const IndirectGrid& grid, Value* count, Value* isTooLarge) {
  // Dispatches that overlap may both get here, so the record is one store.
  static_assert(offsetof(abi::GridReport, refused) == 0 &&
                offsetof(abi::GridReport, refusedGroups) == 4);
  reportIf(builder, isTooLarge, [&](Value* report) {
    Value* whole = builder.CreateVectorSplat(
        4, loadParameter(builder, builder.getInt32Ty(), offsetof(abi::PtxParameters, tag)));
    for (const auto [axis, groups] : enumerate(grid.groups))
      whole = builder.CreateInsertElement(whole, groups, axis + 1);
    builder.CreateAlignedStore(whole, report, Align(abi::kMaxAccessAlignment));
  });
  reportIf(
      builder, builder.CreateICmpUGT(count, builder.getInt64(abi::kFewGroups)), [&](Value* report) {
        builder.CreateStore(builder.getInt32(1),
                            builder.CreatePtrAdd(report, builder.getInt64(offsetof(
                                                             abi::GridReport, hasManyGroups))));
      });
}

}  // namespace

IndirectGrid loopOverGroups(Function& entry, const IndirectGrid::Triple& groupSize,
                            Value* liveLanes) {
  const auto newBlock = [&] { return BasicBlock::Create(entry.getContext(), "", &entry); };
  auto* prologueEnd = cast<BranchInst>(entry.getEntryBlock().getTerminator());
  BasicBlock* body = prologueEnd->getSuccessor(0);
  BasicBlock* exit = prologueEnd->getSuccessor(1);
  BasicBlock* done = newBlock();
  for (BasicBlock& block : entry) {
    if (&block == exit || !isa_and_nonnull<ReturnInst>(block.getTerminator())) continue;
    block.getTerminator()->eraseFromParent();
    BranchInst::Create(done, &block);
  }
  const bool groupsMeet = voteAtBarriers(entry) || staticGroupMemory(*entry.getParent()) != 0 ||
                          !callsTo(entry, Op::GroupMemory).empty();

  IndirectGrid grid{};
  BasicBlock* start = newBlock();
  BasicBlock* header = newBlock();
  BasicBlock* turn = newBlock();
  BasicBlock* latch = newBlock();
  prologueEnd->setSuccessor(0, start);
  IRBuilder<> builder(start);
  const auto widened = [&](Value* value) {
    return builder.CreateZExt(value, builder.getInt64Ty());
  };
  const auto [count, isTooLarge] = readGrid(builder, groupSize, grid);
  Value* first = widened(builder.CreateIntrinsic(kBlockIndex[0], {}));
  report(builder, grid, count, isTooLarge);
  start = builder.GetInsertBlock();
  builder.CreateCondBr(isTooLarge, exit, header);

  builder.SetInsertPoint(header);
  PHINode* index = builder.CreatePHI(builder.getInt64Ty(), 2);
  builder.CreateCondBr(builder.CreateICmpULT(index, count), turn, exit);
  builder.SetInsertPoint(turn);
  Value* rest = index;
  for (const unsigned axis : {0, 1}) {
    grid.group[axis] = builder.CreateTrunc(builder.CreateURem(rest, widened(grid.groups[axis])),
                                           builder.getInt32Ty());
    rest = builder.CreateUDiv(rest, widened(grid.groups[axis]));
  }
  grid.group[2] = builder.CreateTrunc(rest, builder.getInt32Ty());
  builder.CreateBr(body);

  builder.SetInsertPoint(done);
  Value* areAllDone = builder.getTrue();
  if (groupsMeet) {
    areAllDone = builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_red_and_all,
                                         {builder.getInt32(0), builder.getTrue()});
  }
  builder.CreateCondBr(areAllDone, latch, done);
  builder.SetInsertPoint(latch);
  builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {liveLanes});
  Value* blocks = widened(builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_nctaid_x, {}));
  index->addIncoming(first, start);
  index->addIncoming(builder.CreateAdd(index, blocks), latch);
  builder.CreateBr(header);
  return grid;
}

}  // namespace ingot::compiler::nvptx
