#include "compiler/passes/usage.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/checked_pointer.hpp"
#include "compiler/passes/group_memory.hpp"
#include "compiler/passes/resources.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

void recordAccess(abi::KernelUsage& usage, const Value* pointer, bool isWrite) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  for (const Value* object : objects) {
    if (const auto checked = CheckedPointer::of(object)) {
      recordAccess(usage, (*checked)[CheckedPointer::kPointer], isWrite);
    } else if (opOf(object) == Op::Buffer) {
      if (isWrite) usage.writtenBuffers.set(selectorOf(*cast<CallInst>(object)));
    } else if (opOf(object) == Op::Fault) {
      usage.reportsFaults = true;
    } else if (const auto slots = texturesDescribing(object); !slots.empty()) {
      for (abi::TextureUse& use : usage.textures)
        use.isWritten |= isWrite && is_contained(slots, use.slot);
    } else if (!isa<AllocaInst, GlobalVariable, ConstantData>(object) && !opOf(object) &&
               object->getType()->getPointerAddressSpace() != kGroupSpace) {
      usage.followsPointers = true;
      // The pointer may be a bound buffer's, stored earlier and loaded again.
      if (isWrite) usage.writtenBuffers |= usage.buffers;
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

  for (Instruction& instruction : instructions(kernel)) {
    if (const Value* pointer = getLoadStorePointerOperand(&instruction)) {
      recordAccess(usage, pointer, isa<StoreInst>(instruction));
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(instruction)) {
      recordAccess(usage, instruction.getOperand(0), true);
    }
    if (const auto* copy = dyn_cast<MemTransferInst>(&instruction)) {
      recordAccess(usage, copy->getRawSource(), false);
    }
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
