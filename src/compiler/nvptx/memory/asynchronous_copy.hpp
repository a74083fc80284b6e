#pragma once

#include <llvm/IR/IRBuilder.h>

namespace ingot::compiler::nvptx {

enum class Caching { AllLevels, SecondLevel };

// Starts a copy of 16 bytes from device memory to threadgroup memory, whose addresses are an i64
// and an i32. If `bytesToRead` is given, zeros stand for the rest.
void startAsynchronousCopy(llvm::IRBuilder<>& builder, Caching caching, llvm::Value* destination,
                           llvm::Value* source, llvm::Value* bytesToRead);

}  // namespace ingot::compiler::nvptx
