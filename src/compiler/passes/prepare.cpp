#include "compiler/passes/prepare.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/line_tables.hpp"
#include "compiler/ir/pass_runner.hpp"
#include "compiler/ir/spelling.hpp"
#include "compiler/passes/alignment.hpp"
#include "compiler/passes/debug_variables.hpp"
#include "compiler/passes/function_pointers.hpp"
#include "compiler/passes/immutable_buffers.hpp"
#include "compiler/passes/inlined_size.hpp"
#include "compiler/passes/pass_table.hpp"
#include "compiler/passes/recursion.hpp"
#include "compiler/passes/stage_input.hpp"
#include "compiler/passes/tail_calls.hpp"
#include "compiler/passes/validation/access_checks.hpp"
#include "compiler/passes/validation/coverage.hpp"
#include "compiler/passes/validation/odd_numbers.hpp"
#include "compiler/passes/validation/unset_variables.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

// Callees are simplified before they are inlined, which keeps template-heavy code small.
constexpr StringLiteral kInline =
    "function(sroa<modify-cfg>,simplifycfg),globalopt,"
    "cgscc(devirt<8>(inline,function(sroa<modify-cfg>,early-cse,simplifycfg))),globaldce";

constexpr StringLiteral kSimplify =
    "lower-traps,function(infer-spaces,sroa<modify-cfg>,early-cse<memssa>,sccp,"
    "instcombine<no-verify-fixpoint>,simplifycfg,infer-spaces,sroa<modify-cfg>,adce,simplifycfg),"
    "globaldce";

// These leave each of the user's statements where it is.
constexpr StringLiteral kInlineForDebugger =
    "cgscc(devirt<8>(inline,function(sroa<preserve-cfg>,instsimplify))),globaldce";
constexpr StringLiteral kSimplifyForDebugger =
    "lower-traps,function(infer-spaces,sroa<preserve-cfg>,sccp,instsimplify,unreachableblockelim,"
    "dce),globaldce";

// Functions in tables stay external until the calls through pointers are lowered.
void internalize(Module& module, ArrayRef<Function*> tableFunctions) {
  for (GlobalObject& object : module.global_objects()) {
    if (object.isDeclaration() || object.getName() == kKernelName || object.hasAppendingLinkage() ||
        is_contained(tableFunctions, &object)) {
      continue;
    }
    object.setLinkage(GlobalValue::InternalLinkage);
    object.setComdat(nullptr);
  }
}

// Clang marks every call convergent. Keeping only the true ones frees the optimiser elsewhere.
void resetCallAttributes(Module& module) {
  SmallVector<Function*> convergent;
  for (Function& function : module) {
    if (function.isDeclaration()) {
      if (function.isConvergent()) convergent.push_back(&function);
      continue;
    }
    function.setNotConvergent();
    function.removeFnAttr(Attribute::NoInline);
    function.removeFnAttr(Attribute::OptimizeNone);
    if (function.getName() != kKernelName) function.addFnAttr(Attribute::AlwaysInline);
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (call == nullptr) continue;
      call->removeFnAttr(Attribute::NoInline);
      if (call->isIndirectCall()) {
        convergent.push_back(&function);
      } else {
        call->setNotConvergent();
      }
    }
  }
  SmallPtrSet<Function*, 16> seen;
  while (!convergent.empty()) {
    Function* function = convergent.pop_back_val();
    if (!seen.insert(function).second) continue;
    function->setConvergent();
    for (User* user : function->users()) {
      if (auto* call = dyn_cast<CallInst>(user)) convergent.push_back(call->getFunction());
    }
  }
}

// Threadgroup memory starts undefined, but other threads write it: the optimiser must not take a
// variable's initial value, or the only value ever stored, for what a load gives.
void hideGroupVariables(Module& module) {
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != kGroupSpace) continue;
    variable.setInitializer(UndefValue::get(variable.getValueType()));
    variable.setLinkage(GlobalValue::InternalLinkage);
    variable.setConstant(false);
    variable.setExternallyInitialized(true);
  }
}

void dropNotes(Function& function) {
  lowerOp(function, Op::Note, [](IRBuilder<>&, CallInst&) { return nullptr; });
}

Status checkAllDefined(const Module& module) {
  for (const GlobalObject& object : module.global_objects()) {
    StringRef name = object.getName();
    if (!object.isDeclaration() || object.use_empty() || name.starts_with("llvm.")) continue;
    if (name.consume_front(kVisiblePrefix)) {
      return fail(ErrorKind::Compile,
                  "kernel '{}' calls the visible function '{}', which is not among the pipeline's "
                  "linked functions",
                  module.getModuleIdentifier(), name.str());
    }
    if (!opOf(*object.user_begin()) || !isa<Function>(object)) {
      return fail(ErrorKind::Compile, "kernel '{}' has an unresolved symbol: '{}' is never defined",
                  module.getModuleIdentifier(), spellSymbol(name));
    }
  }
  return {};
}

// Leaves the kernel as the only function with a body.
Status inlineEverything(Module& module, ArrayRef<Function*> tableFunctions,
                        const abi::KernelRecipe& recipe) {
  const uint32_t maxCallDepth = recipe.maxCallDepth;
  const StringRef inlining = recipe.isDebugged ? kInlineForDebugger : kInline;
  const auto isDone = [&] {
    return count_if(module, [](const Function& function) { return !function.isDeclaration(); }) ==
           1;
  };
  placeCalls(module);
  runPasses(module, inlining);
  if (lowerFunctionPointers(module, tableFunctions)) {
    internalize(module, {});
    placeCalls(module);
    runPasses(module, inlining);
  }
  // With a greater depth, recursion that never ends must meet that limit, and not loop.
  while (maxCallDepth == 1 && !isDone() && loopTailCalls(module)) runPasses(module, inlining);
  for (const auto removeRecursion : {unrollCollectiveRecursion, flattenRecursion}) {
    if (isDone()) return {};
    StripDebugInfo(module);  // These move code between functions.
    INGOT_TRY(removeRecursion(*module.getFunction(kKernelName), maxCallDepth));
    runPasses(module, inlining);
  }
  if (isDone()) return {};
  return fail(ErrorKind::Unsupported, "kernel '{}' calls a function that cannot be inlined",
              module.getModuleIdentifier());
}

// Answers the questions that the standard library asks about the target and the checks.
void settleQueries(Module& module, const abi::KernelRecipe& recipe) {
  for (Function& function : module) {
    const auto answer = [&](Op op, bool value) {
      lowerOp(function, op,
              [&](IRBuilder<>& builder, CallInst&) { return builder.getInt1(value); });
    };
    answer(Op::HasSpecialFunctions, recipe.target.architecture == abi::Architecture::Ptx);
    answer(Op::HasVectorLanes, recipe.target.architecture == abi::Architecture::HostVector);
    answer(Op::IsValidated, recipe.validates);
    if (recipe.validates || recipe.target.architecture != abi::Architecture::Ptx)
      answer(Op::TileProduct, false);
    if (!recipe.validates) dropNotes(function);
  }
}

// Adds what needs the source's own functions, variables and blocks.
void markSource(Module& module, const abi::KernelRecipe& recipe, abi::Checks& checks) {
  if (recipe.countsCoverage) countCoverage(module, checks);
  if (recipe.validates) respellFunctions(module);
  if (recipe.findsNan) noteNonFiniteResults(module);
  if (recipe.isObserved) noteSubnormalUses(module);
  if (recipe.isObserved) markUnsetVariables(module);
  if (recipe.isDebugged) exposeVariables(module);
}

void addChecks(Function& kernel, const abi::KernelRecipe& recipe, abi::Checks& checks) {
  if (recipe.isObserved)
    runPasses(kernel, "dse", nullptr);  // It removes the marks of variables that are set.
  checkAccesses(kernel, recipe, checks);
  dropNotes(kernel);
  runPasses(kernel, "adce,sroa<modify-cfg>,early-cse,adce", nullptr);
}

}  // namespace

Result<abi::Checks> prepareKernel(Module& module, const abi::KernelRecipe& recipe) {
  const auto tableFunctions = map_to_vector(recipe.functions, [&](const auto& function) {
    return module.getFunction((kVisiblePrefix + function.linkedName()).str());
  });
  const bool isPtx = recipe.target.architecture == abi::Architecture::Ptx;
  if (module.getFunction(kKernelName)->getSubprogram() == nullptr) StripDebugInfo(module);
  if (!recipe.isDebugged) dropVariables(module);
  INGOT_TRY(checkCallTypes(module));
  internalize(module, tableFunctions);
  hideGroupVariables(module);
  setOpAttributes(module);
  resetCallAttributes(module);
  settleQueries(module, recipe);
  const auto run = [&](StringRef pipeline) { runPasses(module, pipeline, neutralPasses()); };
  const bool isReference = recipe.target.architecture == abi::Architecture::HostReference;
  run(isReference ? "record-source-positions" : "preserve-source-loops");
  INGOT_TRY(checkInlinedSize(*module.getFunction(kKernelName)));
  abi::Checks checks;
  markSource(module, recipe, checks);
  INGOT_TRY(inlineEverything(module, tableFunctions, recipe));
  run(recipe.isDebugged ? kSimplifyForDebugger : kSimplify);
  INGOT_TRY(checkAllDefined(module));
  INGOT_TRY(checkStageInputLowered(*module.getFunction(kKernelName), recipe.kernel.code->info));
  if (recipe.validates) addChecks(*module.getFunction(kKernelName), recipe, checks);
  if (recipe.isDebugged) {
    dropNotes(*module.getFunction(kKernelName));
    hideGeneratedCode(*module.getFunction(kKernelName));
  } else if (!isPtx) {
    flattenLines(module);
  }
  run("allow-constant-reciprocals");
  if (recipe.bufferAlignment < abi::kMaxAccessAlignment)
    limitAlignment(*module.getFunction(kKernelName), Align(recipe.bufferAlignment));
  // Only the CPU's moves of whole registers mind alignment. A GPU tests the addresses instead.
  if (!isPtx) keepCertainAlignment(*module.getFunction(kKernelName), Align::Of<float>());
  if (!isReference) run("finish-exits-before-barriers");
  INGOT_TRY(markImmutableLoads(*module.getFunction(kKernelName), recipe));
  dump(module, "prepared");
  INGOT_TRY(verify(module, "inlining"));
  return checks;
}

}  // namespace ingot::compiler
