#include "compiler/passes/immutable_buffers.hpp"

#include <llvm/Analysis/MemoryLocation.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/checked_pointer.hpp"

namespace ingot::compiler {

using namespace llvm;

Status markImmutableLoads(Function& kernel, const abi::KernelRecipe& recipe) {
  auto immutable = recipe.immutableBuffers;
  auto shared = decltype(immutable)();
  for (const abi::Binding& binding : recipe.kernel.code->info.bindings) {
    if (binding.kind == abi::BindingKind::Buffer) {
      (binding.isConstant ? immutable : shared).set(binding.index);
    }
  }
  // Function constants may choose between a `constant` and a `device` argument at one index.
  immutable &= ~shared | recipe.immutableBuffers;

  for (Instruction& instruction : instructions(kernel)) {
    const auto* bulk = dyn_cast<MemIntrinsic>(&instruction);
    const auto place = bulk != nullptr ? MemoryLocation::getForDest(bulk)
                                       : MemoryLocation::getOrNone(&instruction);
    if (!place) continue;
    const auto checked = CheckedPointer::of(place->Ptr);
    const Value* object =
        getUnderlyingObjectAggressive(checked ? (*checked)[CheckedPointer::kPointer] : place->Ptr);
    if (opOf(object) != Op::Buffer) continue;
    const unsigned slot = selectorOf(*cast<CallInst>(object));
    if (!immutable[slot]) continue;

    if (auto* load = dyn_cast<LoadInst>(&instruction)) {
      if (!load->isSimple()) continue;
      load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(kernel.getContext(), {}));
    } else {
      return fail(ErrorKind::Compile, "kernel '{}' writes to buffer {}, which is immutable",
                  recipe.kernel.linkedName(), slot);
    }
  }
  return {};
}

}  // namespace ingot::compiler
