#pragma once

#include <llvm/IR/Function.h>

#include <cstdint>

namespace ingot::compiler::nvptx {

// The abi::Image::storeGranule of a kernel whose operations are not yet lowered.
uint32_t storeGranule(llvm::Function& kernel);

}  // namespace ingot::compiler::nvptx
