#include "inputs.hpp"

#include <ar.h>

#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <set>

#include "files/disk.hpp"
#include "progress.hpp"
#include "runtime/programs/source_library.hpp"
#include "support/report.hpp"

namespace ingot::tools {
namespace {

void printDiagnostics(std::string_view text) {
  if (!text.empty()) fmt::print(stderr, "{}{}", text, text.ends_with('\n') ? "" : "\n");
}

// The kernels that state no limit on their threadgroups' size get one.
class LimitedLibrary final : public compiler::Library {
 public:
  LimitedLibrary(std::shared_ptr<Library> library, uint32_t maxThreads)
      : library_(std::move(library)), maxThreads_(maxThreads) {}

  std::span<const std::string> functionNames() const override { return library_->functionNames(); }
  const std::string& warnings() const override { return library_->warnings(); }

  Result<std::shared_ptr<const abi::FunctionCode>> function(std::string_view name) override {
    INGOT_LET(code, library_->function(name));
    if (code->info.kind != abi::FunctionKind::Kernel || code->info.maxThreadsPerGroup) return code;
    auto limited = std::make_shared<abi::FunctionCode>(*code);
    limited->info.maxThreadsPerGroup = maxThreads_;
    return limited;
  }

  Result<std::shared_ptr<const abi::NeutralCode>> definitions() override {
    return library_->definitions();
  }

 private:
  std::shared_ptr<Library> library_;
  uint32_t maxThreads_;
};

}  // namespace

Result<Input> Input::read(const std::string& path) {
  const std::string name = path == "-" ? "<stdin>" : path;
  INGOT_LET(bytes, path == "-" ? files::readStream(stdin, name) : files::readFile(path));
  return Input{name, std::move(bytes)};
}

Status writeOutput(const std::string& path, std::string_view bytes) {
  if (path != "-") return files::writeFile(path, bytes);
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() &&
      std::fflush(stdout) == 0) {
    return {};
  }
  return fail(ErrorKind::InvalidArgument, "cannot write the output: {}", std::strerror(errno));
}

Status checkInputsSurvive(const std::vector<std::string>& inputs,
                          const std::vector<std::string>& outputs) {
  for (const std::string& input : inputs) {
    for (const std::string& output : outputs) {
      if (std::error_code ignored;
          input != "-" && output != "-" && std::filesystem::equivalent(input, output, ignored))
        return invalid("the output would replace the input {}", input);
    }
  }
  return {};
}

std::shared_ptr<compiler::Library> withKernelFlags(std::shared_ptr<compiler::Library> library,
                                                   const Flags& flags) {
  if (!flags.maxThreadsPerGroup) return library;
  return std::make_shared<LimitedLibrary>(std::move(library), *flags.maxThreadsPerGroup);
}

Result<std::shared_ptr<compiler::Library>> parseSource(Caching caching, const Input& source,
                                                       const Flags& flags) {
  abi::SourceOptions options = flags.source;
  options.name = source.name;
  INGOT_LET(config, Config::read());
  INGOT_LET(library, [&] {
    const Progress progress("reading " + source.name);
    return caching == Caching::On
               ? runtime::openSource(*ingotCompiler(), runtime::DiskCache(config), source.bytes,
                                     options)
               : ingotCompiler()->compile(source.bytes, options);
  }());
  printDiagnostics(library->warnings());
  return withKernelFlags(library, flags);
}

Result<files::LibraryFile> compileSource(const Input& source, const Flags& flags) {
  INGOT_LET(library, parseSource(Caching::Off, source, flags));
  Progress progress("compiling " + source.name);

  // Templates are instantiated only when asked for, so a source that parses may still be wrong.
  files::LibraryFile object{.kind = files::Kind::Object};
  std::set<std::string> seen;
  std::string errors;
  for (const std::string& name : library->functionNames()) {
    progress.advance(object.functions.size(), library->functionNames().size());
    if (const auto function = library->function(name)) {
      INGOT_LET(packed, files::PackedFunction::of(**function));
      object.functions.push_back(std::move(packed));
    } else if (seen.insert(function.error().message).second) {
      errors += function.error().message;
    }
  }
  if (!errors.empty()) return fail(ErrorKind::Compile, "{}", errors);
  INGOT_LET(definitions, library->definitions());
  object.definitions = *definitions;
  return object;
}

bool isBundle(std::string_view bytes) { return bytes.starts_with(ARMAG); }

Status checkIsNoBundle(std::string_view bytes, const std::string& name) {
  if (!isBundle(bytes)) return {};
  return invalid("{} is a bundle of object files: link it into a library with `ingot compile`",
                 name);
}

Result<std::vector<Input>> membersOf(Input input) {
  if (!isBundle(input.bytes)) return std::vector{std::move(input)};
  std::vector<Input> members;
  std::string_view rest = std::string_view(input.bytes).substr(SARMAG);
  while (!rest.empty()) {
    ar_hdr header{};
    size_t size = SIZE_MAX;
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(&header), sizeof header));
    std::from_chars(header.ar_size, std::end(header.ar_size), size);
    if (size > rest.size()) return invalid("{} is damaged: a member is cut short", input.name);
    // The others are the tables of symbols and of long names.
    if (const std::string_view bytes = rest.substr(0, size); files::isCompiled(bytes))
      members.push_back(
          {fmt::format("member {} of {}", members.size() + 1, input.name), std::string(bytes)});
    rest.remove_prefix(std::min(size + size % 2, rest.size()));
  }
  if (members.empty() && input.bytes.size() > SARMAG)
    return invalid("{} holds none of Ingot's object files", input.name);
  return members;
}

int exitStatusOf(const Status& status) {
  if (status) return EXIT_SUCCESS;
  if (status.error().kind == ErrorKind::Compile) {
    printDiagnostics(status.error().message);
  } else {
    report("{}", status.error().message);
  }
  return EXIT_FAILURE;
}

}  // namespace ingot::tools
