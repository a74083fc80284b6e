// The CPU pipeline: optimise one thread's code, widen it to a SIMD-group, and loop over those.
#include "compiler/cpu/group_loop.hpp"
#include "compiler/cpu/host.hpp"
#include "compiler/cpu/inputs.hpp"
#include "compiler/cpu/machine.hpp"
#include "compiler/cpu/scalar/bfloat.hpp"
#include "compiler/cpu/scalar/bulk_memory.hpp"
#include "compiler/cpu/scalar/inductions.hpp"
#include "compiler/cpu/scalar/private_memory.hpp"
#include "compiler/cpu/scalar/unroll_budget.hpp"
#include "compiler/cpu/scalar/unroll_hints.hpp"
#include "compiler/cpu/scalar/waits.hpp"
#include "compiler/cpu/vector/vectorize.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/pass_runner.hpp"
#include "compiler/passes/division.hpp"
#include "compiler/passes/private_arrays.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

// Passes that copy code along paths (jump threading, partial redundancy elimination) are left out:
// they turn addresses into phis, which have no lane pattern.
constexpr StringLiteral kOptimizeLoops =
    "function(scalarizer<load-store>,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm),instcombine<no-verify-fixpoint>,loop(indvars,loop-deletion))";

constexpr StringLiteral kUnroll =
    "function(loop(loop-unroll-full),sroa<modify-cfg>,infer-spaces,early-cse<memssa>,"
    "instcombine<no-verify-fixpoint>,simplifycfg,loop(indvars,loop-unroll-full),sroa<modify-cfg>,"
    "infer-spaces,gvn<no-pre;no-load-pre>,instcombine<no-verify-fixpoint>,dse,adce,simplifycfg)";

// Hoisting leaves phis of invariant values at the exits of loops, which would hide their patterns.
constexpr StringLiteral kCleanUp =
    "function(early-cse,instcombine<no-verify-fixpoint>,loop-mssa(licm),instsimplify,adce)";

constexpr StringLiteral kCanonicalLoops =
    "function(adce,lower-switch,unreachableblockelim,fix-irreducible,loop-simplify,lcssa)";

constexpr StringLiteral kBeforeBarriers = "function(instsimplify,simplifycfg,adce,lcssa)";

constexpr StringLiteral kOptimizeGroup =
    "always-inline,globaldce,function(early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    "simplifycfg,sroa<modify-cfg>,loop-mssa(licm),early-cse,instcombine<no-verify-fixpoint>,adce,"
    "simplifycfg)";

// Only the last SIMD-group of a threadgroup can be short of lanes.
Value* existingLanes(IRBuilderBase& builder, Function& function, const abi::Variant& variant) {
  if (variant.groupSize && abi::volume(*variant.groupSize) % abi::kSimdWidth == 0) {
    return builder.getInt32(~0U);
  }
  Value* width = builder.getInt32(abi::kSimdWidth);
  Value* left = builder.CreateSub(threadsInGroup(builder, function.getArg(kRun), variant),
                                  builder.CreateMul(function.getArg(kSimdGroup), width));
  Value* lanes = builder.CreateBinaryIntrinsic(Intrinsic::umin, left, width);
  return builder.CreateLShr(builder.getInt32(~0U), builder.CreateSub(width, lanes));
}

// Selecting, scheduling and allocating take time that grows with the square of a block's length.
void splitLongBlocks(Function& function) {
  constexpr unsigned kLongestBlock = 256;
  for (BasicBlock& block : function) {
    const auto rest = make_range(block.getFirstNonPHIIt(), block.end());
    if (!hasNItemsOrMore(rest, kLongestBlock * 3 / 2)) continue;
    // LLVM joins no block whose address has been taken to the one before it.
    BlockAddress::get(block.splitBasicBlock(std::next(rest.begin(), kLongestBlock)));
  }
}

}  // namespace

Result<abi::Image> generateVectorCode(Module& module, const abi::Variant& variant,
                                      CodeGenFileType form) {
  INGOT_LET(machine, retargetToHost(module, CodeGenOptLevel::Default));
  const auto run = [&](StringRef passes) { runPasses(module, passes, machine.get()); };

  Function& thread =
      *lowerInputs(module, variant, {PointerType::get(module.getContext(), kPrivateSpace)});
  run(kOptimizeLoops);
  markLoopsWorthUnrolling(thread);
  limitUnrolling(thread);
  run(kUnroll);
  expandBulkMemory(thread);
  confinePrivateArrays(thread);
  const uint64_t privateBytes = lowerPrivateMemory(thread, thread.getArg(kInputCount));
  lowerHostGroupMemory(thread);
  lowerBFloat(thread);
  run(kCleanUp);
  run(kCanonicalLoops);
  const bool polls = yieldWhilePolling(thread);
  if (polls) {
    encloseCriticalSections(thread);
    run(kCanonicalLoops);
  }
  splitInductions(thread);
  makeDivisionTotal(thread);
  run(kCanonicalLoops);
  dump(module, "thread");

  INGOT_LET(simdGroup, vectorize(thread, [&](IRBuilderBase& builder, Function& function) {
              return existingLanes(builder, function, variant);
            }));
  dump(module, "simdgroup");
  INGOT_TRY(verify(module, "vectorising"));
  run(kBeforeBarriers);

  const GroupLoop loop = buildGroupLoop(suspendAtBarriers(*simdGroup), privateBytes, variant);
  run(kOptimizeGroup);
  splitLongBlocks(*loop.entry);
  INGOT_LET(image, emitHostImage(*loop.entry, *machine, loop.scratchBytes, form));
  image.polls = polls;
  return std::move(image);
}

}  // namespace ingot::compiler
