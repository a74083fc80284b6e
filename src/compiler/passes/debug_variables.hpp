// What a debugger needs of a kernel, beyond what Clang has described.
#pragma once

#include <llvm/IR/Module.h>

#include "abi/kernel.hpp"

namespace ingot::compiler {

// Keeps each of the user's variables in memory, with a Note::Kept. Gives each of the user's
// functions its threadgroup variables, and the thread's position, as local variables.
void exposeVariables(llvm::Module& module);

// Takes the lines from the code that sets up a call, and the user's name from the entries that wrap
// a function. A debugger then stops at a function's first statement, where its arguments are set.
// Every call must have been inlined.
void hideGeneratedCode(llvm::Function& kernel);

// A dispatch carries only the textures and samplers that the kernel uses, but each has a variable.
// The others become null.
void clearUnusedArguments(llvm::Function& kernel, const abi::KernelUsage& usage);

}  // namespace ingot::compiler
