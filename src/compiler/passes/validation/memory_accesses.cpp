#include "compiler/passes/validation/memory_accesses.hpp"

#include <llvm/Analysis/MemoryLocation.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/passes/resources.hpp"
#include "compiler/passes/validation/sites.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

bool mayRace(const Instruction& access, const Value* pointer) {
  const Value* object = getUnderlyingObject(pointer, /*MaxLookup=*/0);
  const auto* global = dyn_cast<GlobalVariable>(object);
  return pointer->getType()->getPointerAddressSpace() != kThreadSpace &&
         !(global != nullptr && global->isConstant()) && opOf(object) != Op::Log &&
         opOf(object) != Op::Fault && texturesDescribing(&access).empty();
}

// A part of what one expression reads or writes.
struct Piece {
  int64_t offset;
  int64_t bytes;
  abi::Site* site;
};

// Leaves the test of alignment to the first piece of each value, since it decides the others'.
void alignFirstPieces(MutableArrayRef<Piece> pieces) {
  std::ranges::sort(pieces, {},
                    [](const Piece& each) { return std::pair(each.offset, each.site); });
  const Piece* first = nullptr;
  int64_t end = 0;
  for (const Piece& piece : pieces) {
    const int64_t alignment = piece.site->alignment;
    if (first == nullptr || piece.offset - end >= first->site->alignment ||
        alignment > first->site->alignment || (piece.offset - first->offset) % alignment != 0) {
      first = &piece;
      end = piece.offset + piece.bytes;
      continue;
    }
    end = std::max(end, piece.offset + piece.bytes);
    piece.site->alignment = 1;
    first->site->text = fmt::format("{} bytes", end - first->offset);
  }
}

// LLVM has split vectors and structs into their components, but a misaligned one is one fault.
void alignWholeValues(MutableArrayRef<MemoryAccess> accesses) {
  using Origin = std::tuple<const BasicBlock*, const DILocation*, const Value*, bool>;
  std::map<Origin, SmallVector<Piece>> values;
  for (MemoryAccess& access : accesses) {
    const Instruction& instruction = *access.instruction;
    const auto* bytes = dyn_cast<ConstantInt>(access.bytes);
    if (access.site.alignment == 1 || access.site.isAtomic || bytes == nullptr) continue;
    int64_t offset = 0;
    const Value* base =
        GetPointerBaseWithConstantOffset(access.pointer, offset, instruction.getDataLayout());
    values[{instruction.getParent(), instruction.getDebugLoc(), base, access.site.isWrite}]
        .push_back({offset, bytes->getSExtValue(), &access.site});
  }
  for (auto& [origin, pieces] : values) alignFirstPieces(pieces);
}

}  // namespace

std::vector<MemoryAccess> accessesOf(Function& kernel, bool isObserved) {
  std::vector<MemoryAccess> accesses;
  for (Instruction& instruction : instructions(kernel)) {
    if (instruction.hasMetadata(LLVMContext::MD_nosanitize)) continue;
    const auto add = [&](Value* pointer, Value* bytes, bool isWrite, MaybeAlign alignment) {
      abi::Site site = siteAt(instruction, abi::Site::Kind::Access);
      site.isWrite = isWrite;
      const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
      site.isUpdate = isa<AtomicCmpXchgInst>(instruction) ||
                      (update != nullptr && update->getOperation() != AtomicRMWInst::Xchg);
      site.isAtomic = instruction.isAtomic();
      site.isInGroupMemory = pointer->getType()->getPointerAddressSpace() == kGroupSpace;
      site.isObserved = isObserved && mayRace(instruction, pointer);
      // Where threadgroup variables lie is the compiler's choice, so only buffers are held to it.
      if (site.isObserved && !site.isInGroupMemory) site.alignment = alignment.valueOrOne().value();
      accesses.push_back({&instruction, pointer, bytes, std::move(site)});
    };
    if (auto* bulk = dyn_cast<MemIntrinsic>(&instruction)) {
      add(bulk->getRawDest(), bulk->getLength(), true, bulk->getDestAlign());
      if (auto* copy = dyn_cast<MemTransferInst>(bulk))
        add(copy->getRawSource(), copy->getLength(), false, copy->getSourceAlign());
    } else if (const auto place = MemoryLocation::getOrNone(&instruction)) {
      const uint64_t bytes = place->Size.getValue();
      add(const_cast<Value*>(place->Ptr),
          ConstantInt::get(Type::getInt64Ty(kernel.getContext()), bytes),
          !isa<LoadInst>(instruction),
          instruction.isAtomic() ? Align(bytes) : getLoadStoreAlignment(&instruction));
    }
  }
  alignWholeValues(accesses);
  return accesses;
}

}  // namespace ingot::compiler
