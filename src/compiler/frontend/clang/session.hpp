// One Clang instance that has parsed one source, and stays ready to instantiate its templates.
#pragma once

#include <clang/Frontend/CompilerInstance.h>

#include <memory>
#include <string>
#include <vector>

#include "abi/source_options.hpp"
#include "compiler/frontend/tokens/token_pass.hpp"
#include "support/result.hpp"

namespace clang {
class FrontendAction;
class FunctionDecl;
class Parser;
}  // namespace clang

namespace ingot::compiler {

// What the source has defined since its last check.
struct Unchecked {
  std::vector<clang::Decl*> definitions;  // Template instantiations too.
  size_t instantiations = 0;
};

// Clang recurses deeply, so it is used within `isolated`, which provides a large stack.
class Session {
 public:
  Session();
  ~Session();

  // Makes the preprocessor ready, and reads nothing of the source yet. parse starts with this.
  Status open(std::string_view source, const abi::SourceOptions& options,
              std::string_view precompiledStdlib);
  Status parse(std::string_view source, const abi::SourceOptions& options,
               std::string_view precompiledStdlib);
  Status precompileStdlib(const std::string& path);

  // Gives a body to a kernel whose instantiation was deferred.
  Status instantiate(clang::FunctionDecl& kernel);

  // Fails with the diagnostics if any was an error. A session that has failed is of no more use.
  Status status() const;
  std::string takeDiagnostics() { return std::exchange(log_, {}); }

  clang::CompilerInstance& clang() { return *clang_; }

 private:
  Status begin(std::vector<std::string> arguments, const abi::SourceOptions& options,
               std::string_view source, std::string_view precompiledStdlib);
  void parseTokens(clang::TranslationUnitKind kind, uint32_t languageVersion);
  void checkNewDefinitions();

  std::string log_;
  Unchecked unchecked_;
  std::optional<TokenPass> source_;
  std::unique_ptr<clang::CompilerInstance> clang_;
  std::unique_ptr<clang::FrontendAction> action_;
  std::unique_ptr<clang::Parser> parser_;
};

}  // namespace ingot::compiler
