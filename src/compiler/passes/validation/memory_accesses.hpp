#pragma once

#include <llvm/IR/ValueHandle.h>

#include "compiler/passes/validation/pointer_bounds.hpp"

namespace ingot::compiler {

struct MemoryAccess {
  llvm::Instruction* instruction;
  // These may be the results of accesses, which checks replace.
  llvm::WeakTrackingVH pointer;
  llvm::WeakTrackingVH bytes;
  abi::Site site;
  std::optional<Bounds> bounds;
  std::optional<uint32_t> siteIndex;  // Once it has one, which others may share.
};

// A copy's write comes just before its read. If `isObserved`, so are those that threads may share.
// The checks' own accesses, which are marked `nosanitize`, are left out. Where a value is
// accessed in pieces, only the first piece's site has an alignment, and its text is the whole size.
std::vector<MemoryAccess> accessesOf(llvm::Function& kernel, bool isObserved);

}  // namespace ingot::compiler
