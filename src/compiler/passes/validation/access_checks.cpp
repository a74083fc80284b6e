#include "compiler/passes/validation/access_checks.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/passes/validation/first_failure.hpp"
#include "compiler/passes/validation/memory_accesses.hpp"
#include "compiler/passes/validation/observation.hpp"
#include "compiler/passes/validation/sites.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

// Returns the end of the block that runs in the instruction's place.
Instruction* guard(Instruction& instruction, Value* isAllowed) {
  Instruction* allowed = nullptr;
  Instruction* refused = nullptr;
  SplitBlockAndInsertIfThenElse(isAllowed, instruction.getIterator(), &allowed, &refused);
  BasicBlock* joined = instruction.getParent();
  instruction.moveBefore(allowed->getIterator());
  if (instruction.use_empty()) return refused;
  PHINode* result = IRBuilder<>(joined, joined->begin()).CreatePHI(instruction.getType(), 2);
  instruction.replaceAllUsesWith(result);
  result->addIncoming(&instruction, allowed->getParent());
  // A refused exchange claims success, or its loop would never end.
  Constant* nothing = Constant::getNullValue(instruction.getType());
  Value* instead = isa<AtomicCmpXchgInst>(instruction)
                       ? IRBuilder<>(refused).CreateInsertValue(
                             nothing, ConstantInt::getTrue(nothing->getContext()), 1)
                       : nothing;
  result->addIncoming(instead, refused->getParent());
  return refused;
}

Use& pointerUse(const MemoryAccess& access) {
  Instruction& instruction = *access.instruction;
  const bool isSecond =
      isa<StoreInst>(instruction) || (isa<MemTransferInst>(instruction) && !access.site.isWrite);
  return instruction.getOperandUse(isSecond ? 1 : 0);
}

bool isAtFixedPlace(const Value* pointer) {
  const auto* step = dyn_cast<GetElementPtrInst>(pointer);
  if (step == nullptr) return opOf(pointer) == Op::Buffer;
  return step->hasAllConstantIndices() && isAtFixedPlace(step->getPointerOperand());
}

// Whether the access is to a later component of the aligned vector in threadgroup memory that
// `first` starts, on the same line. With one site they can be observed together.
bool isLaterComponent(const MemoryAccess& access, const MemoryAccess& first) {
  const Instruction& own = *access.instruction;
  const Instruction& theirs = *first.instruction;
  if (!access.site.isObserved || !access.site.isInGroupMemory || !isa<LoadInst, StoreInst>(own) ||
      own.isAtomic() || !own.isSameOperationAs(&theirs, Instruction::CompareIgnoringAlignment) ||
      own.getParent() != theirs.getParent() || own.getDebugLoc() != theirs.getDebugLoc())
    return false;
  const auto offset = access.pointer->getPointerOffsetFrom(first.pointer, own.getDataLayout());
  return offset > 0 && uint64_t(*offset) < getLoadStoreAlignment(&theirs).value();
}

class Instrumenter {
 public:
  Instrumenter(Function& kernel, const abi::KernelRecipe& recipe, abi::Checks& checks)
      : kernel_(kernel),
        sites_(checks.sites),
        pointers_(kernel, checks.variables),
        isVectorized_(recipe.target.architecture == abi::Architecture::HostVector),
        isObserved_(recipe.isObserved) {}

  void run() {
    std::vector<MemoryAccess> accesses = accessesOf(kernel_, isObserved_);
    for (MemoryAccess& access : accesses) access.bounds = pointers_.of(access.pointer);
    FirstFailure failure(kernel_);
    for (auto [index, access] : enumerate(accesses)) {
      Instruction* refused = addGuard(access, failure);
      if (refused != nullptr && isa<MemTransferInst>(access.instruction) && !access.site.isWrite)
        clearInstead(refused, accesses[index - 1]);
    }
    shareSites(accesses);
    // A write is observed last of all before it happens, and so after a copy's read.
    for (MemoryAccess& access : reverse(accesses)) addCall(access);
    for (CallInst* note : callsTo(kernel_, Op::Note)) {
      if (isNote(note, Note::Assertion)) checkAssertion(*note, failure);
      if (isNote(note, Note::BadTexelRead) || isNote(note, Note::BadTexelWrite))
        checkTexel(*note, failure);
    }
    failure.reportAtExits();
  }

 private:
  uint32_t add(const abi::Site& site) {
    sites_.push_back(site);
    return sites_.size() - 1;
  }

  void shareSites(MutableArrayRef<MemoryAccess> accesses) {
    MemoryAccess* first = nullptr;
    for (MemoryAccess& access : accesses) {
      if (first != nullptr && takesCheckedPointer(access) && isLaterComponent(access, *first)) {
        access.siteIndex = numberSite(*first);
      } else {
        first = &access;
      }
    }
  }

  // The access has a constant size.
  uint32_t numberSite(MemoryAccess& access) {
    access.site.bytes = cast<ConstantInt>(access.bytes)->getZExtValue();
    if (!access.siteIndex) access.siteIndex = add(access.site);
    return *access.siteIndex;
  }

  bool takesCheckedPointer(const MemoryAccess& access) const {
    const auto* bytes = dyn_cast<ConstantInt>(access.bytes);
    return isVectorized_ && bytes != nullptr && !bytes->isZero() &&
           bytes->getZExtValue() <= abi::kMaxVettedBytes &&
           access.pointer->getType()->getPointerAddressSpace() != kThreadSpace;
  }

  static Value* limitOf(const MemoryAccess& access, Bounds bounds) {
    return bounds[access.site.isWrite ? Bounds::kWritable : Bounds::kReadable];
  }

  // Null if it needs no branch.
  Instruction* addGuard(MemoryAccess& access, FirstFailure& failure) {
    if (!access.bounds) return nullptr;
    Bounds bounds = *access.bounds;
    IRBuilder<> builder(access.instruction);
    Value* bytes = builder.CreateZExt(access.bytes, builder.getInt64Ty());
    Value* limit = limitOf(access, bounds);
    Value* isAllowed = builder.CreateAnd(
        builder.CreateICmpULE(bytes, limit),
        builder.CreateICmpULE(bounds[Bounds::kOffset], builder.CreateSub(limit, bytes)));
    if (!isa<Constant>(bytes)) isAllowed = builder.CreateOr(isAllowed, builder.CreateIsNull(bytes));
    if (isAllowed == builder.getTrue()) access.bounds.reset();
    if (!access.bounds || takesCheckedPointer(access)) return nullptr;

    builder.SetInsertPoint(guard(*access.instruction, isAllowed));
    if (isObserved_) {
      abi::Site site = access.site;
      site.kind = abi::Site::Kind::Refusal;
      Value* target = builder.CreateZExt(bounds[Bounds::kTarget], builder.getInt64Ty());
      Value* size =
          builder.CreateBinaryIntrinsic(Intrinsic::umin, bytes, builder.getInt64(UINT32_MAX));
      observeSite(builder, sites_, site, nullptr, bounds[Bounds::kOffset],
                  builder.CreateOr(builder.CreateShl(target, 32), size));
    } else {
      failure.note(builder, add(access.site), bounds[Bounds::kTarget], bounds[Bounds::kOffset],
                   bytes);
    }
    return &*builder.GetInsertPoint();
  }

  // A refused read gives zeros, and the write of those has yet to pass its own check.
  void clearInstead(Instruction* place, MemoryAccess write) {
    IRBuilder<> builder(place);
    write.instruction = builder.CreateMemSet(write.pointer, builder.getInt8(0), write.bytes,
                                             cast<MemIntrinsic>(write.instruction)->getDestAlign());
    addCall(write);
  }

  void addCall(MemoryAccess& access) {
    abi::Site& site = access.site;
    if (!access.bounds && !site.isObserved) return;
    IRBuilder<> builder(access.instruction);
    if (!takesCheckedPointer(access)) {
      if (!site.isObserved) return;
      observeSite(builder, sites_, site, nullptr,
                  builder.CreatePtrToInt(access.pointer, builder.getInt64Ty()), access.bytes);
      return;
    }
    const uint32_t index = numberSite(access);
    Bounds bounds = access.bounds.value_or(pointers_.unchecked());
    CallInst* check =
        emitOp(builder, site.isInGroupMemory ? Op::CheckedGroupPointer : Op::CheckedDevicePointer,
               {access.pointer, bounds[Bounds::kStart], limitOf(access, bounds),
                bounds[Bounds::kTarget], builder.getInt32(index), builder.getInt32(site.bytes),
                builder.getInt32(site.alignment), builder.getInt1(site.isObserved)});
    pointerUse(access).set(check);
    // One report of a bad parameter is enough, and a loop's bounds must be free to leave the loop.
    if (!site.isObserved && !site.isWrite && !site.isAtomic && isAtFixedPlace(access.pointer))
      check->setDoesNotAccessMemory();
  }

  void checkAssertion(CallInst& note, FirstFailure& failure) {
    abi::Site site = siteAt(note, abi::Site::Kind::Assertion);
    StringRef text;
    if (const auto* address = dyn_cast<PtrToIntOperator>(note.getArgOperand(3)))
      getConstantStringInfo(address->getPointerOperand(), text);
    site.text = text;
    IRBuilder<> builder(&note);
    if (isObserved_) return observeSite(builder, sites_, site, note.getArgOperand(1));
    builder.SetInsertPoint(
        SplitBlockAndInsertIfThen(note.getArgOperand(1), note.getIterator(), false));
    failure.note(builder, add(site), builder.getInt32(0), builder.getInt64(0), builder.getInt64(0));
  }

  void checkTexel(CallInst& note, FirstFailure& failure) {
    abi::Site site = siteAt(note, abi::Site::Kind::Texel);
    site.isWrite = isNote(&note, Note::BadTexelWrite);
    IRBuilder<> builder(
        SplitBlockAndInsertIfThen(note.getArgOperand(1), note.getIterator(), false));
    failure.note(builder, add(site), note.getArgOperand(2), note.getArgOperand(3),
                 note.getArgOperand(4));
  }

  Function& kernel_;
  std::vector<abi::Site>& sites_;
  PointerBounds pointers_;
  bool isVectorized_;
  bool isObserved_;
};

}  // namespace

void checkAccesses(Function& kernel, const abi::KernelRecipe& recipe, abi::Checks& checks) {
  // An address that is out of bounds must still be an address.
  for (Instruction& instruction : instructions(kernel)) {
    if (isa<GetElementPtrInst>(instruction)) instruction.dropPoisonGeneratingFlags();
  }
  if (recipe.isObserved) observeEvents(kernel, checks);
  Instrumenter(kernel, recipe, checks).run();
}

}  // namespace ingot::compiler
