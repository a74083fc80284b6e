#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/loop_facts.hpp"
#include "compiler/nvptx/divergence.hpp"

namespace ingot::compiler::nvptx {

// Lets a warp that has reached a block tell whether all of its group's warps do, without meeting
// them. It works out the branches on the way as each of the others would.
class Arrival {
 public:
  // Gives none if a branch depends on more than Op::SimdGroup and values that the group shares.
  // `uniformity` is among threads, and `divergent` comes from it.
  static std::optional<Arrival> at(llvm::BasicBlock& block, const LoopFacts& facts,
                                   const Uniformity& uniformity, const BlockSet& divergent);

  // Builds an i1 in that block, which is the same in all the warps that get there.
  llvm::Value* buildIsOfAll(llvm::IRBuilder<>& builder, unsigned warps) const;

 private:
  struct Branch {
    llvm::Value* condition;
    bool isTaken;
  };

  bool addSteps(llvm::Value* value, const Uniformity& uniformity);

  llvm::SmallVector<Branch> branches_;                  // The nearest comes first.
  llvm::SmallSetVector<llvm::Instruction*, 16> steps_;  // Each follows its operands.
};

}  // namespace ingot::compiler::nvptx
