#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

namespace ingot::compiler {

// Sees through the private arrays that hold nothing but pointers, such as one to each of a thread's
// rows. It describes the kernel as it was when this was made.
class PointerArrays {
 public:
  using Objects = llvm::SmallSetVector<const llvm::Value*, 4>;

  explicit PointerArrays(llvm::Function& kernel);

  // What the pointer may point into: its underlying objects, and for each that is loaded from such
  // an array, those of all that is stored there.
  Objects objectsOf(const llvm::Value* pointer) const;

  // Gives the buffer for each pointer that is loaded from an array which serves only one.
  llvm::DenseMap<llvm::Value*, llvm::Value*> soleBuffers() const;

 private:
  llvm::DenseMap<llvm::Value*, const llvm::AllocaInst*> arraysOfLoads_;
  llvm::DenseMap<const llvm::AllocaInst*, Objects> storedObjects_;
};

}  // namespace ingot::compiler
