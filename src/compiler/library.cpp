// The compiler's entry point, and the stages of a source: library, function, kernel.
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>

#include <map>

#include "compiler/air/air.hpp"
#include "compiler/compiler.hpp"
#include "compiler/cpu/host.hpp"
#include "compiler/frontend/frontend.hpp"
#include "compiler/generator.hpp"
#include "compiler/host_symbols.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/invariants.hpp"
#include "compiler/ir/isolated.hpp"
#include "compiler/ir/line_tables.hpp"
#include "compiler/ir/spelling.hpp"
#include "compiler/nvptx/nvptx.hpp"
#include "compiler/passes/debug_variables.hpp"
#include "compiler/passes/link.hpp"
#include "compiler/passes/prepare.hpp"
#include "compiler/passes/resources.hpp"
#include "compiler/passes/usage.hpp"
#include "compiler/passes/validation/coverage.hpp"

namespace ingot::compiler {
namespace {

// With no handler, LLVM prints an error and exits the process.
void collectErrors(const llvm::DiagnosticInfo* diagnostic, void* errors) {
  if (diagnostic->getSeverity() != llvm::DS_Error) return;
  llvm::raw_string_ostream stream(*static_cast<std::string*>(errors));
  llvm::DiagnosticPrinterRawOStream printer(stream);
  diagnostic->print(printer);
}

// Stages hand on bitcode, and each works in a context of its own, so threads share nothing.
template <class Work, class Value = std::invoke_result_t<Work, llvm::LLVMContext&>>
Value inNewContext(const std::string& kernelName, Work work) {
  return isolated(fmt::format("kernel '{}'", kernelName), [&]() -> Value {
    llvm::LLVMContext context;
    std::string errors;
    context.setDiagnosticHandlerCallBack(collectErrors, &errors);
    auto result = work(context);
    if (!errors.empty()) return fail(ErrorKind::Compile, "kernel '{}': {}", kernelName, errors);
    return result;
  });
}

Result<std::unique_ptr<abi::HostCode>> linkIsolated(const abi::Image& image) {
  return isolated("a kernel's machine code", [&] { return linkIntoHost(image); });
}

class PreparedKernel final : public abi::Kernel {
 public:
  PreparedKernel(const llvm::Module& module, const abi::KernelUsage& usage,
                 const abi::KernelRecipe& recipe, uint32_t maxThreads)
      : name_(module.getModuleIdentifier()),
        usage_(usage),
        target_(recipe.target),
        isDebugged_(recipe.isDebugged),
        maxThreads_(maxThreads) {
    llvm::raw_string_ostream stream(bitcode_);
    llvm::WriteBitcodeToFile(module, stream);
  }

  const std::string& name() const override { return name_; }
  const abi::KernelUsage& usage() const override { return usage_; }
  uint32_t maxThreadsPerGroup() const override { return maxThreads_; }

  Result<abi::Image> generate(const abi::Variant& variant) const override {
    return generate(variant, llvm::CodeGenFileType::ObjectFile);
  }

  // PTX is text in either form.
  Result<abi::Image> generate(const abi::Variant& variant, llvm::CodeGenFileType form) const {
    return inNewContext(name_, [&](llvm::LLVMContext& context) -> Result<abi::Image> {
      INGOT_LET(loaded, readModule(bitcode_, name_, context));
      llvm::Module& module = *loaded;
      switch (target_.architecture) {
        case abi::Architecture::HostVector: return generateVectorCode(module, variant, form);
        case abi::Architecture::HostReference:
          return generateReferenceCode(module, form, isDebugged_);
        case abi::Architecture::Ptx: return generatePtx(module, *this, target_, variant);
      }
      failInvariant("every architecture is handled");
    });
  }

  Result<std::unique_ptr<abi::HostCode>> linkIntoHost(const abi::Image& image) const override {
    return linkIsolated(image);
  }

 private:
  std::string name_;
  std::string bitcode_;
  abi::KernelUsage usage_;
  abi::Target target_;
  bool isDebugged_;
  uint32_t maxThreads_;
};

Result<std::shared_ptr<const PreparedKernel>> buildKernel(const abi::KernelRecipe& recipe,
                                                          llvm::LLVMContext& context) {
  INGOT_LET(module, linkKernel(recipe, context));
  INGOT_LET(checks, prepareKernel(*module, recipe));
  llvm::Function& kernel = *module->getFunction(kKernelName);
  INGOT_LET(usage, findUsage(kernel));
  usage.checks = std::move(checks);
  if (recipe.isDebugged) {
    // A program binds only what the optimised kernel uses.
    abi::KernelRecipe optimized = recipe;
    optimized.isDebugged = false;
    INGOT_LET(twin, buildKernel(optimized, context));
    const bool reportsFaults = usage.reportsFaults;
    usage = twin->usage();
    usage.reportsFaults |= reportsFaults;
    clearUnusedArguments(kernel, usage);
  }
  usage.hasResources = lowerResources(kernel);
  const uint32_t declaredLimit =
      recipe.kernel.code->info.maxThreadsPerGroup.value_or(abi::kMaxThreadsPerGroup);
  return std::make_shared<PreparedKernel>(*module, usage, recipe,
                                          std::min(recipe.maxThreadsPerGroup, declaredLimit));
}

Result<std::shared_ptr<const PreparedKernel>> prepare(const abi::KernelRecipe& recipe) {
  return inNewContext(recipe.kernel.linkedName(),
                      [&](llvm::LLVMContext& context) { return buildKernel(recipe, context); });
}

class SourceLibrary final : public Library {
 public:
  explicit SourceLibrary(std::unique_ptr<TranslationUnit> unit)
      : unit_(std::move(unit)), warnings_(unit_->warnings()) {}

  std::span<const std::string> functionNames() const override { return unit_->functionNames(); }
  const std::string& warnings() const override { return warnings_; }

  Result<std::shared_ptr<const abi::FunctionCode>> function(std::string_view name) override {
    if (const auto known = functions_.find(name); known != functions_.end()) return known->second;
    INGOT_LET(emitted, unit_->emit(name));
    return functions_.emplace(name, std::make_shared<abi::FunctionCode>(std::move(emitted)))
        .first->second;
  }

  Result<std::shared_ptr<const abi::NeutralCode>> definitions() override {
    INGOT_LET(code, unit_->emitDefinitions());
    return std::make_shared<abi::NeutralCode>(std::move(code));
  }

 private:
  std::unique_ptr<TranslationUnit> unit_;
  std::string warnings_;
  std::map<std::string, std::shared_ptr<const abi::FunctionCode>, std::less<>> functions_;
};

class ClangCompiler final : public Compiler {
 public:
  Result<std::shared_ptr<Library>> compile(std::string_view source,
                                           const abi::SourceOptions& options) const override {
    INGOT_LET(unit, parse(source, options));
    return std::make_shared<SourceLibrary>(std::move(unit));
  }

  Result<abi::PreprocessedSource> preprocess(std::string_view source,
                                             const abi::SourceOptions& options,
                                             const abi::PreprocessOptions& output) const override {
    return compiler::preprocess(source, options, output);
  }

  Result<abi::FunctionInfo> reflectApples(const abi::AppleFunction& function) const override {
    return inNewContext(std::string(function.name), [&](llvm::LLVMContext& context) {
      return air::reflect(function, context);
    });
  }

  Result<abi::FunctionCode> translateApples(const abi::AppleFunction& function) const override {
    return inNewContext(std::string(function.name), [&](llvm::LLVMContext& context) {
      return air::translate(function, context);
    });
  }

  Result<abi::NeutralCode> merge(std::span<const abi::NeutralCode* const> parts,
                                 std::vector<std::string> exports) const override {
    return inNewContext("the merged code", [&](llvm::LLVMContext& context) {
      return mergeCode(parts, std::move(exports), context);
    });
  }

  Result<std::vector<abi::Binding>> resolveBindings(
      const abi::SpecializedFunction& kernel) const override {
    return inNewContext(kernel.linkedName(), [&](llvm::LLVMContext& context) {
      return compiler::resolveBindings(kernel, context);
    });
  }

  const std::string& build() const override { return buildId(); }

  abi::CodeGenerator generatorFor(const abi::Target& target) const override {
    return describeGenerator(target);
  }

  Result<std::shared_ptr<const abi::Kernel>> specialize(
      const abi::KernelRecipe& recipe) const override {
    return prepare(recipe);
  }

  Result<std::string> assembly(const abi::KernelRecipe& recipe,
                               const abi::Variant& variant) const override {
    INGOT_LET(kernel, prepare(recipe));
    INGOT_LET(image, kernel->generate(variant, llvm::CodeGenFileType::AssemblyFile));
    return std::move(image.code);
  }

  Result<std::unique_ptr<abi::HostCode>> linkIntoHost(const abi::Image& image) const override {
    return linkIsolated(image);
  }

  Result<std::vector<abi::CoveragePoint>> coverageOf(const abi::NeutralCode& code) const override {
    using Points = std::vector<abi::CoveragePoint>;
    return inNewContext("a function", [&](llvm::LLVMContext& context) -> Result<Points> {
      INGOT_LET(module, readModule(code.bitcode, "a function", context));
      dropVariables(*module);
      abi::Checks checks;
      countCoverage(*module, checks);
      return std::move(checks.coverage);
    });
  }

  std::string spellSymbol(const std::string& symbol) const override {
    const auto spell = [&]() -> Result<std::string> { return compiler::spellSymbol(symbol); };
    return isolated(symbol, spell).value_or(symbol);
  }

  std::vector<abi::Site::Frame> describeHostCode(const std::string& module,
                                                 uint64_t address) const override {
    using Frames = std::vector<abi::Site::Frame>;
    const auto describe = [&]() -> Result<Frames> {
      return compiler::describeHostCode(module, address);
    };
    return isolated(module, describe).value_or(Frames());
  }
};

}  // namespace
}  // namespace ingot::compiler

const ingot::compiler::Compiler* ingotCompiler(const ingot::compiler::Host& host) {
  ingot::compiler::setHost(host);
  static const auto* const compiler = new ingot::compiler::ClangCompiler;
  return compiler;
}
