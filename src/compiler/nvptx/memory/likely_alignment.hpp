#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/Alignment.h>

namespace ingot::compiler::nvptx {

// The alignment that addresses would have if every buffer's offset, and every size or stride among
// a kernel's arguments, were a round number. They mostly are, so this is worth a test at run time.
class LikelyAlignment {
 public:
  explicit LikelyAlignment(llvm::Function& kernel);

  llvm::Align of(const llvm::Value* pointer) const;

 private:
  unsigned zerosOf(const llvm::Value* value) const;
  unsigned derive(const llvm::Instruction& instruction) const;

  const llvm::DataLayout& layout_;
  llvm::DenseMap<const llvm::Value*, unsigned> zeros_;  // Trailing zero bits.
};

}  // namespace ingot::compiler::nvptx
