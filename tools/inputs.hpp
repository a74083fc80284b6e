// What `ingot compile`, `inspect` and `run` all do with their files.
#pragma once

#include <string>
#include <vector>

#include "compiler/compiler.hpp"
#include "files/library_file.hpp"
#include "flags.hpp"

namespace ingot::tools {

struct Input {
  std::string name;
  std::string bytes;

  // The path - is standard input.
  static Result<Input> read(const std::string& path);
};

// The path - is standard output.
Status writeOutput(const std::string& path, std::string_view bytes);

// Refuses a command line in which an output is the same file as an input.
Status checkInputsSurvive(const std::vector<std::string>& inputs,
                          const std::vector<std::string>& outputs);

// Gives a source's kernels what the flags say of them besides `Flags::source`.
std::shared_ptr<compiler::Library> withKernelFlags(std::shared_ptr<compiler::Library> library,
                                                   const Flags& flags);

// A whole library is compiled too seldom, and has too many functions, to be worth caching.
enum class Caching { Off, On };

// Prints the warnings. Templates are not instantiated yet.
Result<std::shared_ptr<compiler::Library>> parseSource(Caching caching, const Input& source,
                                                       const Flags& flags);

// Checks every function of a source, and prints its warnings. The result is an object file.
Result<files::LibraryFile> compileSource(const Input& source, const Flags& flags);

// Whether the bytes are an archive of `metal-ar`, which the manual calls a bundle.
bool isBundle(std::string_view bytes);

// Refuses a bundle, for a caller that runs kernels.
Status checkIsNoBundle(std::string_view bytes, const std::string& name);

// The files in an archive of `metal-ar`, or else the input itself.
Result<std::vector<Input>> membersOf(Input input);

// Prints the error, if there is one.
int exitStatusOf(const Status& status);

}  // namespace ingot::tools
