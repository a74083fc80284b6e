#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler::nvptx {

// Assigning a vector or a struct is a memcpy, which LLVM lowers to 8 bytes at a time, waiting for
// each. This makes a short one read all its bytes first, 16 at a time. Where the type promises
// less alignment than that, batchAccesses later tests the address.
void widenCopies(llvm::Function& kernel);

}  // namespace ingot::compiler::nvptx
