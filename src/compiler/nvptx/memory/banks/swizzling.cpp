#include "compiler/nvptx/memory/banks/swizzling.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <cmath>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/nvptx/entry.hpp"
#include "compiler/nvptx/matrix/instructions.hpp"
#include "compiler/nvptx/memory/banks/first_warp.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

constexpr uint64_t kWidestAccess = 16;
constexpr double kLikelyIterations = 16;

// The search takes time for each access, and the busiest decide its result.
constexpr size_t kMostSamples = 128;

struct Access {
  Use* address;  // A pointer, or an i32 for ldmatrix.
  uint32_t bytes;
};

bool isGroupPointer(const Value* value) {
  const Type* type = value->getType()->getScalarType();
  return type->isPointerTy() && type->getPointerAddressSpace() == kGroupSpace;
}

// Whether the value is or holds a pointer of another space that was cast from one of the group's.
bool hidesGroupPointer(const Value* value) {
  if (const auto* cast = dyn_cast<AddrSpaceCastOperator>(value);
      cast != nullptr && isGroupPointer(cast->getPointerOperand()))
    return true;
  return isa<ConstantExpr, ConstantAggregate>(value) &&
         any_of(cast<User>(value)->operand_values(), hidesGroupPointer);
}

template <class Kind>
std::optional<Access> asWholeAccess(Kind& instruction, Type* type) {
  const uint64_t bytes = PowerOf2Ceil(instruction.getDataLayout().getTypeStoreSize(type));
  if (bytes > kWidestAccess || instruction.getAlign() < bytes) return std::nullopt;
  return Access{&instruction.getOperandUse(Kind::getPointerOperandIndex()),
                static_cast<uint32_t>(bytes)};
}

// Gives none unless each lane's bytes are aligned to their size.
std::optional<Access> asAccess(Instruction& instruction) {
  if (auto* load = dyn_cast<LoadInst>(&instruction)) return asWholeAccess(*load, load->getType());
  if (auto* store = dyn_cast<StoreInst>(&instruction))
    return asWholeAccess(*store, store->getValueOperand()->getType());
  if (auto* update = dyn_cast<AtomicRMWInst>(&instruction))
    return asWholeAccess(*update, update->getType());
  if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return asWholeAccess(*exchange, exchange->getNewValOperand()->getType());
  return std::nullopt;
}

// Gives none if the memory may also be reached in any other way.
std::optional<SmallVector<Access>> findAccesses(Function& entry) {
  SmallVector<Access> accesses;
  for (Instruction& instruction : instructions(entry)) {
    if (hidesGroupPointer(&instruction) || any_of(instruction.operand_values(), hidesGroupPointer))
      return std::nullopt;
    if (Use* line = addressOfFragments(instruction)) {
      accesses.push_back({line, kWidestAccess});
    } else if (instruction.mayReadOrWriteMemory() &&
               any_of(instruction.operand_values(), isGroupPointer)) {
      const auto access = asAccess(instruction);
      if (!access || !isGroupPointer(*access->address)) return std::nullopt;
      accesses.push_back(*access);
    }
  }
  return accesses;
}

SmallVector<WarpAccess, 0> sample(Function& entry, ArrayRef<Access> accesses) {
  const DominatorTree dominators(entry);
  const LoopInfo loops(dominators);
  const FirstWarp warp(entry);
  SmallVector<WarpAccess, 0> samples;
  for (const auto& [address, bytes] : accesses) {
    const BasicBlock* block = cast<Instruction>(address->getUser())->getParent();
    const Loop* loop = loops.getLoopFor(block);
    samples.push_back({warp.addressesOf(*address), bytes,
                       std::pow(kLikelyIterations, loops.getLoopDepth(block)),
                       loop != nullptr && loop->isLoopInvariant(*address)});
  }
  sort(samples, [](const auto& a, const auto& b) { return a.frequency > b.frequency; });
  samples.truncate(std::min(samples.size(), kMostSamples));
  return samples;
}

// It goes next to the address's own definition, and so stays out of the same loops.
Value* buildSwizzled(const Swizzle& swizzle, Value* original, Function& entry) {
  auto* definition = dyn_cast<Instruction>(original);
  IRBuilder<> builder(entry.getContext());
  builder.SetInsertPoint(definition != nullptr
                             ? *definition->getInsertionPointAfterDef()
                             : entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* address = original->getType()->isPointerTy()
                       ? builder.CreatePtrToInt(original, builder.getInt32Ty())
                       : original;
  Value* swizzled = address;
  for (const auto& [shift, mask] : swizzle.terms)
    swizzled =
        builder.CreateXor(swizzled, builder.CreateAnd(builder.CreateLShr(address, shift), mask));
  return address == original ? swizzled : builder.CreateIntToPtr(swizzled, original->getType());
}

}  // namespace

void swizzleGroupMemory(Function& entry) {
  // Asynchronous copies and other functions have their own addresses.
  const auto isOther = [&](const Function& other) {
    return &other != &entry && !other.isDeclaration();
  };
  if (stagingBytesOf(entry) != 0 || any_of(*entry.getParent(), isOther)) return;
  const auto accesses = findAccesses(entry);
  if (!accesses || accesses->empty()) return;
  const Swizzle swizzle = chooseSwizzle(sample(entry, *accesses));
  if (swizzle.terms.empty()) return;
  for (const Access& access : *accesses)
    access.address->set(buildSwizzled(swizzle, *access.address, entry));
}

}  // namespace ingot::compiler::nvptx
