#include "find_kernel.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "arguments.hpp"
#include "commands.hpp"
#include "files/disk.hpp"
#include "flags.hpp"
#include "inputs.hpp"
#include "runtime/programs/function_constants.hpp"
#include "runtime/programs/library_files.hpp"
#include "support/report.hpp"
#include "wording.hpp"

namespace ingot::tools {
namespace {

// Past this many, a list has no arguments, since each kernel has to be compiled to tell them.
constexpr size_t kKernelsToDescribe = 100;

Result<std::shared_ptr<compiler::Library>> openLibrary(const KernelChoice& choice) {
  INGOT_LET(input, Input::read(choice.file));
  INGOT_LET(flags, parseSourceFlags(choice.compilerFlags));
  INGOT_TRY(checkIsNoBundle(input.bytes, input.name));
  if (!files::isCompiled(input.bytes)) return parseSource(Caching::On, input, flags);
  INGOT_LET(loaded, runtime::loadLibrary(std::move(input.bytes), input.name));
  return loaded.functions;
}

Status list(const KernelChoice& choice, const std::string& jsonPath) {
  INGOT_LET(library, openLibrary(choice));
  std::string text;
  Json kernels = Json::array();
  for (const std::string& name : library->functionNames()) {
    std::vector<std::string> arguments;
    if (library->functionNames().size() <= kKernelsToDescribe) {
      INGOT_LET(code, library->function(name));
      if (code->info.kind != abi::FunctionKind::Kernel) continue;
      for (const abi::Binding& binding : code->info.bindings)
        arguments.push_back(describe(binding));
    }
    text += printable(fmt::format("{}{}{}", name, arguments.empty() ? "" : ": ",
                                  fmt::join(arguments, ", "))) +
            '\n';
    kernels.push_back({{"name", name}, {"arguments", arguments}});
  }
  if (kernels.empty()) return invalid("{} has no kernels", choice.file);
  return jsonPath.empty() ? writeOutput("-", text)
                          : writeOutput(jsonPath, textOf({{"kernels", kernels}}));
}

}  // namespace

int listKernels(const KernelChoice& choice, const std::string& jsonPath) {
  const int status = exitStatusOf(list(choice, jsonPath));
  if (status != EXIT_SUCCESS || choice.kernel.empty()) return status;
  report("name one of these kernels before its arguments");
  return kUsageError;
}

Result<abi::SpecializedFunction> findKernel(const KernelChoice& choice) {
  INGOT_LET(library, openLibrary(choice));
  INGOT_LET(code, calls::findKernel(*library, choice.file, choice.kernel));
  INGOT_LET(constants, parseConstants(code->info, choice.constants));
  return runtime::withResolvedBindings({code, constants});
}

}  // namespace ingot::tools
