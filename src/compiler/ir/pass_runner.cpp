#include "compiler/ir/pass_runner.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>

#include "compiler/ir/intrinsics.hpp"
#include "support/config.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

struct DisjointSpaces : AnalysisInfoMixin<DisjointSpaces> {
  struct Result : AAResultBase {
    Result() = default;
    static bool invalidate(Function&, const PreservedAnalyses&,
                           FunctionAnalysisManager::Invalidator&) {
      return false;
    }
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): LLVM dispatches statically.
    static AliasResult alias(const MemoryLocation& a, const MemoryLocation& b, AAQueryInfo&,
                             const Instruction*) {
      const unsigned first = a.Ptr->getType()->getPointerAddressSpace();
      const unsigned second = b.Ptr->getType()->getPointerAddressSpace();
      const bool disjoint = first != second && first != kThreadSpace && second != kThreadSpace;
      return disjoint ? AliasResult::NoAlias : AliasResult::MayAlias;
    }
  };
  static Result run(Function&, FunctionAnalysisManager&) { return Result(); }
  static inline AnalysisKey Key;
};

TargetLibraryInfoImpl noLibrary(const Module& module) {
  TargetLibraryInfoImpl library(module.getTargetTriple());
  library.disableAllFunctions();
  return library;
}

void dumpTo(const Module& module, const Twine& suffix, function_ref<void(raw_ostream&)> write) {
  const std::string& folder = Config::initial().dumpFolder;
  if (folder.empty()) return;
  std::string name = module.getModuleIdentifier();
  std::ranges::replace(name, '/', '_');
  llvm::Error error =
      writeToOutput(fmt::format("{}/{}.{}", folder, name, suffix.str()), [&](raw_ostream& file) {
        write(file);
        return llvm::Error::success();
      });
  logAllUnhandledErrors(std::move(error), errs(), "ingot: INGOT_DUMP_DIR: ");
}

}  // namespace

void runPasses(Module& module, StringRef pipeline, TargetMachine* machine) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraph;
  ModuleAnalysisManager modules;
  PassBuilder builder(machine);
  builder.registerPipelineParsingCallback(
      [](StringRef name, FunctionPassManager& passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (name != "infer-spaces") return false;
        passes.addPass(InferAddressSpacesPass(kThreadSpace));
        return true;
      });

  functions.registerPass([&] { return TargetLibraryAnalysis(noLibrary(module)); });
  functions.registerPass([] { return DisjointSpaces(); });
  functions.registerPass([&] {
    AAManager aliases = builder.buildDefaultAAPipeline();
    aliases.registerFunctionAnalysis<DisjointSpaces>();
    return aliases;
  });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);

  ModulePassManager passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, pipeline)) {
    reportFatalInternalError(std::move(error));  // Pipelines are literals in our own code.
  }
  passes.run(module, modules);
}

Status verify(const Module& module, StringRef stage) {
  std::string problems;
  raw_string_ostream stream(problems);
  if (!verifyModule(module, &stream)) return {};
  dump(module, "invalid");
  return fail(ErrorKind::Internal, "internal error: invalid IR for kernel '{}' after {}: {}",
              module.getModuleIdentifier(), stage.str(), problems.substr(0, 1000));
}

Result<std::string> emitCode(Module& module, TargetMachine& machine, CodeGenFileType fileType) {
  SmallString<0> code;
  raw_svector_ostream stream(code);
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(noLibrary(module)));
  if (machine.addPassesToEmitFile(passes, stream, nullptr, fileType)) {
    return fail(ErrorKind::Internal, "internal error: LLVM cannot emit code for {}",
                machine.getTargetTriple().str());
  }
  passes.run(module);
  return std::string(code);
}

void dump(const Module& module, StringRef stage) {
  dumpTo(module, stage + ".ll", [&](raw_ostream& file) { module.print(file, nullptr); });
}

void dump(const Module& module, StringRef suffix, StringRef contents) {
  dumpTo(module, suffix, [&](raw_ostream& file) { file << contents; });
}

}  // namespace ingot::compiler
