#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler {

// Makes a kernel fit for buffers that are bound at offsets with only this alignment. An atomic
// keeps its own, which the runtime insists on.
//
//   load <4 x float>, ptr addrspace(1) %p, align 16      becomes, for 4,      ..., align 4
void limitAlignment(llvm::Function& kernel, llvm::Align limit);

}  // namespace ingot::compiler
