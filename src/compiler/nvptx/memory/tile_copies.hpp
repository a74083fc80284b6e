// Turns the moving of elements into threadgroup memory, in a loop, into copies that staging.hpp can
// pipeline. At a matrix's edge, the threads that are outside it copy from a constant full of zeros.
//
//   for (…) { barrier; for (j = 0; j < 8; ++j) tile[j] = row < rows ? source[j] : 0; barrier; … }
// becomes
//   for (…) { barrier; memcpy(tile, row < rows ? source : zeros, 16); barrier; … }
#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler::nvptx {

// The entry's short loops are unrolled already.
void formTileCopies(llvm::Function& entry);

// Whether the pointer is to the start of those zeros.
bool pointsToZeros(const llvm::Value* pointer);

}  // namespace ingot::compiler::nvptx
