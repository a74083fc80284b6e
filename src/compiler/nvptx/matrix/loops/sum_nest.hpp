// A loop that does nothing but add products of matrices to sums, or two such loops, one within the
// other.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include <optional>

namespace ingot::compiler::nvptx {

// An 8x8 matrix of sums, of which each lane has two.
struct SumChain {
  llvm::SmallVector<llvm::CallInst*> multiplies;  // In one iteration, each adds to the next.
  std::array<llvm::Value*, 2> initial;            // Before the nest.
  std::array<llvm::Value*, 2> result;             // After an iteration.
};

struct SumNest {
  llvm::Loop* outer;
  llvm::Loop* inner;  // It is one block, and may be the outer loop too.
  llvm::SmallVector<SumChain, 0> chains;
};

// The loops are simplified, and in LCSSA form. Any barriers in them are allowed.
std::optional<SumNest> asSumNest(llvm::Loop& outer, llvm::Loop& inner);

// Looks through the phis that only take a value out of a loop.
llvm::Value* withinLoop(llvm::Value* value);

}  // namespace ingot::compiler::nvptx
