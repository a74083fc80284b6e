// processor.hpp says what these are.
#pragma once

#include <emmintrin.h>
#include <ucontext.h>

#include <array>
#include <bit>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ingot {

inline constexpr std::string_view kArchitectureName = "x86_64";
inline constexpr size_t kLargestPageBytes = 4096;
inline constexpr std::array kFaultSignals{SIGSEGV, SIGBUS, SIGILL, SIGFPE};

// Nothing of Ingot's uses the x87 unit, whose state takes a hundred times as long to change.
class FloatingPointState {
 public:
  void leaveForDefaultModes() const {
    if ((saved_ & ~_MM_EXCEPT_MASK) != _MM_MASK_MASK) _mm_setcsr(_MM_MASK_MASK);
  }
  void restore() const {
    if (_mm_getcsr() != saved_) _mm_setcsr(saved_);
  }

 private:
  unsigned saved_ = _mm_getcsr();
};

inline uintptr_t instructionOf(const void* context) {
  return static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
}

inline bool isWriteFault(const void* context) {
  constexpr greg_t kWriteBit = 2;
  return (static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR] & kWriteBit) != 0;
}

inline constexpr std::string_view kCounterClockSource = "tsc";
inline uint64_t readCounter() { return __builtin_ia32_rdtsc(); }
inline void orderCounter() { _mm_lfence(); }

inline void pauseInSpin() { _mm_pause(); }
// Compilers use this instruction only when asked to, but every x86-64 processor since 2006 takes
// it.
inline void prefetchForWriting(const void* address) { asm("prefetchw (%0)" : : "r"(address)); }

inline constexpr uint32_t kVectorBytes = sizeof(__m128i);

[[gnu::always_inline]] inline std::optional<uint32_t> copyAndFindNul(std::byte* to,
                                                                     const char* from) {
  const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), bytes);
  const unsigned nuls = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128()));
  if (nuls == 0) return std::nullopt;
  return std::countr_zero(nuls);
}

}  // namespace ingot
