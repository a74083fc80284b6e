// The operands of Op::TileProduct, which adds left * right to a tile of floats.
//
// SIMD-groups lie over the tile in rows, `groupsAcross` to a row, and each has an equal part. A
// thread's sums are in the order of stdlib/ingot/tensors/layouts.h. All threads of the group pass
// the same operands, but for their sums.
#pragma once

#include <llvm/IR/Instructions.h>

namespace ingot::compiler {

struct TileProduct {
  enum Flags : unsigned { kBfloat = 1, kLeftIsTransposed = 2, kRightIsTransposed = 4 };

  // The first five are constants. A factor then has a pointer, an i64 stride in elements, and the
  // number of its rows or columns that exist. Any others read as zeros.
  enum Operand : unsigned { kLeft = 5, kRight = 8, kDepth = 11, kSums = 12 };

  explicit TileProduct(const llvm::CallInst& call) {
    unsigned next = 0;
    for (unsigned* field : {&rows, &columns, &simdGroups, &groupsAcross, &flags})
      *field = llvm::cast<llvm::ConstantInt>(call.getArgOperand(next++))->getZExtValue();
  }

  unsigned rows = 0;
  unsigned columns = 0;
  unsigned simdGroups = 0;
  unsigned groupsAcross = 0;
  unsigned flags = 0;  // The factors are halves, unless this says bfloats.
};

}  // namespace ingot::compiler
