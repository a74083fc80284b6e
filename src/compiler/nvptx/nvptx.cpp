#include "compiler/nvptx/nvptx.hpp"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>

#include "abi/ptx_entry.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/pass_runner.hpp"
#include "compiler/nvptx/collectives.hpp"
#include "compiler/nvptx/divergence.hpp"
#include "compiler/nvptx/entry.hpp"
#include "compiler/nvptx/lane_order.hpp"
#include "compiler/nvptx/matrix/tile_products.hpp"
#include "compiler/nvptx/memory/prefetch.hpp"
#include "compiler/nvptx/memory/staging.hpp"
#include "compiler/nvptx/memory/store_granule.hpp"
#include "compiler/nvptx/pass_table.hpp"
#include "compiler/nvptx/symbols.hpp"
#include "compiler/nvptx/whole_warp_barriers.hpp"
#include "compiler/passes/alignment.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

struct Generation {
  uint32_t capability;
  const char* features;  // The oldest PTX that serves, so that the oldest drivers do.
};

// The newest come first. A driver compiles a generation's code for any later GPU too.
constexpr auto kGenerations = std::to_array<Generation>({{120, "+ptx87"},
                                                         {100, "+ptx86"},
                                                         {90, "+ptx80"},
                                                         {89, "+ptx80"},
                                                         {86, "+ptx80"},
                                                         {80, "+ptx80"},
                                                         {75, "+ptx80"},
                                                         {abi::kMinComputeCapability, "+ptx80"}});

Result<std::unique_ptr<TargetMachine>> makeMachine(const Function& entry, uint32_t capability) {
  static std::once_flag initialised;
  std::call_once(initialised, [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  });
  const auto* generation = find_if(
      kGenerations, [&](const Generation& known) { return known.capability <= capability; });
  if (generation == kGenerations.end()) {
    return fail(ErrorKind::Unsupported, "cannot compile for sm_{}: the oldest target is sm_{}",
                capability, abi::kMinComputeCapability);
  }
  const Triple& triple = entry.getParent()->getTargetTriple();
  std::string error;
  const llvm::Target* target = TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) return fail(ErrorKind::Internal, "internal error: {}", error);
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple,
      fmt::format("sm_{}{}", generation->capability, nvptx::isForOneGeneration(entry) ? "a" : ""),
      generation->features, {}, std::nullopt, std::nullopt, CodeGenOptLevel::Aggressive));
}

// Matrices are found in memory by how addresses depend on Op::Lane, so it stays until then.
constexpr StringLiteral kUseTensorCores =
    "function(loop-simplify,lcssa),stage-product-loops,form-tile-copies,function(lcssa),"
    "copy-in-hardware-order,multiply-on-tensor-cores,lower-lanes,"
    "function(adce,early-cse,instcombine<no-verify-fixpoint>,loop-mssa(licm),adce)";

void optimise(Module& module, nvptx::LaneOrder order, const abi::KernelUsage& usage,
              const abi::Target& target, const abi::Variant& variant, TargetMachine& machine) {
  const std::vector<Pass> passes =
      nvptx::gpuPasses(order, usage.staticGroupMemory, target.computeCapability);
  const auto run = [&](StringRef pipeline) { runPasses(module, pipeline, passes, &machine); };
  const bool usesTensorCores = order == nvptx::LaneOrder::TensorCore;
  run("lower-special-functions,scope-atomics");
  if (!usesTensorCores) run("lower-lanes");
  run("always-inline,default<O3>");
  if (usesTensorCores) {
    dump(module, "matrices");
    run(kUseTensorCores);
  }
  if (target.computeCapability >= nvptx::kFirstWithAsynchronousCopies &&
      usage.groupMemorySlots.none())
    run("function(loop-simplify,lcssa),pipeline-tile-loops");
  run("multiply-by-shuffles,confine-private-arrays,widen-copies,divide-over-full-range");
  run("function(loop-simplify,lcssa),unroll-for-loads,batch-accesses,function(adce)");
  if (target.computeCapability >= abi::kFirstToStartEarly && !variant.isForLongGrids)
    run("allow-early-start");
  if (hasUncertainAlignment(*module.getFunction(kKernelName)))
    run("function(load-store-vectorizer),guard-wide-accesses");
  // Neighbours could not be merged once their addresses are swizzled.
  if (usage.staticGroupMemory != 0 || usage.groupMemorySlots.any())
    run("function(load-store-vectorizer),swizzle-group-memory");
}

}  // namespace

Result<abi::Image> generatePtx(Module& module, const abi::Kernel& kernel, const abi::Target& target,
                               const abi::Variant& variant) {
  Function& body = *module.getFunction(kKernelName);
  const uint32_t storeGranule = nvptx::storeGranule(body);
  // A loop's counter would seem to differ between lanes if its header were another loop's exit.
  runPasses(module,
            "function(loop-simplify,lcssa),unroll-short-loops,function(loop-simplify,lcssa),"
            "keep-lockstep",
            nvptx::gpuPasses(nvptx::LaneOrder::Plain));
  if (nvptx::structureIfDivergent(body)) INGOT_TRY(nvptx::makeBarriersWholeWarp(body));
  dump(module, "structured");

  const nvptx::LaneOrder order = nvptx::chooseLaneOrder(body, target);
  nvptx::Entry entry(body, kernel.maxThreadsPerGroup(), variant, order);
  nvptx::renumberCollectives(entry.function(), order);
  INGOT_TRY(nvptx::lowerCollectives(entry.function(), entry.liveLanes(), order, target));
  if (variant.isIndirect) {
    entry.takeGroupsInTurn();
  } else {
    nvptx::prefetchForLaterGroups(entry.function(), entry.prefetchDistance());
  }
  entry.lowerInputs();
  nvptx::lowerTileProducts(entry.function(), target.computeCapability);
  INGOT_LET(machine, makeMachine(entry.function(), target.computeCapability));
  INGOT_TRY(verify(module, "lowering for NVIDIA GPUs"));

  optimise(module, order, kernel.usage(), target, variant, *machine);
  dump(module, "nvptx");

  std::string name = nvptx::nameSymbols(entry.function(), kernel.name());
  // The passes may have bound the entry to one generation.
  INGOT_LET(finalMachine, makeMachine(entry.function(), target.computeCapability));
  INGOT_LET(ptx, emitCode(module, *finalMachine, CodeGenFileType::AssemblyFile));
  return abi::Image{.code = std::move(ptx),
                    .entry = std::move(name),
                    .storeGranule = storeGranule,
                    .stagingBytes = nvptx::stagingBytesOf(entry.function())};
}

}  // namespace ingot::compiler
