// Multiplies float matrices on the tensor cores at float accuracy. A float is exactly the sum of
// three bfloats, and six of the nine products of such parts give all of its product's bits but the
// last.
#pragma once

#include <array>

#include "compiler/nvptx/matrix/instructions.hpp"

namespace ingot::compiler::nvptx {

inline constexpr size_t kPartsOfAFloat = 3;

// The fragments of a lane's two floats, the largest part first.
std::array<llvm::Value*, kPartsOfAFloat> splitFloats(llvm::IRBuilder<>& builder, llvm::Value* first,
                                                     llvm::Value* second);

// As multiplyFragments, with each factor's parts in that order.
Registers multiplyParts(llvm::IRBuilder<>& builder, llvm::ArrayRef<Registers> left,
                        llvm::ArrayRef<Registers> right, const Registers& sums);

}  // namespace ingot::compiler::nvptx
