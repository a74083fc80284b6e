#pragma once

#include <llvm/IR/IRBuilder.h>

#include <array>

namespace ingot::compiler {

// A thread's first bad access. It stays in registers until the thread ends, so that a check costs
// little code.
class FirstFailure {
 public:
  explicit FirstFailure(llvm::Function& kernel);

  // The values are those of an abi::BadAccess.
  void note(llvm::IRBuilder<>& builder, uint32_t site, llvm::Value* target, llvm::Value* offset,
            llvm::Value* bytes);

  // Call it after the last `note`.
  void reportAtExits() const;

 private:
  // Sites are numbered from 1 here.
  enum Field { kNumber, kTarget, kOffset, kBytes };

  void reportBefore(llvm::Instruction* exit) const;
  llvm::Value* load(llvm::IRBuilder<>& builder, Field field) const {
    return builder.CreateLoad(variables_[field]->getAllocatedType(), variables_[field]);
  }

  llvm::Function& kernel_;
  std::array<llvm::AllocaInst*, 4> variables_{};
  bool isUsed_ = false;
};

}  // namespace ingot::compiler
