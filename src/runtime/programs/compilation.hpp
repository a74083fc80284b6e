#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/compiler.hpp"

namespace ingot::runtime {

// The folders in INGOT_INCLUDE_PATH.
std::vector<std::string> includePathSetting();

// Loads the compiler's library on first use.
Result<const compiler::Compiler*> theCompiler();

// Adds INGOT_INCLUDE_PATH to the options.
Result<std::shared_ptr<compiler::Library>> compile(std::string_view source,
                                                   abi::SourceOptions options);

}  // namespace ingot::runtime
