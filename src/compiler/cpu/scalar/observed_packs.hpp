// What observed code needs if several threadgroups are to share the lanes of one vector.
#pragma once

#include <llvm/IR/Function.h>

#include "abi/kernel.hpp"

namespace ingot::compiler {

// Whether the observer could tell the groups apart. It is true of a kernel that is not observed.
bool canObservePacks(llvm::Function& kernel);

// Sets abi::Observer::beginsPack. The observer forgives a write that leaves its bytes as they were,
// so groups that may write the same ones take turns:
//
//   *checked(p) = x      becomes      for (turn < (the lanes' bytes are apart ? 1 : groups))
//                                       if (they are apart || turn == own group) *checked(p) = x
void observePacks(llvm::Function& kernel, const abi::Variant& variant);

}  // namespace ingot::compiler
