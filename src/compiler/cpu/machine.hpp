#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>

#include "abi/kernel.hpp"

namespace ingot::compiler {

// Makes the module one for this machine's CPU, and returns the code generator for it.
Result<std::unique_ptr<llvm::TargetMachine>> retargetToHost(llvm::Module& module,
                                                            llvm::CodeGenOptLevel level);

// Generates the object file or its assembly text, whose one external symbol is `entry`.
Result<abi::Image> emitHostImage(llvm::Function& entry, llvm::TargetMachine& machine,
                                 uint64_t scratchBytes, llvm::CodeGenFileType form);

}  // namespace ingot::compiler
