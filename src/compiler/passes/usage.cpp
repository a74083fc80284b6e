#include "compiler/passes/usage.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/checked_pointer.hpp"
#include "compiler/passes/group_memory.hpp"
#include "compiler/passes/pointer_arrays.hpp"
#include "compiler/passes/resources.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

struct Access {
  bool isWrite;
  Align alignment;
  bool isAtomic = false;
};

void recordAlignment(abi::KernelUsage& usage, uint32_t slot, const Access& access) {
  auto need = std::ranges::find(usage.alignments, slot, &abi::AlignmentNeed::slot);
  if (need == usage.alignments.end()) need = usage.alignments.insert(need, {slot});
  const uint32_t bytes = abi::alignmentOf(access.alignment.value());
  uint32_t& largest = access.isAtomic ? need->ofAtomics : need->alignment;
  largest = std::max(largest, bytes);
}

void recordAccess(abi::KernelUsage& usage, const PointerArrays& arrays, const Value* pointer,
                  const Access& access) {
  const bool isWrite = access.isWrite;
  for (const Value* object : arrays.objectsOf(pointer)) {
    if (const auto checked = CheckedPointer::of(object)) {
      recordAccess(usage, arrays, (*checked)[CheckedPointer::kPointer], access);
    } else if (opOf(object) == Op::Buffer) {
      const uint32_t slot = selectorOf(*cast<CallInst>(object));
      if (isWrite) usage.writtenBuffers.set(slot);
      recordAlignment(usage, slot, access);
    } else if (opOf(object) == Op::Fault) {
      usage.reportsFaults = true;
    } else if (const auto slots = texturesDescribing(object); !slots.empty()) {
      for (abi::TextureUse& use : usage.textures)
        use.isWritten |= isWrite && is_contained(slots, use.slot);
    } else if (!isa<AllocaInst, GlobalVariable, ConstantData>(object) && !opOf(object) &&
               object->getType()->getPointerAddressSpace() != kGroupSpace) {
      usage.followsPointers = true;
      usage.storesThroughPointers |= isWrite;
      // The pointer may be a bound buffer's, stored earlier and loaded again.
      if (isWrite) usage.writtenBuffers |= usage.buffers;
      for (uint32_t slot = 0; slot < abi::kBufferSlots; ++slot) {
        if (usage.buffers[slot]) recordAlignment(usage, slot, {isWrite, access.alignment});
      }
      for (abi::TextureUse& use : usage.textures) use.isWritten |= isWrite;
    }
  }
}

}  // namespace

Result<abi::KernelUsage> findUsage(Function& kernel) {
  abi::KernelUsage usage;
  for (CallInst* call : callsTo(kernel, Op::Buffer)) usage.buffers.set(selectorOf(*call));
  for (CallInst* call : callsTo(kernel, Op::Sampler)) usage.samplers.set(selectorOf(*call));
  for (CallInst* call : callsTo(kernel, Op::Texture)) {
    if (std::ranges::count(usage.textures, selectorOf(*call), &abi::TextureUse::slot) == 0)
      usage.textures.push_back({selectorOf(*call)});
  }
  usage.logs = !callsTo(kernel, Op::Log).empty();
  for (CallInst* call : callsTo(kernel, Op::GroupMemory)) {
    usage.groupMemorySlots.set(selectorOf(*call));
  }
  for (CallInst* call : callsTo(kernel, Op::LaunchWord)) {
    const size_t slot =
        (selectorOf(*call) - offsetof(abi::Launch, attributeStrides)) / sizeof(uint32_t);
    if (slot < abi::kBufferSlots) usage.dynamicStrides.set(slot);
  }

  const PointerArrays arrays(kernel);
  for (Instruction& instruction : instructions(kernel)) {
    if (const Value* pointer = getLoadStorePointerOperand(&instruction)) {
      recordAccess(usage, arrays, pointer,
                   {isa<StoreInst>(instruction), getLoadStoreAlignment(&instruction),
                    instruction.isAtomic()});
    } else if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
      recordAccess(usage, arrays, update->getPointerOperand(), {true, update->getAlign(), true});
    } else if (const auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      recordAccess(usage, arrays, swap->getPointerOperand(), {true, swap->getAlign(), true});
    } else if (const auto* bulk = dyn_cast<MemIntrinsic>(&instruction)) {
      recordAccess(usage, arrays, bulk->getRawDest(), {true, bulk->getDestAlign().valueOrOne()});
    }
    if (const auto* copy = dyn_cast<MemTransferInst>(&instruction))
      recordAccess(usage, arrays, copy->getRawSource(),
                   {false, copy->getSourceAlign().valueOrOne()});
  }

  const uint64_t groupMemory = staticGroupMemory(*kernel.getParent());
  if (groupMemory > abi::kMaxGroupMemory) {
    return fail(ErrorKind::Compile,
                "kernel '{}' declares {} bytes of threadgroup memory; the limit is {}",
                kernel.getParent()->getModuleIdentifier(), groupMemory, abi::kMaxGroupMemory);
  }
  usage.staticGroupMemory = groupMemory;
  return usage;
}

bool mayBeDeviceMemory(const Value* pointer) {
  const unsigned space = pointer->getType()->getPointerAddressSpace();
  if (space != kThreadSpace) return space == kDeviceSpace;
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return !all_of(objects, IsaPred<AllocaInst>);
}

bool mayWriteSharedMemory(const BasicBlock& block) {
  return any_of(block, [](const Instruction& instruction) {
    if (!instruction.mayWriteToMemory() || instruction.isLifetimeStartOrEnd() ||
        opOf(&instruction)) {
      return false;
    }
    const Value* pointer = getLoadStorePointerOperand(&instruction);
    return pointer == nullptr || !isa<AllocaInst>(getUnderlyingObject(pointer));
  });
}

}  // namespace ingot::compiler
