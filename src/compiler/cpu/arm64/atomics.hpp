#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler {

// Before version 3.2, MSL had no fences, so kernels pass data between threadgroups through relaxed
// atomics alone. On x86 every atomic read acquires and every atomic write releases. This gives the
// same order to those that another CPU thread may see, in all the functions of the kernel's module:
//
//   atomicrmw add ptr %p, i32 1 monotonic      becomes      atomicrmw add ptr %p, i32 1 acq_rel
void orderAtomics(llvm::Function& kernel);

}  // namespace ingot::compiler
