#pragma once

#include <cstddef>
#include <span>

namespace ingot {

// Where `before` and `after` differ, copies the byte of `after`. It stores to no other byte.
// Returns false, with nothing done, if the processor cannot store some of a vector's bytes.
bool storeDifferingBytesByMask(std::span<std::byte> target, const std::byte* before,
                               const std::byte* after);

}  // namespace ingot
