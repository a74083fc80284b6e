#pragma once

#include <llvm/IR/Function.h>

#include <map>

#include "compiler/nvptx/matrix/loops/polynomial.hpp"

namespace ingot::compiler::nvptx {

// Works out the integers that depend on nothing but a thread's place in its group. The entry has
// whole warps and LaneOrder::TensorCore, and threads are numbered as the hardware does.
class ThreadNumbers {
 public:
  explicit ThreadNumbers(const llvm::Function& entry);

  size_t threads() const { return threads_; }

  // Null if the value depends on anything else. The numbers are extended by their signs.
  const PerThread* find(llvm::Value* value);

 private:
  std::optional<PerThread> compute(llvm::Value* value);

  size_t threads_;
  std::map<const llvm::Value*, std::optional<PerThread>> known_;
};

}  // namespace ingot::compiler::nvptx
