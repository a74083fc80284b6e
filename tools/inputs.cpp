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

Result<std::shared_ptr<compiler::Library>> parseSource(Caching caching, const Input& source,
                                                       abi::SourceOptions options) {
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
  return library;
}

Result<files::LibraryFile> compileSource(const Input& source, const abi::SourceOptions& options,
                                         std::optional<uint32_t> maxThreadsPerGroup) {
  INGOT_LET(library, parseSource(Caching::Off, source, options));
  Progress progress("compiling " + source.name);

  // Templates are instantiated only when asked for, so a source that parses may still be wrong.
  files::LibraryFile object{.kind = files::Kind::Object};
  std::set<std::string> seen;
  std::string errors;
  for (const std::string& name : library->functionNames()) {
    progress.advance(object.functions.size(), library->functionNames().size());
    if (const auto function = library->function(name)) {
      abi::FunctionCode code = **function;
      if (!code.info.maxThreadsPerGroup) code.info.maxThreadsPerGroup = maxThreadsPerGroup;
      INGOT_LET(packed, files::PackedFunction::of(code));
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

Result<std::vector<Input>> membersOf(Input input) {
  if (!input.bytes.starts_with(ARMAG)) return std::vector{std::move(input)};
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
