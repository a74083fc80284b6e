// The CPU pipeline: optimise one thread's code, widen it to a SIMD-group, and loop over those.
#include "compiler/cpu/host.hpp"

#include <llvm/ADT/StringExtras.h>
#include "compiler/cpu/machine.hpp"
#include "compiler/cpu/pass_table.hpp"
#include "compiler/cpu/vector/vectorize.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/line_tables.hpp"
#include "compiler/ir/pass_runner.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

constexpr StringLiteral kLowerInputs =
    "pack-groups,add-parameters,defer-sums,observe-packs,lower-inputs,separate-loops,"
    "hoist-checked-loads";

// Passes that copy code along paths (jump threading, partial redundancy elimination) are left out:
// they turn addresses into phis, which have no lane pattern.
constexpr StringLiteral kOptimizeLoops =
    "function(scalarizer<load-store>,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm),instcombine<no-verify-fixpoint>,loop(indvars,loop-deletion))";

constexpr StringLiteral kUnroll =
    "split-variables,function(instcombine<no-verify-fixpoint>,sroa<modify-cfg>,infer-spaces,lcssa),"
    "choose-unrolling,function(loop(loop-unroll-full),sroa<modify-cfg>,infer-spaces,early-cse<"
    "memssa>,"
    "instcombine<no-verify-fixpoint>,simplifycfg,loop(indvars)),"
    "split-variables,choose-unrolling,function(loop(loop-unroll-full),instsimplify,sroa<modify-cfg>"
    ","
    "infer-spaces,gvn<no-pre;no-load-pre>,instcombine<no-verify-fixpoint>,dse,adce,simplifycfg)";

constexpr StringLiteral kLowerMemory =
    "expand-bulk-memory,function(dce),confine-private-arrays,lower-private-memory,lower-group-"
    "memory,lower-bfloat";

// Hoisting leaves phis of invariant values at the exits of loops, which would hide their patterns.
constexpr StringLiteral kCleanUp =
    "function(early-cse,instcombine<no-verify-fixpoint>,loop-mssa(licm),instsimplify,adce)";

// Each of these may leave loops in another form than the next one needs.
constexpr auto kLoopPasses = std::to_array<StringLiteral>(
    {"hoist-outer-checks", "hoist-checked-loads,hoist-checks", "split-inductions",
     "serialize-loops", "unroll-walks,make-division-total"});

constexpr StringLiteral kCanonicalLoops =
    "function(adce,lower-switch,unreachableblockelim,fix-irreducible,loop-simplify,lcssa)";

constexpr StringLiteral kBuildGroups =
    "split-long-kernel,function(instsimplify,simplifycfg,adce,lcssa),suspend-at-barriers,loop-over-"
    "groups";

constexpr StringLiteral kOptimizeGroup =
    "always-inline,globaldce,function(early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    "simplifycfg,sroa<modify-cfg>,loop-mssa(licm),early-cse,instcombine<no-verify-fixpoint>,adce,"
    "simplifycfg),broadcast-halves-first,split-long-blocks";

// These come last, since instcombine would undo them.
constexpr StringLiteral kLowerForArm64 = "expand-masked-memory,spread-masks,order-atomics";

}  // namespace

Result<abi::Image> generateVectorCode(Module& module, const abi::Variant& variant,
                                      CodeGenFileType form) {
  INGOT_LET(machine, retargetToHost(module, CodeGenOptLevel::Default));
  HostLowering lowering{*machine, variant};
  const std::vector<Pass> passes = hostPasses(lowering);
  const auto run = [&](std::initializer_list<StringRef> pipelines) {
    runPasses(module, join(pipelines, ","), passes, machine.get());
  };

  run({kLowerInputs, kOptimizeLoops, kUnroll, kLowerMemory, kCleanUp, kCanonicalLoops,
       "yield-while-polling"});
  INGOT_TRY(checkNoVectors(*module.getFunction(kKernelName)));
  if (lowering.polls) run({"enclose-critical-sections", kCanonicalLoops});
  for (const StringRef pass : kLoopPasses) run({pass, kCanonicalLoops});
  dump(module, "thread");

  run({"vectorize"});
  dump(module, "simdgroup");
  INGOT_TRY(verify(module, "vectorising"));
  run({kBuildGroups, kOptimizeGroup});
  if (module.getTargetTriple().isAArch64()) run({kLowerForArm64});

  flattenLines(module);
  const auto [entry, scratchBytes] = lowering.groupLoop;
  INGOT_LET(image, emitHostImage(*entry, *machine, scratchBytes, form));
  image.polls = lowering.polls;
  image.summedBuffers = std::move(lowering.summedBuffers);
  return std::move(image);
}

}  // namespace ingot::compiler
