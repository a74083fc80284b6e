#include "flags.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "abi/language_version.hpp"
#include "abi/limits.hpp"
#include "support/config.hpp"

namespace ingot::tools {
namespace {

using Value = const std::string&;

enum class Form {
  Alone,
  Joined,  // -std=metal3.1
  Separate,
  JoinedOrSeparate,
};

struct Flag {
  std::string_view name;
  Form form;
  const char* value;  // Its name in the help.
  const char* help;   // Null if the line before covers it.
  void (*apply)(Flags&, Value);
};

// Thrown by a flag's `apply`.
struct BadValue {
  const char* expected;
};

void stopAfter(Flags& flags, Stage stage) { flags.stage = std::min(flags.stage, stage); }
void ignore(Flags&, Value) {}
void addIncludePath(Flags& flags, Value folder) { flags.source.includePaths.push_back(folder); }

void define(Flags& flags, Value macro) {
  const size_t equals = macro.find('=');
  flags.source.macros.push_back(
      {macro.substr(0, equals), equals != std::string::npos ? macro.substr(equals + 1) : "1"});
}

void undefine(Flags& flags, Value name) {
  std::erase_if(flags.source.macros, [&](const abi::Macro& macro) { return macro.name == name; });
}

void setStandard(Flags& flags, Value text) {
  for (const uint32_t version : abi::kLanguageVersions) {
    for (const char* platform : {"", "macos-", "osx-", "ios-"}) {
      if (text != fmt::format("{}metal{}.{}", platform, version / 100, version / 10 % 10)) continue;
      flags.source.languageVersion = version;
      flags.namesLanguageVersion = true;
      return;
    }
  }
  throw BadValue{"a language version such as metal3.1"};
}

// Unless -std says otherwise, the language is the newest that the target's macOS has.
void setTarget(Flags& flags, Value target) {
  const size_t digits =
      target.find_first_of("0123456789", target.starts_with("air") ? target.rfind('-') : 0);
  if (flags.namesLanguageVersion || digits == std::string::npos ||
      target.find("ios") != std::string::npos)
    return;
  char* rest = nullptr;
  const long major = std::strtol(&target[digits], &rest, 10);
  const long system = major * 100 + (*rest == '.' ? std::strtol(rest + 1, nullptr, 10) : 0);
  constexpr std::pair<long, uint32_t> kFirstSystems[] = {
      {1011, 110}, {1012, 120}, {1013, 200}, {1014, 210}, {1015, 220}, {1100, 230},
      {1200, 240}, {1300, 300}, {1400, 310}, {1500, 320}, {2600, 400}};
  for (const auto& [first, version] : kFirstSystems) {
    if (system >= first) flags.source.languageVersion = version;
  }
}

void setContraction(Flags& flags, Value mode) {
  if (mode != "off" && mode != "on" && mode != "fast") throw BadValue{"off, on or fast"};
  flags.source.contraction = mode == "off"  ? abi::Contraction::Off
                             : mode == "on" ? abi::Contraction::On
                                            : abi::Contraction::Fast;
}

void setWriteRounding(Flags& flags, Value mode) {
  if (mode != "native" && mode != "rte" && mode != "rtz") throw BadValue{"native, rte or rtz"};
  flags.source.writesTowardZero = mode == "rtz";
}

void setMaxThreads(Flags& flags, Value text) {
  uint32_t count = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count == 0 ||
      count > abi::kMaxThreadsPerGroup)
    throw BadValue{"a number from 1 to 1024"};
  flags.maxThreadsPerGroup = count;
}

void setMathMode(Flags& flags, Value mode) {
  if (mode != "safe" && mode != "relaxed" && mode != "fast")
    throw BadValue{"safe, relaxed or fast"};
  flags.source.mathMode = mode == "safe"   ? abi::MathMode::Safe
                          : mode == "fast" ? abi::MathMode::Fast
                                           : abi::MathMode::Relaxed;
}

void setMathFunctions(Flags& flags, Value kind) {
  if (kind != "fast" && kind != "precise") throw BadValue{"fast or precise"};
  flags.source.preciseFunctions = kind == "precise";
}

template <bool IsFast>
void setFastMath(Flags& flags, Value) {
  setMathMode(flags, IsFast ? "fast" : "safe");
  flags.source.preciseFunctions = !IsFast;
}

void setDebugLevel(Flags& flags, Value level) {
  flags.source.describesVariables = level != "0" && level != "1" && !level.starts_with("line");
}

void addWarning(Flags& flags, Value name) {
  if (name.find(',') != std::string::npos) throw BadValue{"the name of a warning"};
  flags.source.warningFlags.push_back("-W" + name);
}

void checkLanguage(Flags&, Value language) {
  if (language != "metal" && language != "none") throw BadValue{"metal"};
}

void setUndefined(Flags& flags, Value treatment) {
  if (treatment != "error" && treatment != "dynamic_lookup")
    throw BadValue{"error or dynamic_lookup"};
  flags.link.allowsUndefined = treatment != "error";
}

using enum Form;

// These choose which files a build makes, so only `ingot compile` has a use for them.
const std::initializer_list<Flag> kBuildFlags = {
    {"-c", Alone, "", "Write an .air object file for each source",
     [](Flags& flags, Value) { stopAfter(flags, Stage::Object); }},
    {"-fsyntax-only", Alone, "", "Only check, as with neither -c nor -o",
     [](Flags& flags, Value) { stopAfter(flags, Stage::Check); }},

    {"-E", Alone, "", "Only preprocess",
     [](Flags& flags, Value) { stopAfter(flags, Stage::Preprocess); }},
    {"-P", Alone, "", "With -E, no line markers",
     [](Flags& flags, Value) { flags.preprocess.lineMarkers = false; }},
    {"-C", Alone, "", "With -E, keep comments; also -CC",
     [](Flags& flags, Value) { flags.preprocess.comments = true; }},
    {"-CC", Alone, "", nullptr, [](Flags& flags, Value) { flags.preprocess.comments = true; }},
    {"-H", Alone, "", "List the includes on standard error",
     [](Flags& flags, Value) { flags.showsIncludes = true; }},
    {"-M", Alone, "", "Only write a rule for Make; also -MM",
     [](Flags& flags, Value) { stopAfter(flags, Stage::Dependencies); }},
    {"-MM", Alone, "", nullptr, [](Flags& flags, Value) { stopAfter(flags, Stage::Dependencies); }},
    {"-MD", Alone, "", "Write the rule too, beside the output; also -MMD",
     [](Flags& flags, Value) { flags.rule.besideOutput = true; }},
    {"-MMD", Alone, "", nullptr, [](Flags& flags, Value) { flags.rule.besideOutput = true; }},
    {"-MF", JoinedOrSeparate, "FILE", "Where the rule goes",
     [](Flags& flags, Value file) { flags.rule.file = file; }},
    {"-MT", JoinedOrSeparate, "TARGET", "The rule's target; -MQ also quotes it",
     [](Flags& flags, Value target) { flags.rule.targets.push_back(target); }},
    {"-MQ", JoinedOrSeparate, "", nullptr,
     [](Flags& flags, Value target) { flags.rule.targets.push_back(quoteForMake(target)); }},
    {"-MP", Alone, "", "Add an empty rule for each header",
     [](Flags& flags, Value) { flags.rule.phonyHeaders = true; }},

    {"-dynamiclib", Alone, "", "Link a dynamic library",
     [](Flags& flags, Value) { flags.link.isDynamic = true; }},
    {"-install_name", Separate, "NAME", "Where its users find it; the default is the output",
     [](Flags& flags, Value name) { flags.link.installName = name; }},
    {"-l", JoinedOrSeparate, "NAME", "Link against the dynamic library libNAME.metallib",
     [](Flags& flags, Value name) { flags.link.libraries.push_back(name); }},
    {"-L", JoinedOrSeparate, "FOLDER", "Search it for -l",
     [](Flags& flags, Value folder) { flags.link.libraryFolders.push_back(folder); }},
    {"-undefined", Separate, "dynamic_lookup", "Leave unresolved symbols to preloaded libraries",
     setUndefined},

    {"-frecord-sources=flat", Alone, "", "Also write a .metallibsym file; also -MO",
     [](Flags& flags, Value) { flags.link.writesSymbols = true; }},
    {"-MO", Alone, "", nullptr, [](Flags& flags, Value) { flags.link.writesSymbols = true; }},
};

const std::initializer_list<Flag> kCommonFlags = {
    {"-o", JoinedOrSeparate, "FILE", "Write it; - is standard output",
     [](Flags& flags, Value file) { flags.output = file; }},
    {"--output=", Joined, "", nullptr, [](Flags& flags, Value file) { flags.output = file; }},
    {"--output", Separate, "", nullptr, [](Flags& flags, Value file) { flags.output = file; }},
    {"-x", JoinedOrSeparate, "metal", "The language; inputs are told apart by their contents",
     checkLanguage},
    {"-std=", Joined, "VERSION", "Such as metal3.1", setStandard},
    {"--std=", Joined, "", nullptr, setStandard},
    {"--std", Separate, "", nullptr, setStandard},
    {"-mmacosx-version-min=", Joined, "VERSION", "With no -std, the newest language of that macOS",
     setTarget},
    {"-mmacos-version-min=", Joined, "", nullptr, setTarget},
    {"-mtargetos=", Joined, "", nullptr, setTarget},
    {"-target", Separate, "", nullptr, setTarget},
    {"--target=", Joined, "", nullptr, setTarget},
    {"-I", JoinedOrSeparate, "FOLDER", "Search it for includes; also -isystem and -iquote",
     addIncludePath},
    {"-isystem", JoinedOrSeparate, "", nullptr, addIncludePath},
    {"-iquote", JoinedOrSeparate, "", nullptr, addIncludePath},
    {"-include", JoinedOrSeparate, "FILE", "Include it before each source",
     [](Flags& flags, Value file) { flags.source.forcedIncludes.push_back(file); }},
    {"-D", JoinedOrSeparate, "NAME[=VALUE]", "Define a macro", define},
    {"-U", JoinedOrSeparate, "NAME", "Undo an earlier -D", undefine},

    {"-ffast-math", Alone, "", "The default", setFastMath<true>},
    {"-fno-fast-math", Alone, "", "Safe arithmetic and precise functions", setFastMath<false>},
    {"--no-fast-math", Alone, "", nullptr, setFastMath<false>},
    {"-fmetal-math-mode=", Joined, "MODE", "safe, relaxed or fast", setMathMode},
    {"-fmetal-math-fp32-functions=", Joined, "KIND", "fast or precise", setMathFunctions},
    {"-ffp-contract=", Joined, "MODE", "Fuse products and sums: off, on or fast", setContraction},
    {"-fpreserve-invariance", Alone, "", "Neither reorder nor fuse arithmetic",
     [](Flags& flags, Value) { flags.source.preservesInvariance = true; }},
    {"-ftexture-write-rounding-mode=", Joined, "MODE",
     "For halves: rtz, or rte and native, the default", setWriteRounding},
    {"-fmax-total-threads-per-threadgroup=", Joined, "N", "For kernels that state no limit",
     setMaxThreads},
    {"-fmetal-enable-logging", Alone, "", "Keep os_log's messages",
     [](Flags& flags, Value) { flags.source.enablesLogging = true; }},
    {"-g", Joined, "", "Describe variables for a debugger, unless it is -g0 or -gline-...",
     setDebugLevel},
    {"-W", Joined, "NAME", "Clang's warning flags; unknown names are accepted", addWarning},
    {"-w", Alone, "", "No warnings",
     [](Flags& flags, Value) { flags.source.warningFlags.emplace_back("-w"); }},

    {"-O", Joined, "LEVEL", "Ignored, like -fno-inline, -arch and those of modules", ignore},
    {"-fno-inline", Alone, "", nullptr, ignore},
    {"-frecord-sources", Joined, "", nullptr, ignore},
    {"-fmodule", Joined, "", nullptr, ignore},
    {"-fno-modules", Alone, "", nullptr, ignore},
    {"-fimplicit-module", Joined, "", nullptr, ignore},
    {"-fno-implicit-module", Joined, "", nullptr, ignore},
    {"-fno-caret-diagnostics", Alone, "", nullptr, ignore},
    {"--driver-mode=metal", Alone, "", nullptr, ignore},
    {"-mios-version-min=", Joined, "", nullptr, ignore},
    {"-arch", Separate, "", nullptr, ignore},
    {"-isysroot", JoinedOrSeparate, "", nullptr, ignore},
    {"--help", Alone, "", nullptr, [](Flags& flags, Value) { flags.showsHelp = true; }},
    {"-h", Alone, "", nullptr, [](Flags& flags, Value) { flags.showsHelp = true; }},
};

constexpr auto kCommandsOwn = std::to_array<std::string_view>(
    {"-h", "--help", "--target=", "-o", "--output", "--output=", "-c", "-E"});

// A flag that takes a joined value comes after any whose name starts with its own.
const Flag* findFlag(std::string_view argument, std::span<const Flag> table) {
  const auto found = std::ranges::find_if(table, [&](const Flag& flag) {
    return flag.form == Alone || flag.form == Separate ? argument == flag.name
                                                       : argument.starts_with(flag.name);
  });
  return found != table.end() ? &*found : nullptr;
}

const Flag* findFlag(std::string_view argument) {
  const Flag* flag = findFlag(argument, kBuildFlags);
  return flag != nullptr ? flag : findFlag(argument, kCommonFlags);
}

}  // namespace

Result<Flags> parseFlags(std::span<const std::string> arguments) {
  constexpr auto kInvalid = ErrorKind::InvalidArgument;
  Flags flags;
  bool onlyInputsFollow = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& argument = arguments[i];
    if (onlyInputsFollow || argument == "-" || !argument.starts_with('-')) {
      flags.inputs.push_back(argument);
      continue;
    }
    onlyInputsFollow = argument == "--";
    if (onlyInputsFollow) continue;
    const Flag* flag = findFlag(argument);
    if (flag == nullptr) return fail(kInvalid, "unknown flag {}: see --help", argument);
    if (findFlag(argument, kBuildFlags) != nullptr) flags.buildFlag = argument;
    std::string value = argument.substr(flag->name.size());
    if (flag->form == Separate || (flag->form == JoinedOrSeparate && value.empty())) {
      if (++i == arguments.size()) return fail(kInvalid, "{} needs a value", argument);
      value = arguments[i];
    }
    try {
      flag->apply(flags, value);
    } catch (const BadValue& bad) {
      return fail(kInvalid, "{} does not take '{}': expected {}", flag->name, value, bad.expected);
    }
  }
  if (flags.inputs.empty() && !flags.showsHelp) return fail(kInvalid, "a file is required");
  if (flags.stage == Stage::Link && flags.output.empty()) flags.stage = Stage::Check;
  INGOT_LET(config, Config::read());
  flags.source.describesVariables |= config.isDebugged;
  for (std::string& folder : config.includePath)
    flags.source.includePaths.push_back(std::move(folder));
  return flags;
}

Status checkBuildsNothing(const Flags& flags) {
  if (flags.buildFlag.empty()) return {};
  return invalid("only `ingot compile` takes {}", flags.buildFlag);
}

Result<Flags> parseSourceFlags(std::vector<std::string> words) {
  words.insert(words.begin(), "-");
  INGOT_LET(flags, parseFlags(words));
  INGOT_TRY(checkBuildsNothing(flags));
  if (flags.inputs.size() > 1) return invalid("'{}' is not a flag", flags.inputs[1]);
  if (flags.showsHelp || !flags.output.empty())
    return invalid("only `ingot compile` takes {}", flags.showsHelp ? "--help" : "-o");
  return std::move(flags);
}

std::vector<std::string> takeCompilerFlags(std::vector<std::string>& arguments) {
  std::vector<std::string> taken;
  for (auto argument = arguments.begin(); argument != arguments.end() && *argument != "--";) {
    const Flag* flag = findFlag(*argument);
    // The commands that take them have their own help, target and output.
    if (flag == nullptr || std::ranges::count(kCommandsOwn, flag->name) != 0) {
      ++argument;
      continue;
    }
    const bool takesNext =
        (flag->form == Separate || (flag->form == JoinedOrSeparate && *argument == flag->name)) &&
        std::next(argument) != arguments.end();
    const auto end = std::next(argument, takesNext ? 2 : 1);
    taken.insert(taken.end(), argument, end);
    argument = arguments.erase(argument, end);
  }
  return taken;
}

std::string describeFlags() {
  std::string text;
  for (const std::span<const Flag> table : {kCommonFlags, kBuildFlags}) {
    for (const Flag& flag : table) {
      if (flag.help == nullptr) continue;
      const auto usage =
          fmt::format("{}{}{}", flag.name, flag.form == Joined ? "" : " ", flag.value);
      text += fmt::format("  {:<39}{}\n", usage, flag.help);
    }
  }
  return text;
}

std::string quoteForMake(std::string_view name) {
  std::string quoted;
  for (const char c : name) {
    if (c == ' ' || c == '\t' || c == '#' || c == ':') quoted += '\\';
    if (c == '$') quoted += '$';
    quoted += c;
  }
  return quoted;
}

}  // namespace ingot::tools
