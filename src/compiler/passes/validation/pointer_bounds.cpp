#include "compiler/passes/validation/pointer_bounds.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/spelling.hpp"
#include "compiler/passes/pointer_arrays.hpp"
#include "compiler/passes/resources.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

// No offset in practice leaves this, from its middle.
constexpr uint64_t kEndless = uint64_t{1} << 62;

Value* loadWord(IRBuilderBase& builder, Value* base, size_t offset, Type* type = nullptr) {
  LoadInst* load = builder.CreateLoad(type != nullptr ? type : builder.getInt64Ty(),
                                      builder.CreatePtrAdd(base, builder.getInt64(offset)));
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
  return load;
}

IRBuilder<> after(Value* value) {
  return IRBuilder<>(&**cast<Instruction>(value)->getInsertionPointAfterDef());
}

Bounds choose(IRBuilderBase& builder, Value* condition, Bounds first, const Bounds& second) {
  for (auto [part, other] : zip(first.parts, second.parts))
    part = builder.CreateSelect(condition, part, other);
  return first;
}

bool escapes(const Value* pointer) {
  SmallVector<const Value*> pending{pointer};
  SmallPtrSet<const Value*, 16> seen;
  while (!pending.empty()) {
    const Value* value = pending.pop_back_val();
    for (const User* user : value->users()) {
      const auto* store = dyn_cast<StoreInst>(user);
      if (isa<GEPOperator, AddrSpaceCastOperator, PHINode, SelectInst>(user)) {
        if (seen.insert(user).second) pending.push_back(user);
      } else if (store != nullptr
                     ? store->getValueOperand() == value
                     : !isa<LoadInst, CallInst, AtomicRMWInst, AtomicCmpXchgInst, ICmpInst>(user)) {
        return true;
      }
    }
  }
  return false;
}

std::string describe(const GlobalVariable& variable) {
  const char* kind =
      variable.getAddressSpace() == kGroupSpace ? "threadgroup variable" : "constant";
  if (!variable.getName().starts_with("_Z")) return std::string("a ") + kind;
  const std::string name = spellSymbol(variable.getName());
  return std::string(kind) + " \"" + name.substr(name.rfind(':') + 1) + "\"";
}

// The address of the last allocation that starts at or below `address`, and its index. The builder
// ends up after the search.
std::pair<Value*, Value*> search(IRBuilder<>& builder, Value* address) {
  Value* validation = emitOp(builder, Op::Validation);
  Value* list =
      loadWord(builder, validation, offsetof(abi::Validation, allocations), validation->getType());
  Value* total = loadWord(builder, validation, offsetof(abi::Validation, allocationCount));
  const auto entryAt = [&](Value* index) {
    return builder.CreatePtrAdd(
        list, builder.CreateMul(index, builder.getInt64(sizeof(abi::Allocation))));
  };
  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* done = before->splitBasicBlock(builder.GetInsertPoint());
  auto* loop = BasicBlock::Create(builder.getContext(), "", before->getParent(), done);
  before->getTerminator()->setSuccessor(0, loop);

  builder.SetInsertPoint(loop);
  PHINode* first = builder.CreatePHI(builder.getInt64Ty(), 2);
  PHINode* count = builder.CreatePHI(builder.getInt64Ty(), 2);
  Value* half = builder.CreateLShr(count, 1);
  Value* middle = builder.CreateAdd(first, half);
  Value* start = loadWord(builder, entryAt(middle), offsetof(abi::Allocation, address));
  Value* found = builder.CreateSelect(builder.CreateICmpULE(start, address), middle, first);
  Value* left = builder.CreateSub(count, half);
  builder.CreateCondBr(builder.CreateICmpUGT(left, builder.getInt64(1)), loop, done);
  first->addIncoming(builder.getInt64(0), before);
  first->addIncoming(found, loop);
  count->addIncoming(total, before);
  count->addIncoming(left, loop);

  builder.SetInsertPoint(done, done->begin());
  return {entryAt(found), found};
}

}  // namespace

PointerBounds::PointerBounds(Function& kernel, std::vector<abi::CheckedVariable>& variables)
    : kernel_(kernel), variables_(variables), traced_(PointerArrays(kernel).soleBuffers()) {
  for (GlobalVariable& global : kernel.getParent()->globals()) {
    if (global.getAddressSpace() == kDeviceSpace && escapes(&global)) escaping_.push_back(&global);
    convertUsersOfConstantsToInstructions({&global}, &kernel, /*RemoveDeadConstants=*/false);
  }
  for (CallInst* buffer : callsTo(kernel, Op::Buffer)) {
    if (!escapes(buffer)) continue;
    buffer->moveBefore(kernel.getEntryBlock().begin());
    escaping_.push_back(buffer);
  }
}

std::optional<Bounds> PointerBounds::of(Value* pointer) {
  Bounds bounds = find(pointer);
  if (bounds[Bounds::kReadable] == unchecked()[Bounds::kReadable]) return std::nullopt;
  return bounds;
}

Bounds PointerBounds::find(Value* pointer) {
  if (const auto found = known_.find(pointer); found != known_.end()) return found->second;
  const Bounds bounds = compute(pointer);
  return known_[pointer] = bounds;
}

Bounds PointerBounds::compute(Value* pointer) {
  const DataLayout& layout = kernel_.getDataLayout();
  // What remains of constant addresses is null, or as good as null: the empty allocation.
  if (isa<ConstantExpr, ConstantPointerNull>(pointer)) {
    Constant* zero = ConstantInt::get(Type::getInt64Ty(kernel_.getContext()), 0);
    return {ConstantInt::get(Type::getInt32Ty(kernel_.getContext()), abi::kFirstAllocationTarget),
            zero, zero, zero, zero};
  }
  if (auto* step = dyn_cast<GEPOperator>(pointer)) {
    Bounds bounds = find(step->getPointerOperand());
    IRBuilder<> builder = after(step);
    Value* distance = emitGEPOffset(&builder, layout, step, /*NoAssumptions=*/true);
    bounds[Bounds::kOffset] = builder.CreateAdd(bounds[Bounds::kOffset],
                                                builder.CreateSExt(distance, builder.getInt64Ty()));
    return bounds;
  }
  if (isa<AddrSpaceCastOperator, FreezeInst>(pointer))
    return find(cast<User>(pointer)->getOperand(0));
  if (auto* phi = dyn_cast<PHINode>(pointer)) return merge(*phi);
  if (auto* select = dyn_cast<SelectInst>(pointer)) {
    const Bounds first = find(select->getTrueValue());
    const Bounds second = find(select->getFalseValue());
    IRBuilder<> builder = after(select);
    return choose(builder, select->getCondition(), first, second);
  }
  if (auto* local = dyn_cast<AllocaInst>(pointer))
    return ofVariable("a private array", ConstantPointerNull::get(local->getType()),
                      *local->getAllocationSize(layout));
  if (auto* global = dyn_cast<GlobalVariable>(pointer))
    return ofVariable(describe(*global), global, layout.getTypeAllocSize(global->getValueType()));
  const auto op = opOf(pointer);
  if (op == Op::Buffer) return ofSlot(*cast<CallInst>(pointer), 0);
  if (op == Op::GroupMemory) return ofSlot(*cast<CallInst>(pointer), abi::kFirstGroupMemoryTarget);
  if (Value* buffer = traced_.lookup(pointer)) {
    IRBuilder<> builder = after(pointer);
    return relativeTo(buffer, builder, builder.CreatePtrToInt(pointer, builder.getInt64Ty()));
  }
  // The standard library keeps within a texture, and within the log.
  if (op || pointer->getType()->getPointerAddressSpace() != kDeviceSpace ||
      isa<UndefValue>(pointer) || !texturesDescribing(pointer).empty()) {
    return unchecked();
  }
  return lookUp(pointer);
}

Bounds PointerBounds::merge(PHINode& phi) {
  Bounds merged = unchecked();
  IRBuilder<> builder(&phi);
  for (Value*& part : merged.parts)
    part = builder.CreatePHI(part->getType(), phi.getNumIncomingValues());
  known_[&phi] = merged;
  // A lookup may split a predecessor, which updates only the phis that already name it.
  for (Value* incoming : phi.incoming_values()) find(incoming);
  for (const Use& incoming : phi.incoming_values()) {
    const Bounds bounds = find(incoming);
    for (auto [part, value] : zip(merged.parts, bounds.parts))
      cast<PHINode>(part)->addIncoming(value, phi.getIncomingBlock(incoming));
  }
  return merged;
}

Bounds PointerBounds::ofSlot(CallInst& pointer, unsigned firstTarget) {
  using Slot = abi::Validation::Slot;
  const unsigned target = firstTarget + selectorOf(pointer);
  IRBuilder<> builder(&kernel_.getEntryBlock().front());
  Value* validation = emitOp(builder, Op::Validation);
  const size_t slot = offsetof(abi::Validation, slots) + target * sizeof(Slot);
  Value* size = loadWord(builder, validation, slot + offsetof(Slot, size));
  Value* offset = loadWord(builder, validation, slot + offsetof(Slot, offset));
  builder.SetInsertPoint(pointer.getNextNode());
  Value* start = builder.CreateSub(builder.CreatePtrToInt(&pointer, offset->getType()), offset);
  return {builder.getInt32(target), start, offset, size, size};
}

Bounds PointerBounds::ofVariable(std::string description, Constant* start, uint64_t size) {
  IRBuilder<> builder(kernel_.getContext());
  Value* target = builder.getInt32(abi::kFirstVariableTarget + variables_.size());
  variables_.push_back({std::move(description), size});
  return {target, builder.CreatePtrToInt(start, builder.getInt64Ty()), builder.getInt64(0),
          builder.getInt64(size), builder.getInt64(size)};
}

Bounds PointerBounds::relativeTo(Value* root, IRBuilderBase& builder, Value* address) {
  Bounds bounds = find(root);
  Value* distance = builder.CreateSub(address, builder.CreatePtrToInt(root, builder.getInt64Ty()));
  bounds[Bounds::kOffset] = builder.CreateAdd(bounds[Bounds::kOffset], distance);
  return bounds;
}

Bounds PointerBounds::lookUp(Value* pointer) {
  IRBuilder<> builder = after(pointer);
  Value* address = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  const auto [entry, index] = search(builder, address);
  Value* start = loadWord(builder, entry, offsetof(abi::Allocation, address));
  Bounds bounds{builder.CreateAdd(builder.CreateTrunc(index, builder.getInt32Ty()),
                                  builder.getInt32(abi::kFirstAllocationTarget)),
                start, builder.CreateSub(address, start),
                loadWord(builder, entry, offsetof(abi::Allocation, readable)),
                loadWord(builder, entry, offsetof(abi::Allocation, writable))};
  for (Value* root : escaping_) {
    Bounds own = relativeTo(root, builder, address);
    bounds = choose(builder, builder.CreateICmpULT(own[Bounds::kOffset], own[Bounds::kReadable]),
                    own, bounds);
  }
  return bounds;
}

Bounds PointerBounds::unchecked() {
  IRBuilder<> builder(kernel_.getContext());
  return {builder.getInt32(abi::kFirstAllocationTarget), builder.getInt64(0),
          builder.getInt64(kEndless / 2), builder.getInt64(kEndless), builder.getInt64(kEndless)};
}

}  // namespace ingot::compiler
