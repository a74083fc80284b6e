#include "compiler/nvptx/memory/store_granule.hpp"

#include <llvm/Analysis/MemoryLocation.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "abi/ptx_entry.hpp"
#include "compiler/passes/usage.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

namespace {

uint64_t granuleOf(const MemoryLocation& written, Align alignment) {
  if (!mayBeDeviceMemory(written.Ptr)) return abi::kMaxStoreGranule;
  return written.Size.isPrecise() ? commonAlignment(alignment, written.Size.getValue()).value() : 1;
}

}  // namespace

// Atomics are all of 4 bytes or more.
uint32_t storeGranule(Function& kernel) {
  uint64_t granule = abi::kMaxStoreGranule;
  for (const Instruction& instruction : instructions(kernel)) {
    if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
      granule = std::min(granule, granuleOf(MemoryLocation::get(store), store->getAlign()));
    } else if (const auto* bulk = dyn_cast<MemIntrinsic>(&instruction)) {
      granule = std::min(
          granule, granuleOf(MemoryLocation::getForDest(bulk), bulk->getDestAlign().valueOrOne()));
    }
  }
  return granule;
}

}  // namespace ingot::compiler::nvptx
