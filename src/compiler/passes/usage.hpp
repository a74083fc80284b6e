#pragma once

#include <llvm/IR/Function.h>

#include "abi/kernel.hpp"

namespace ingot::compiler {

// What a prepared kernel touches. Fails if its threadgroup variables are over the limit.
Result<abi::KernelUsage> findUsage(llvm::Function& kernel);

// Whether the block may write anything but its function's own variables.
bool mayWriteSharedMemory(const llvm::BasicBlock& block);

bool mayBeDeviceMemory(const llvm::Value* pointer);

}  // namespace ingot::compiler
