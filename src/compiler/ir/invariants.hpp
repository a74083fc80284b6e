// Assertions of what the compiler itself must keep true. Every build tests them. A mistake that a
// user can make is a Result instead, with words that the user can act on.
#pragma once

#include <source_location>

namespace ingot::compiler {

// Abandons the isolated work, which gives an Internal error with the invariant and the place.
// `invariant` is a sentence that says what should be true.
[[noreturn]] void failInvariant(const char* invariant,
                                std::source_location place = std::source_location::current());

inline void checkInvariant(bool holds, const char* invariant,
                           std::source_location place = std::source_location::current()) {
  if (!holds) [[unlikely]]
    failInvariant(invariant, place);
}

}  // namespace ingot::compiler
