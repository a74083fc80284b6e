#include "compiler/cpu/pass_table.hpp"

#include "compiler/cpu/arm64/atomics.hpp"
#include "compiler/cpu/arm64/masked_memory.hpp"
#include "compiler/cpu/arm64/masks.hpp"
#include "compiler/cpu/half_broadcasts.hpp"
#include "compiler/cpu/inputs.hpp"
#include "compiler/cpu/long_code.hpp"
#include "compiler/cpu/scalar/bfloat.hpp"
#include "compiler/cpu/scalar/bulk_memory.hpp"
#include "compiler/cpu/scalar/deferred_sums.hpp"
#include "compiler/cpu/scalar/hoisted_checks.hpp"
#include "compiler/cpu/scalar/hoisted_loads.hpp"
#include "compiler/cpu/scalar/inductions.hpp"
#include "compiler/cpu/scalar/observed_packs.hpp"
#include "compiler/cpu/scalar/packing.hpp"
#include "compiler/cpu/scalar/private_memory.hpp"
#include "compiler/cpu/scalar/serial_loops.hpp"
#include "compiler/cpu/scalar/unrolling.hpp"
#include "compiler/cpu/scalar/variable_parts.hpp"
#include "compiler/cpu/scalar/waits.hpp"
#include "compiler/cpu/scalar/walks.hpp"
#include "compiler/cpu/vector/vectorize.hpp"
#include "compiler/passes/pass_table.hpp"

namespace ingot::compiler {

using namespace llvm;

std::vector<Pass> hostPasses(HostLowering& lowering) {
  constexpr unsigned kLoops = kInlined | kClosedLoops | kSimpleLoops;
  abi::Variant& variant = lowering.variant;
  std::vector<Pass> passes{
      {"pack-groups", kInlined,
       [&](Function& kernel) {
         variant.isPacked = variant.isPacked && canPackGroups(kernel, variant);
         if (variant.isPacked) packGroups(kernel, variant);
       }},
      {"add-parameters", kInlined,
       [&](Function& kernel) {
         addParameters(kernel, variant, PointerType::get(kernel.getContext(), kPrivateSpace));
       }},
      {"defer-sums", kInlined | kHasParameters,
       [&](Function& kernel) { lowering.summedBuffers = deferSums(kernel); }},
      {"observe-packs", kInlined | kHasParameters,
       [&](Function& kernel) { observePacks(kernel, variant); }},
      {"lower-inputs", kHasParameters, [&](Function& kernel) { lowerInputs(kernel, variant); }},
      {"separate-loops", kAnyForm, separateLoops},
      {"hoist-checked-loads", kAnyForm, hoistCheckedLoads},
      {"split-variables", kInlined | kClosedLoops, splitVariables},
      {"choose-unrolling", kInlined | kClosedLoops, chooseUnrolling},
      {"expand-bulk-memory", kAnyForm, expandBulkMemory},
      {"lower-private-memory", kInlined | kHasParameters,
       [&](Function& kernel) {
         lowering.privateBytes = lowerPrivateMemory(kernel, kernel.getArg(kInputCount));
       }},
      {"lower-group-memory", kInlined | kHasParameters,
       [&](Function& kernel) { lowerHostGroupMemory(kernel, variant); }},
      {"lower-bfloat", kAnyForm, lowerBFloat},
      {"yield-while-polling", kLoops,
       [&](Function& kernel) { lowering.polls = yieldWhilePolling(kernel); }},
      {"enclose-critical-sections", kInlined, encloseCriticalSections},
      {"hoist-outer-checks", kLoops, hoistOuterChecks},
      {"hoist-checks", kLoops, hoistChecks},
      {"split-inductions", kLoops, splitInductions},
      {"serialize-loops", kLoops | kHasParameters,
       [&](Function& kernel) { serializeLoops(kernel, lowering.machine); }},
      {"unroll-walks", kLoops, unrollWalks},
      {"vectorize", kLoops | kHasParameters | kScalar | kNoVariables,
       [&](Function& kernel) {
         vectorize(kernel, [&](IRBuilderBase& builder) { return existingLanes(builder, variant); });
       }},
      {"split-long-kernel", kAnyForm, splitLongKernel},
      {"suspend-at-barriers", kClosedLoops,
       [&](Function& kernel) { lowering.simdGroup = suspendAtBarriers(kernel); }},
      {"loop-over-groups", kHasParameters,
       [&](Function&) {
         lowering.groupLoop = buildGroupLoop(lowering.simdGroup, lowering.privateBytes, variant);
       }},
      {"broadcast-halves-first", kAnyForm, broadcastHalvesFirst},
      {"split-long-blocks", kAnyForm, splitLongBlocks},
      {"expand-masked-memory", kAnyForm, expandMaskedMemory},
      {"spread-masks", kAnyForm, spreadMasks},
      {"order-atomics", kAnyForm, orderAtomics},
  };
  append_range(passes, neutralPasses());
  return passes;
}

}  // namespace ingot::compiler
