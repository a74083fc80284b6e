// Proves that the sums of all of a group's warps are parts of one product of two matrices in device
// memory, each of which the warps read whole.
#pragma once

#include "compiler/nvptx/matrix/loops/nest_algebra.hpp"
#include "compiler/nvptx/matrix/loops/sum_nest.hpp"
#include "compiler/nvptx/matrix/staged_product.hpp"

namespace ingot::compiler::nvptx {

struct GroupProduct {
  struct Factor {
    Polynomial start;
    Polynomial lineBytes;  // From a line of neighbours in memory to the next.
  };

  ProductShape shape;
  Factor left;
  Factor right;
  unsigned depth;  // The terms that one iteration of the inner loop adds.

  // A thread's sums are at the same offsets from its own place as any other's. The offsets are in
  // the order of the chains, with two for each.
  llvm::SmallVector<Place, 0> threads;
  llvm::SmallVector<Place> offsets;
};

// `iteration` counts those of the inner loop from the start of the nest.
std::optional<GroupProduct> asGroupProduct(const SumNest& nest, const Polynomial& iteration,
                                           NestAlgebra& algebra, ThreadNumbers& numbers);

}  // namespace ingot::compiler::nvptx
