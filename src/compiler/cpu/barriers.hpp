#pragma once

#include <llvm/IR/Function.h>

#include <cstdint>

namespace ingot::compiler {

// What a resumable function is given to start, and what it returns when it has finished.
inline constexpr uint32_t kStart = 1;
inline constexpr uint32_t kFinished = 0;
// This bit is set in a point at which the SIMD-group has only yielded.
inline constexpr uint32_t kIsPolling = 1U << 31;

struct Resumable {
  llvm::Function* function;
  uint64_t frameBytes;
  bool hasBarriers;  // Yields count too.
  bool polls;
};

// Replaces a SIMD-group's function by one that returns at each Op::Barrier and Op::Yield. It has
// two more parameters: a frame for the values that it needs after a barrier, and the i32 point to
// go on from, which is what it returned last. The function must be in LCSSA form.
Resumable suspendAtBarriers(llvm::Function& function);

}  // namespace ingot::compiler
