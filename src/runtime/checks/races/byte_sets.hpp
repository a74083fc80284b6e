// The race detectors see memory as lines of 64 bytes, and an access as a set of a line's bytes.
#pragma once

#include <array>
#include <cstdint>

#include "abi/validation.hpp"

namespace ingot::runtime {

using ByteSet = uint64_t;
inline constexpr uint64_t kLineBytes = 64;
inline constexpr ByteSet kWholeLine = ~ByteSet{0};

// Bit 0 says that it writes, and bit 1 that it is atomic.
enum AccessKind : unsigned { kRead, kWrite, kAtomicRead, kAtomicWrite, kAccessKinds };

inline AccessKind kindOf(const abi::Site& site) {
  return AccessKind{(site.isWrite ? kWrite : kRead) | (site.isAtomic ? kAtomicRead : kRead)};
}

constexpr bool writes(unsigned kind) { return (kind & kWrite) != 0; }

constexpr bool conflict(unsigned first, unsigned second) {
  return writes(first | second) && (first & second & kAtomicRead) == 0;
}

using BytesByKind = std::array<ByteSet, kAccessKinds>;

// Those that conflict with an access of this kind.
[[gnu::always_inline]] inline ByteSet rivalsOf(AccessKind kind, const BytesByKind& bytes) {
  ByteSet rivals = 0;
  for (unsigned other = 0; other < kAccessKinds; ++other)
    rivals |= conflict(kind, other) ? bytes[other] : 0;
  return rivals;
}

// Calls visit(line, bytes) for each line of a stretch that is not empty.
template <class Visit>
[[gnu::always_inline]] inline void forEachLine(uint64_t address, uint64_t size, Visit visit) {
  const uint64_t last = address + size - 1;
  uint64_t line = address - address % kLineBytes;
  ByteSet bytes = ~ByteSet{0} << address % kLineBytes;
  for (;; line += kLineBytes, bytes = ~ByteSet{0}) {
    const bool isLast = last - line < kLineBytes;
    visit(line, isLast ? bytes & ~ByteSet{0} >> (kLineBytes - 1 - last % kLineBytes) : bytes);
    if (isLast) return;
  }
}

inline ByteSet bytesIn(uint64_t line, uint64_t address, uint64_t size) {
  if (address >= line + kLineBytes || address + size <= line) return 0;
  const uint64_t end = std::min(address + size - line, kLineBytes);
  return ~ByteSet{0} << (std::max(address, line) - line) & ~ByteSet{0} >> (kLineBytes - end);
}

}  // namespace ingot::runtime
