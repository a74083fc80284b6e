#include "compiler/nvptx/pass_table.hpp"

#include "compiler/nvptx/early_start.hpp"
#include "compiler/nvptx/lockstep.hpp"
#include "compiler/nvptx/matrix/copy_order.hpp"
#include "compiler/nvptx/matrix/loops/product_loops.hpp"
#include "compiler/nvptx/matrix/shuffled.hpp"
#include "compiler/nvptx/matrix/tensor_cores.hpp"
#include "compiler/nvptx/memory/banks/swizzling.hpp"
#include "compiler/nvptx/memory/batches.hpp"
#include "compiler/nvptx/memory/staging.hpp"
#include "compiler/nvptx/memory/tile_copies.hpp"
#include "compiler/nvptx/memory/unrolling.hpp"
#include "compiler/nvptx/memory/wide_accesses.hpp"
#include "compiler/nvptx/memory/wide_copies.hpp"
#include "compiler/nvptx/scalar_ops.hpp"
#include "compiler/passes/pass_table.hpp"

namespace ingot::compiler::nvptx {

using namespace llvm;

std::vector<Pass> gpuPasses(LaneOrder order, uint32_t groupMemoryBytes, uint32_t capability) {
  std::vector<Pass> passes{
      {"keep-lockstep", kInlined, keepLockstep},
      {"lower-special-functions", kAnyForm, lowerSpecialFunctions},
      {"scope-atomics", kAnyForm, scopeAtomics},
      {"lower-lanes", kAnyForm, [order](Function& kernel) { lowerLanes(kernel, order); }},
      {"stage-product-loops", kInlined | kClosedLoops,
       [capability](Function& kernel) { stageProductLoops(kernel, capability); }},
      {"form-tile-copies", kAnyForm, formTileCopies},
      {"copy-in-hardware-order", kInlined | kClosedLoops, copyInHardwareOrder},
      {"multiply-on-tensor-cores", kInlined, multiplyOnTensorCores},
      {"multiply-by-shuffles", kInlined, multiplyByShuffles},
      {"pipeline-tile-loops", kClosedLoops,
       [groupMemoryBytes](Function& kernel) { pipelineTileLoops(kernel, groupMemoryBytes); }},
      {"widen-copies", kAnyForm, widenCopies},
      {"unroll-short-loops", kClosedLoops, unrollShortLoops},
      {"unroll-for-loads", kClosedLoops, unrollForLoads},
      {"batch-accesses", kAnyForm, batchAccesses},
      {"allow-early-start", kAnyForm, allowEarlyStart},
      {"guard-wide-accesses", kAnyForm, guardWideAccesses},
      {"swizzle-group-memory", kAnyForm, swizzleGroupMemory},
      {"divide-over-full-range", kAnyForm, divideOverFullRange},
  };
  append_range(passes, neutralPasses());
  return passes;
}

}  // namespace ingot::compiler::nvptx
