#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler::nvptx {

// A thread that loads only a few bytes and ends cannot keep enough in flight to fill the memory
// bus. So each thread of such a kernel also asks the L2 cache for what its counterpart in a later
// group will load: the group `distance` further along x, if the grid has one. Only addresses that
// follow from a thread's position are asked for, and only if that thread will reach the load.
//
// Run it before the position operations are lowered. The entry block is the prologue.
void prefetchForLaterGroups(llvm::Function& kernel, llvm::Value* distance);

}  // namespace ingot::compiler::nvptx
