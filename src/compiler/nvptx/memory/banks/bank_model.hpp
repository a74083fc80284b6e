// Threadgroup memory is 32 banks of words. A warp's access takes a cycle for each word that it
// needs from its busiest bank.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <array>
#include <cstdint>

#include "abi/limits.hpp"

namespace ingot::compiler::nvptx {

using LaneAddresses = std::array<uint32_t, abi::kSimdWidth>;

struct WarpAccess {
  LaneAddresses addresses;
  uint32_t bytes;  // For each lane: a power of two up to 16, to which the addresses are aligned.
  double frequency;
  bool hasFixedAddress;  // It is the same in every iteration of the innermost loop around it.
};

// A permutation of each line of 128 bytes, which depends on the line's number. Each term flips the
// bits `(address >> shift) & mask`, and reads only bits of that number.
struct Swizzle {
  struct Term {
    uint32_t shift;
    uint32_t mask;
  };

  uint32_t operator()(uint32_t address) const;

  llvm::SmallVector<Term, 3> terms;
};

// It has no terms unless it saves a good part of the accesses' cycles, after its own cost. It keeps
// the bytes of the widest access together.
Swizzle chooseSwizzle(llvm::ArrayRef<WarpAccess> accesses);

}  // namespace ingot::compiler::nvptx
