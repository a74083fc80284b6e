// The command line of Apple's `metal`, which follows Clang's.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "abi/source_options.hpp"
#include "support/result.hpp"

namespace ingot::tools {

// When flags ask for several, the earliest wins.
enum class Stage { Dependencies, Preprocess, Check, Object, Link };

// The rule for Make that lists a source's includes.
struct RuleFlags {
  bool besideOutput = false;  // -MD
  bool phonyHeaders = false;
  std::string file;
  std::vector<std::string> targets;  // Ready to print.
};

struct LinkFlags {
  bool isDynamic = false;
  bool allowsUndefined = false;
  bool writesSymbols = false;
  std::string installName;
  std::vector<std::string> libraries;
  std::vector<std::string> libraryFolders;
};

struct Flags {
  bool showsHelp = false;
  Stage stage = Stage::Link;
  std::vector<std::string> inputs;
  std::string output;
  abi::SourceOptions source;
  bool namesLanguageVersion = false;
  std::optional<uint32_t> maxThreadsPerGroup;
  abi::PreprocessOptions preprocess;
  bool showsIncludes = false;
  RuleFlags rule;
  LinkFlags link;
  std::string buildFlag;  // The last that chooses a stage, a rule for Make or how to link.
};

Result<Flags> parseFlags(std::span<const std::string> arguments);

// Refuses the flags that only `ingot compile` could obey.
Status checkBuildsNothing(const Flags& flags);

// For a caller that has a source and writes no file: the words may only say how to compile it.
Result<Flags> parseSourceFlags(std::vector<std::string> words);

// A line for each flag.
std::string describeFlags();

// Removes the flags that say how to compile from another command's arguments, and returns them.
std::vector<std::string> takeCompilerFlags(std::vector<std::string>& arguments);

std::string quoteForMake(std::string_view name);

}  // namespace ingot::tools
