// Tells the observer of a loop's accesses to neighbouring bytes many at a time:
//
//   for (j < n) *checked(q + j) = *checked(p + j)
//
// becomes
//
//   observe(p, n elements)
//   for (j < n) { if (j % 64 == 0) observe(q + j, up to 64 elements); q[j] = p[j] }
//
// The observer compares written bytes before and after, and other threads wait for that. So writes
// are told in short strips, with no other access between one strip and the next.
#pragma once

#include "compiler/ir/checked_pointer.hpp"
#include "compiler/ir/loop_facts.hpp"

namespace ingot::compiler {

// The addresses of an observed check that each round of a loop passes. The values are those before
// the loop.
struct Sweep {
  // Whether nothing in the loop orders accesses, and all its rounds run to their end.
  static bool suits(const llvm::Loop& loop);
  // Whether the check has a sweep in such a loop, if its pointer moves by this step.
  static bool suits(CheckedPointer check, const llvm::SCEV* step, const llvm::Loop& loop,
                    const llvm::DominatorTree& dominators);

  // Whether the lane's bytes are its own. Otherwise a strip would hide the values that it
  // overwrote.
  llvm::Value* testApart(llvm::IRBuilderBase& builder) const;

  void observeAll(llvm::IRBuilderBase& builder, llvm::Value* applies) const;
  // These are the header and the latch of the loop's copy, and the check's twin in it.
  void observeStrips(llvm::BasicBlock& header, const llvm::BasicBlock& latch,
                     llvm::Instruction& twin) const;

  CheckedPointer check;
  llvm::Value* first;  // An i64, like the next.
  llvm::Value* rounds;
  int64_t step;
};

}  // namespace ingot::compiler
