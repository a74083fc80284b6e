#pragma once

#include <memory>
#include <string_view>

#include "compiler/compiler.hpp"

namespace ingot::runtime {

// Loads the compiler's library on first use.
Result<const compiler::Compiler*> theCompiler();

// Adds INGOT_INCLUDE_PATH to the options. Unlike the compiler's own, the library is safe to use
// from many threads.
Result<std::shared_ptr<compiler::Library>> compile(std::string_view source,
                                                   abi::SourceOptions options);

}  // namespace ingot::runtime
