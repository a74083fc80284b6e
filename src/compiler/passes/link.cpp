#include "compiler/passes/link.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

#include "compiler/ir/function_constants.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/passes/constant_interpreter.hpp"
#include "compiler/passes/division.hpp"
#include "compiler/passes/rounding.hpp"
#include "compiler/passes/specialize_constants.hpp"
#include "compiler/passes/stage_input.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

// The arithmetic is settled first, since function constants are folded at once.
Status specialize(Module& module, std::span<const abi::ConstantValue> constants) {
  for (Function& function : module) {
    definePoisonedNumbers(function);
    makeDivisionTotal(function);
    forbidReciprocals(function);
    roundIntegersToBFloatOnce(function);
  }
  return specializeConstants(module, constants);
}

Result<std::unique_ptr<Module>> readFunction(const abi::SpecializedFunction& function,
                                             StringRef entryName, LLVMContext& context) {
  INGOT_LET(module, readModule(function.code->code.bitcode, function.linkedName(), context));
  if (module->getFunction(entryName) == nullptr) {
    return fail(ErrorKind::InvalidArgument, "'{}' is not a {}", function.linkedName(),
                entryName == kKernelName ? "kernel" : "visible function");
  }
  INGOT_TRY(specialize(*module, function.constants));
  return std::move(module);
}

// What `whole` already defines wins, also for the part's own uses.
Status linkPart(Module& whole, std::unique_ptr<Module> part) {
  for (GlobalObject& object : part->global_objects()) {
    const GlobalValue* earlier = whole.getNamedValue(object.getName());
    if (object.hasExternalLinkage() && !object.isDeclaration() && earlier != nullptr &&
        earlier->hasExternalLinkage() && !earlier->isDeclaration()) {
      object.setLinkage(GlobalValue::WeakAnyLinkage);
    }
  }
  const std::string name = part->getModuleIdentifier();
  if (!Linker::linkModules(whole, std::move(part))) return {};
  return fail(ErrorKind::Compile, "cannot link '{}' into kernel '{}'", name,
              whole.getModuleIdentifier());
}

Status linkVisible(Module& whole, const abi::SpecializedFunction& function) {
  INGOT_LET(part, readFunction(function, kVisibleFunctionName, whole.getContext()));
  const std::string symbol = (kVisiblePrefix + function.linkedName()).str();
  Function* body = part->getFunction(kVisibleFunctionName);
  if (Function* declared = part->getFunction(symbol)) {
    declared->replaceAllUsesWith(body);
    declared->eraseFromParent();
  }
  body->setName(symbol);
  return linkPart(whole, std::move(part));
}

}  // namespace

Result<std::unique_ptr<Module>> readModule(const std::string& bitcode, StringRef name,
                                           LLVMContext& context) {
  auto module = parseBitcodeFile(MemoryBufferRef(bitcode, name), context);
  if (module) return std::move(*module);
  return fail(ErrorKind::Compile, "cannot read the code of '{}': {}", name.str(),
              toString(module.takeError()));
}

Result<std::unique_ptr<Module>> linkKernel(const abi::KernelRecipe& recipe, LLVMContext& context) {
  INGOT_LET(whole, readFunction(recipe.kernel, kKernelName, context));
  INGOT_TRY(lowerStageInput(*whole->getFunction(kKernelName), recipe.kernel.code->info,
                            recipe.stageInput));
  for (const auto* functions : {&recipe.functions, &recipe.privateFunctions}) {
    for (const abi::SpecializedFunction& function : *functions) {
      INGOT_TRY(linkVisible(*whole, function));
    }
  }
  for (const auto& library : recipe.libraries) {
    INGOT_LET(part, readModule(library.code->bitcode, "library", context));
    INGOT_TRY(specialize(*part, library.constants));
    INGOT_TRY(linkPart(*whole, std::move(part)));
  }
  return std::move(whole);
}

Result<std::vector<abi::Binding>> resolveBindings(const abi::SpecializedFunction& kernel,
                                                  LLVMContext& context) {
  const bool isKernel = kernel.code->info.kind == abi::FunctionKind::Kernel;
  INGOT_LET(module, readFunction(kernel, isKernel ? kKernelName : kVisibleFunctionName, context));
  std::vector<abi::Binding> bindings = kernel.code->info.bindings;
  for (auto [position, binding] : enumerate(bindings)) {
    Function* function = module->getFunction(computedIndexName(position));
    if (!std::exchange(binding.hasComputedIndex, false) || function == nullptr) continue;
    INGOT_LET(result, interpret(*function));
    const auto* index = dyn_cast<ConstantInt>(result);
    const uint32_t count = abi::slotCount(binding.kind) - (binding.length() - 1);
    if (index == nullptr || index->uge(count)) {
      return fail(ErrorKind::Compile,
                  "the function constants give argument '{}' of kernel '{}' the index {}, which is "
                  "not between 0 and {}",
                  binding.name, kernel.linkedName(), index != nullptr ? index->getSExtValue() : -1,
                  count - 1);
    }
    binding.index = index->getZExtValue();
  }
  return bindings;
}

Result<abi::NeutralCode> mergeCode(std::span<const abi::NeutralCode* const> parts,
                                   std::vector<std::string> exports, LLVMContext& context) {
  INGOT_LET(whole, readModule(parts.front()->bitcode, "merged", context));
  for (const abi::NeutralCode* code : parts.subspan(1)) {
    INGOT_LET(part, readModule(code->bitcode, "object", context));
    INGOT_TRY(linkPart(*whole, std::move(part)));
  }
  for (const abi::NeutralCode* code : parts) {
    for (const std::string& name : code->exports) {
      GlobalValue* symbol = whole->getNamedValue(name);
      if (symbol != nullptr && !is_contained(exports, name))
        symbol->setLinkage(GlobalValue::InternalLinkage);
    }
  }
  ModuleAnalysisManager unused;
  GlobalDCEPass().run(*whole, unused);

  abi::NeutralCode merged{.exports = std::move(exports)};
  for (const abi::NeutralCode* code : parts) {
    for (const std::string& name : code->imports) {
      const GlobalValue* symbol = whole->getNamedValue(name);
      if (symbol != nullptr && symbol->isDeclaration() && !is_contained(merged.imports, name))
        merged.imports.push_back(name);
    }
    for (const abi::FunctionConstant& constant : code->constants) {
      const bool isUsed = any_of(whole->globals(), [&](const GlobalVariable& global) {
        return functionConstantIndex(global) == constant.index;
      });
      if (isUsed) merged.constants.push_back(constant);
    }
  }
  raw_string_ostream stream(merged.bitcode);
  WriteBitcodeToFile(*whole, stream);
  return merged;
}

}  // namespace ingot::compiler
