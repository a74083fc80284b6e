#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Function.h>

namespace ingot::compiler {

// Which values are the same in all active lanes of a SIMD-group. It is a snapshot: values made
// later count as uniform. The function must be in LCSSA form, so that a value which lanes take
// out of a loop at different times is a phi of its own.
class Uniformity {
 public:
  // The second asks the same of a whole threadgroup, in a GPU's entry.
  enum class Among { Lanes, Threads };

  explicit Uniformity(llvm::Function& function, Among among = Among::Lanes);

  bool isUniform(const llvm::Value* value) const { return !varying_.contains(value); }
  bool isDivergentBranch(const llvm::BasicBlock& block) const { return varying_.contains(&block); }

 private:
  llvm::DenseSet<const llvm::Value*> varying_;
};

}  // namespace ingot::compiler
