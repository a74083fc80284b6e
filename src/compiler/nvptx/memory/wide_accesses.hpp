#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler::nvptx {

// Marks an access whose address has just been tested.
inline constexpr llvm::StringLiteral kTestedAlignment = "ingot.tested_alignment";

// A wide access to a misaligned address loses the device. Where the alignment is not certain, this
// tests the address, and falls back on narrow accesses. Both forms are predicated, since a branch
// would keep the assembler from starting later loads early. Run it after loads are merged.
//
//   load <2 x float>, ptr addrspace(1) %p, align 8
// becomes
//   @aligned ld.global.v2.b32 {x, y}, [p];
//   @!aligned ld.global.b32 x, [p];
//   @!aligned ld.global.b32 y, [p+4];
void guardWideAccesses(llvm::Function& kernel);

}  // namespace ingot::compiler::nvptx
