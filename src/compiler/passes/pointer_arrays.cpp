#include "compiler/passes/pointer_arrays.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/intrinsics.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

struct Contents {
  SmallVector<Value*> loaded;
  SmallVector<Value*> stored;
};

// None if the array may be reached by other means, or may hold anything but pointers.
std::optional<Contents> contentsOf(AllocaInst& array) {
  Contents contents;
  for (SmallVector<Value*> pending{&array}; !pending.empty();) {
    Value* address = pending.pop_back_val();
    for (User* user : address->users()) {
      auto* store = dyn_cast<StoreInst>(user);
      if (isa<GetElementPtrInst, AddrSpaceCastInst>(user))
        pending.push_back(user);
      else if (isa<LoadInst>(user) && user->getType()->isPointerTy())
        contents.loaded.push_back(user);
      else if (store != nullptr && store->getValueOperand() != address &&
               store->getValueOperand()->getType()->isPointerTy())
        contents.stored.push_back(store->getValueOperand());
      else if (!isa<LifetimeIntrinsic>(user))
        return std::nullopt;
    }
  }
  return contents;
}

void addUnderlyingObjects(const Value* pointer, PointerArrays::Objects& objects) {
  SmallVector<const Value*> found;
  getUnderlyingObjects(pointer, found, nullptr, /*MaxLookup=*/0);
  objects.insert_range(found);
}

}  // namespace

PointerArrays::PointerArrays(Function& kernel) {
  for (Instruction& instruction : kernel.getEntryBlock()) {
    auto* array = dyn_cast<AllocaInst>(&instruction);
    const auto contents = array != nullptr ? contentsOf(*array) : std::nullopt;
    if (!contents) continue;
    for (Value* load : contents->loaded) arraysOfLoads_[load] = array;
    Objects& objects = storedObjects_[array];
    for (const Value* pointer : contents->stored) addUnderlyingObjects(pointer, objects);
    objects.remove_if([&](const Value* object) { return arraysOfLoads_.lookup(object) == array; });
  }
}

PointerArrays::Objects PointerArrays::objectsOf(const Value* pointer) const {
  Objects objects;
  addUnderlyingObjects(pointer, objects);
  for (size_t next = 0; next < objects.size(); ++next) {
    if (const AllocaInst* array = arraysOfLoads_.lookup(objects[next]))
      objects.insert_range(storedObjects_.at(array));
  }
  objects.remove_if([&](const Value* object) { return arraysOfLoads_.contains(object); });
  return objects;
}

DenseMap<Value*, Value*> PointerArrays::soleBuffers() const {
  DenseMap<Value*, Value*> buffers;
  for (Value* load : arraysOfLoads_.keys()) {
    const Objects objects = objectsOf(load);
    if (objects.size() == 1 && opOf(objects[0]) == Op::Buffer)
      buffers[load] = const_cast<Value*>(objects[0]);
  }
  return buffers;
}

}  // namespace ingot::compiler
