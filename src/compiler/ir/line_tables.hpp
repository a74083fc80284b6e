// Neutral code carries line tables, in which the standard library's code has the line of its call.
#pragma once

#include <llvm/IR/Module.h>

namespace ingot::compiler {

// Gives `function` the place in the source of `model`, if that has one.
void placeLike(llvm::Function& function, const llvm::Function& model);

// Whether `caller` has its place from `callee`, as the entry that wraps a kernel or an intersection
// function has.
bool isEntryOf(const llvm::DISubprogram& caller, const llvm::DISubprogram& callee);

void setName(llvm::DISubprogram& function, llvm::StringRef name);

// The inliner needs a line on every call, also on those that a pass has made.
void placeCalls(llvm::Module& module);

// Whether the function is one that a user wrote, as far as line tables tell.
bool isUsers(const llvm::Function& function);

// Gives the instances of templates names that a finding can show: in MSL's words, and with no
// arguments if those are long.
void respellFunctions(llvm::Module& module);

// Leaves only line tables of what -g describes. To NVIDIA's assembler, any more asks for
// unoptimised code.
void dropVariables(llvm::Module& module);

// Leaves each instruction only its own file and line, or else those of the one before it, and gives
// every function a scope for them. So passes may move code between functions at will, as long as
// this runs before LLVM next relies on the scopes.
void flattenLines(llvm::Module& module);

}  // namespace ingot::compiler
