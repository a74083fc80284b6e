#pragma once

#include <llvm/IR/Instructions.h>

#include "compiler/nvptx/matrix/loops/thread_numbers.hpp"

namespace ingot::compiler::nvptx {

// Where a half or a bfloat was read from device memory.
struct Origin {
  llvm::LoadInst* load;
  size_t thread;    // The one that loaded it.
  unsigned offset;  // In bytes from the load's address.
  llvm::Type* element;
};

// Follows one thread's float back through shuffles, choices and casts to the 16-bit number that it
// was widened from. All of the warp's lanes must be active.
std::optional<Origin> findOrigin(llvm::Value* value, size_t thread, ThreadNumbers& numbers);

}  // namespace ingot::compiler::nvptx
