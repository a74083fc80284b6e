#include "compiler/passes/alignment.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/passes/usage.hpp"

namespace ingot::compiler {

using namespace llvm;

void limitAlignment(Function& kernel, Align limit) {
  const auto limited = [&](const Value* pointer, MaybeAlign claimed) {
    return mayBeDeviceMemory(pointer) ? std::min(claimed.valueOrOne(), limit)
                                      : claimed.valueOrOne();
  };
  for (Instruction& instruction : instructions(kernel)) {
    instruction.setMetadata(LLVMContext::MD_align, nullptr);
    if (instruction.isAtomic()) continue;
    if (const Value* pointer = getLoadStorePointerOperand(&instruction))
      setLoadStoreAlignment(&instruction, limited(pointer, getLoadStoreAlignment(&instruction)));
    if (auto* bulk = dyn_cast<MemIntrinsic>(&instruction))
      bulk->setDestAlignment(limited(bulk->getRawDest(), bulk->getDestAlign()));
    if (auto* copy = dyn_cast<MemTransferInst>(&instruction))
      copy->setSourceAlignment(limited(copy->getRawSource(), copy->getSourceAlign()));
  }
}

}  // namespace ingot::compiler
