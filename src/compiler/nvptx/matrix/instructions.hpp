// The tensor cores' instructions, which a whole warp runs together. A fragment is an i32 that holds
// a lane's two 16-bit elements of an 8x8 matrix.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace ingot::compiler::nvptx {

using Registers = llvm::SmallVector<llvm::Value*>;

// Whether one of the functions below built it.
bool isMatrixInstruction(const llvm::Instruction& instruction);

// One, two or four fragments from threadgroup memory. Hardware lane 8 * i + j gives the address of
// line j of matrix i.
Registers loadFragments(llvm::IRBuilder<>& builder, llvm::Value* line, unsigned count,
                        bool transposed);

// The i32 address that such a load reads, or null if this is none.
llvm::Use* addressOfFragments(llvm::Instruction& instruction);

llvm::Value* transposeFragment(llvm::IRBuilder<>& builder, llvm::Value* fragment);

// left * right + sums, for 16 rows, 8 columns and a depth of 8 for each of the one or two fragments
// in `right`. `left` has the upper fragment and the lower for each, and `sums` two floats of each.
Registers multiplyFragments(llvm::IRBuilder<>& builder, const llvm::Type& element,
                            const Registers& left, const Registers& right, const Registers& sums);

// Hopper's product for four warps, which reads both factors from threadgroup memory.
struct WarpGroupProduct {
  struct Factor {
    llvm::Value* descriptor;  // An i64.
    bool isAlongDepth;        // Neighbours in memory are terms of one sum.
    unsigned stepBytes;       // From one 16 terms to the next.
  };

  const llvm::Type* element;
  Factor left;
  Factor right;
  unsigned columns;
  unsigned steps;
  unsigned blockBytes;  // In the left factor, from the 64 rows of one part of `sums` to the next's.
};

// Adds to the sums, which are columns / 2 floats for each block, and waits for the result.
Registers multiplyInWarpGroup(llvm::IRBuilder<>& builder, const WarpGroupProduct& product,
                              const Registers& sums);

}  // namespace ingot::compiler::nvptx
