// A source past one of these limits is refused. They bound Clang's memory and recursion.
#pragma once

#include <cstddef>

namespace ingot::compiler {

inline constexpr size_t kMaxSourceBytes = size_t{64} << 20;
inline constexpr size_t kMaxTokens = size_t{8} << 20;  // After macro expansion.
// Tokens that the preprocessor reads or copies, in directives and macro arguments too.
inline constexpr size_t kMaxPreprocessorSteps = size_t{32} << 20;
inline constexpr ptrdiff_t kMaxPreprocessorStackBytes = 4 << 20;
inline constexpr size_t kMaxBracketDepth = 256;
inline constexpr size_t kMaxTemplateDepth = 1024;
// Of templates, for a source as it is loaded or for one of its kernels.
inline constexpr size_t kMaxInstantiations = size_t{1} << 18;
// Tokens on the way from a top-level declaration to any point in it, not counting the statements
// and braced-list elements that have ended before that point.
inline constexpr size_t kMaxNestedTokens = 32768;

}  // namespace ingot::compiler
