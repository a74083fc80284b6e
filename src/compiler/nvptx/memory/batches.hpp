// Kernels that are written for Apple's GPUs have few threads, each of which loads one element at a
// time. On NVIDIA's they wait on latency, unless each thread has many bytes on their way at once.
#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler::nvptx {

// What a thread's loads may hold of its registers. In the largest groups it has 64 of those.
int64_t mostBytesInFlight(const llvm::Function& kernel);

// Gives a run of accesses to device memory a second version, in which all the loads come first and
// neighbours are one access. A test of the addresses chooses it.
//
//   c[i] = a[i] + 1; c[i + 1] = a[i + 1] + 1;
// becomes
//   if (both are aligned, and apart or equal) { *(float2*)&c[i] = *(float2*)&a[i] + 1; } else { … }
void batchAccesses(llvm::Function& kernel);

}  // namespace ingot::compiler::nvptx
