// Makes one product of the whole threadgroup out of a loop in which each SIMD-group loads its own
// small tiles from device memory and multiplies them.
//
//   for (k = 0; k < depth; k += 32) sums += load(a + row * lda + k) * load(b + k * ldb + column);
// becomes
//   if (all warps are here, the factors are aligned, and no index wraps round)
//     sums += the thread's part of (the group's rows of a) * (its columns of b);
//   else
//     for (…) …
//
// NVIDIA's first-level cache cannot feed the tensor cores that way, so the factors go through
// shared memory instead, as staged_product.hpp says.
#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler::nvptx {

// The entry has LaneOrder::TensorCore, and still has Op::Lane, Op::SimdGroup and
// Op::MatrixMultiply. Its loops are simplified, and in LCSSA form, which this does not keep.
void stageProductLoops(llvm::Function& entry, uint32_t capability);

}  // namespace ingot::compiler::nvptx
