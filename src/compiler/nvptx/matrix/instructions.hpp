// The tensor cores' instructions, which a whole warp runs together. A fragment is an i32 that holds
// a lane's two 16-bit elements of an 8x8 matrix.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace ingot::compiler::nvptx {

using Registers = llvm::SmallVector<llvm::Value*>;

// One, two or four fragments from threadgroup memory. Hardware lane 8 * i + j gives the address of
// line j of matrix i.
Registers loadFragments(llvm::IRBuilder<>& builder, llvm::Value* line, unsigned count,
                        bool transposed);

llvm::Value* transposeFragment(llvm::IRBuilder<>& builder, llvm::Value* fragment);

// left * right + sums, for 16 rows, 8 columns and a depth of 8 for each of the one or two fragments
// in `right`. `left` has the upper fragment and the lower for each, and `sums` two floats of each.
Registers multiplyFragments(llvm::IRBuilder<>& builder, const llvm::Type& element,
                            const Registers& left, const Registers& right, const Registers& sums);

}  // namespace ingot::compiler::nvptx
