#include "compiler/cpu/scalar/deferred_sums.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/host_entry.hpp"
#include "compiler/cpu/inputs.hpp"
#include "compiler/cpu/scalar/private_memory.hpp"
#include "compiler/ir/checked_pointer.hpp"
#include "compiler/passes/usage.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

bool isPlainSum(const Instruction& instruction) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  if (update == nullptr || !update->use_empty() ||
      update->getOrdering() != AtomicOrdering::Monotonic ||
      update->getType()->getPrimitiveSizeInBits() != 32) {
    return false;
  }
  switch (update->getOperation()) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub: return true;
    case AtomicRMWInst::FAdd:
    case AtomicRMWInst::FSub: return update->hasMetadata(kMayReassociate);
    default: return false;
  }
}

// The buffers that the kernel's accesses go to.
class BufferUses {
 public:
  // Returns false if the instruction may reach any buffer, or orders other accesses.
  bool add(Instruction& instruction) {
    if (isa<FenceInst>(instruction)) return false;
    if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(instruction))
      return true;
    return all_of(instruction.operand_values(), [&](Value* operand) {
      return !operand->getType()->isPointerTy() || isa<Function>(operand) ||
             !mayBeDeviceMemory(operand) || add(instruction, operand);
    });
  }

  MapVector<unsigned, SmallVector<AtomicRMWInst*>> takeSums() {
    sums_.remove_if([&](const auto& entry) {
      const auto& [slot, sums] = entry;
      return usedOtherwise_[slot] ||
             !all_equal(map_range(sums, std::mem_fn(&AtomicRMWInst::getType)));
    });
    return std::move(sums_);
  }

 private:
  bool add(Instruction& access, Value* pointer) {
    const bool isSum = isPlainSum(access);
    if (!isSum && (access.isAtomic() || access.isVolatile())) return false;
    const Value* object = getUnderlyingObjectAggressive(pointer);
    if (const auto checked = CheckedPointer::of(object))
      object = getUnderlyingObjectAggressive((*checked)[CheckedPointer::kPointer]);
    if (opOf(object) != Op::Buffer) return !isSum && (opOf(object) || isa<GlobalVariable>(object));
    const unsigned slot = selectorOf(*cast<CallInst>(object));
    if (isSum) {
      sums_[slot].push_back(cast<AtomicRMWInst>(&access));
    } else {
      usedOtherwise_.set(slot);
    }
    return true;
  }

  MapVector<unsigned, SmallVector<AtomicRMWInst*>> sums_;
  std::bitset<abi::kBufferSlots> usedOtherwise_;
};

void defer(AtomicRMWInst& sum, unsigned slot, uint64_t tableStart) {
  IRBuilder<> builder(&sum);
  Value* run = input(builder, kRun);
  Value* offset = builder.CreatePtrDiff(builder.getInt8Ty(), sum.getPointerOperand(),
                                        emitOp(builder, Op::Buffer, builder.getInt32(slot)));
  auto* bytes = cast<LoadInst>(
      loadField(builder, builder.getInt32Ty(), run, offsetof(abi::GroupRun, sumBytes)));
  MDBuilder metadata(sum.getContext());
  bytes->setMetadata(LLVMContext::MD_range, metadata.createRange(APInt(32, abi::kMinSumBytes),
                                                                 APInt(32, abi::kMaxSumBytes + 1)));
  Value* tables =
      loadField(builder, builder.getPtrTy(kPrivateSpace), run, offsetof(abi::GroupRun, sums));
  Value* entry =
      builder.CreatePtrAdd(builder.CreatePtrAdd(tables, builder.getInt64(tableStart)), offset);

  Instruction* within = nullptr;
  Instruction* beyond = nullptr;
  SplitBlockAndInsertIfThenElse(
      builder.CreateICmpULT(offset, builder.CreateZExt(bytes, offset->getType())),
      sum.getIterator(), &within, &beyond, metadata.createLikelyBranchWeights());
  sum.moveBefore(beyond->getIterator());
  // It stays atomic, since lanes may share an entry. Private memory takes no lock.
  builder.SetInsertPoint(within);
  builder
      .CreateAtomicRMW(sum.getOperation(), entry, sum.getValOperand(), sum.getAlign(),
                       sum.getOrdering())
      ->copyMetadata(sum);
}

}  // namespace

std::vector<abi::SummedBuffer> deferSums(Function& kernel) {
  if (none_of(instructions(kernel), isPlainSum)) return {};
  BufferUses uses;
  for (Instruction& instruction : instructions(kernel)) {
    if (!uses.add(instruction)) return {};
  }
  std::vector<abi::SummedBuffer> buffers;
  for (const auto& [slot, sums] : uses.takeSums()) {
    if (buffers.size() == abi::kMaxSummedBuffers) break;
    for (AtomicRMWInst* sum : sums) defer(*sum, slot, buffers.size() * abi::kMaxSumBytes);
    buffers.push_back({slot, sums.front()->getType()->isFloatTy()});
  }
  return buffers;
}

}  // namespace ingot::compiler
