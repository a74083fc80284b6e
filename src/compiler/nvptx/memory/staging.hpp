// Overlaps the copying of tiles into threadgroup memory with the work on earlier ones.
//
//   for (…) { barrier; tile[i] = source[k]; barrier; work(tile); }
//
// gets a loop ahead of it that runs all but the last iterations. There each iteration has a replica
// of the whole threadgroup memory, which asynchronous copies fill a round early. The original loop
// then leaves the real memory as the kernel expects it, and also serves misaligned sources. A
// thread may copy zeros instead, as tile_copies.hpp says.
#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler::nvptx {

// It has cp.async.
inline constexpr uint32_t kFirstWithAsynchronousCopies = 80;

// The entry has so many bytes of threadgroup memory, and no [[threadgroup(n)]] arguments. Its loops
// are simplified, and in LCSSA form.
void pipelineTileLoops(llvm::Function& entry, uint32_t groupMemoryBytes);

}  // namespace ingot::compiler::nvptx
