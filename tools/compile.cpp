#include <algorithm>
#include <filesystem>

#include "commands.hpp"
#include "compiler/compiler.hpp"
#include "files/disk.hpp"
#include "flags.hpp"
#include "inputs.hpp"
#include "link.hpp"
#include "support/report.hpp"

namespace fs = std::filesystem;

namespace ingot::tools {
namespace {

constexpr const char* kUsage = R"(Usage: ingot compile [FLAGS] FILE...

Checks every kernel of the sources and, with -o, links them, object files and dynamic libraries
into a library. The file - is standard input.

{}
Example: ingot compile -I include -DTILE=16 -std=metal3.1 kernels.metal -o default.metallib
)";

std::string ruleFor(const std::string& target, const std::vector<std::string>& sources,
                    const std::vector<std::string>& headers, const RuleFlags& flags) {
  std::string rule = flags.targets.empty() ? quoteForMake(target) : "";
  for (const std::string& given : flags.targets) rule += (rule.empty() ? "" : " ") + given;
  rule += ':';
  for (const std::string& source : sources) rule += " " + quoteForMake(source);
  for (const std::string& header : headers) rule += " \\\n  " + quoteForMake(header);
  rule += '\n';
  for (const std::string& header : headers) {
    if (flags.phonyHeaders) rule += quoteForMake(header) + ":\n";
  }
  return rule;
}

// One run of the command.
class Job {
 public:
  explicit Job(Flags flags) : flags_(std::move(flags)) {}

  Status run() {
    for (const std::string& path : flags_.inputs) {
      INGOT_LET(inputs, Input::read(path).and_then(membersOf));
      for (const Input& input : inputs)
        INGOT_TRY(files::isCompiled(input.bytes) ? addCompiled(input) : addSource(path, input));
    }
    if (flags_.stage <= Stage::Preprocess) return writeOutput(textOutput(), text_);
    return flags_.stage == Stage::Link ? linkAll() : Status();
  }

 private:
  Status addCompiled(const Input& input) {
    INGOT_LET(file, files::naming(input.name, files::decodeLibrary(input.bytes)));
    if (flags_.stage != Stage::Link) {
      return fail(ErrorKind::InvalidArgument, "{} is {}: it can only be linked, with -o and no -c",
                  input.name, describe(file.kind));
    }
    linkInputs_.push_back({input.name, std::move(file)});
    return {};
  }

  Status addSource(const std::string& path, const Input& source) {
    const bool namesOutput = flags_.stage >= Stage::Object && !flags_.output.empty();
    const std::string output =
        namesOutput ? flags_.output : fs::path(path).filename().replace_extension(".air").native();
    if (flags_.stage <= Stage::Preprocess || flags_.rule.besideOutput || flags_.showsIncludes)
      INGOT_TRY(preprocess(path, source));
    if (flags_.stage == Stage::Dependencies) {
      text_ += takeRule(output);
      return {};
    }
    if (flags_.stage != Stage::Preprocess) {
      INGOT_LET(object, compileSource(source, flags_));
      if (flags_.stage == Stage::Link) {
        linkInputs_.push_back({source.name, std::move(object)});
        return {};
      }
      const size_t count = object.functions.size();
      INGOT_TRY(flags_.stage == Stage::Object
                    ? writeOutput(output, encode(object))
                    : writeOutput("-", fmt::format("{}: {} kernel{} checked\n", source.name, count,
                                                   count == 1 ? "" : "s")));
    }
    return writeRuleBeside(output);
  }

  Status preprocess(const std::string& path, const Input& source) {
    abi::SourceOptions options = flags_.source;
    options.name = source.name;
    INGOT_LET(result, ingotCompiler()->preprocess(source.bytes, options, flags_.preprocess));
    if (path != "-") sources_.push_back(path);
    for (const auto& [header, depth] : result.includes) {
      if (flags_.showsIncludes) fmt::print(stderr, "{:.>{}} {}\n", "", depth, header);
      const std::string name = header.starts_with("./") ? header.substr(2) : header;
      if (std::ranges::count(headers_, name) == 0) headers_.push_back(name);
    }
    if (flags_.stage != Stage::Preprocess) return {};
    fmt::print(stderr, "{}", result.warnings);
    text_ += result.text;
    return {};
  }

  std::string textOutput() const {
    if (flags_.stage == Stage::Dependencies && !flags_.rule.file.empty()) return flags_.rule.file;
    return flags_.output.empty() ? "-" : flags_.output;
  }

  std::string takeRule(const std::string& target) {
    return ruleFor(target, std::exchange(sources_, {}), std::exchange(headers_, {}), flags_.rule);
  }

  Status writeRuleBeside(const std::string& output) {
    if (!flags_.rule.besideOutput) return {};
    const std::string beside = fs::path(output).replace_extension(".d");
    return writeOutput(flags_.rule.file.empty() ? beside : flags_.rule.file, takeRule(output));
  }

  Status addLibrary(const std::string& name) {
    const std::string file = "lib" + name + ".metallib";
    for (const fs::path folder : flags_.link.libraryFolders) {
      if (std::error_code ignored; !fs::exists(folder / file, ignored)) continue;
      INGOT_LET(input, Input::read(folder / file));
      return addCompiled(input);
    }
    return fail(ErrorKind::NotFound, "-l{}: no folder given with -L has {}", name, file);
  }

  Status linkAll() {
    for (const std::string& name : flags_.link.libraries) INGOT_TRY(addLibrary(name));
    if (flags_.link.isDynamic && flags_.link.installName.empty())
      flags_.link.installName = flags_.output;
    INGOT_LET(library, link(linkInputs_, flags_.link));
    const std::string bytes = encode(library);
    INGOT_TRY(writeOutput(flags_.output, bytes));
    // A library always has its line tables, so it is its own file of symbols.
    if (flags_.link.writesSymbols && flags_.output != "-")
      INGOT_TRY(writeOutput(fs::path(flags_.output).replace_extension(".metallibsym"), bytes));
    return writeRuleBeside(flags_.output);
  }

  Flags flags_;
  std::string text_;  // Of -E or -M.
  std::vector<LinkInput> linkInputs_;
  // What the next rule for Make lists.
  std::vector<std::string> sources_;
  std::vector<std::string> headers_;
};

Status checkCombination(const Flags& flags) {
  constexpr auto kInvalid = ErrorKind::InvalidArgument;
  if (flags.stage == Stage::Object && flags.inputs.size() > 1 && !flags.output.empty())
    return fail(kInvalid, "-c with -o takes one source, and there are {}", flags.inputs.size());
  if (flags.link.isDynamic && flags.output.empty() && flags.stage == Stage::Check)
    return fail(kInvalid, "-dynamiclib needs -o");
  if (!flags.link.installName.empty() && !flags.link.isDynamic)
    return fail(kInvalid, "-install_name needs -dynamiclib");
  return checkInputsSurvive(flags.inputs, {flags.output, flags.rule.file});
}

}  // namespace

int compile(const std::vector<std::string>& arguments) {
  auto flags = parseFlags(arguments);
  if (const Status usage = flags.and_then(checkCombination); !usage) {
    report("{}", usage.error().message);
    return kUsageError;
  }
  if (flags->showsHelp) return exitStatusOf(writeOutput("-", fmt::format(kUsage, describeFlags())));
  return exitStatusOf(Job(std::move(*flags)).run());
}

}  // namespace ingot::tools
