// processor.hpp says what these are.
#pragma once

#include <ucontext.h>

#include <array>
#include <bit>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace ingot {

inline constexpr std::string_view kArchitectureName = "arm64";
inline constexpr size_t kLargestPageBytes = 65536;
// A compiler's trap is a breakpoint instruction here.
inline constexpr std::array kFaultSignals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};

// Writing either register can stall the processor, so that is done only to change it.
class FloatingPointState {
 public:
  void leaveForDefaultModes() const {
    if (modes_ != 0) setModes(0);
  }
  void restore() const {
    if (modes() != modes_) setModes(modes_);
    if (flags() != flags_) asm volatile("msr fpsr, %0" : : "r"(flags_) : "memory");
  }

 private:
  static uint64_t modes() {
    uint64_t value = 0;
    asm volatile("mrs %0, fpcr" : "=r"(value) : : "memory");
    return value;
  }
  static uint64_t flags() {
    uint64_t value = 0;
    asm volatile("mrs %0, fpsr" : "=r"(value) : : "memory");
    return value;
  }
  static void setModes(uint64_t value) { asm volatile("msr fpcr, %0" : : "r"(value) : "memory"); }

  uint64_t modes_ = modes();
  uint64_t flags_ = flags();
};

inline uintptr_t instructionOf(const void* context) {
  return static_cast<const ucontext_t*>(context)->uc_mcontext.pc;
}

// A list of records follows the registers, and one of them holds the exception's syndrome.
inline bool isWriteFault(const void* context) {
  constexpr uint64_t kDataAbortClass = 0x24;
  constexpr uint64_t kWriteBit = 1 << 6;
  // Cleaning a cache only reads, but is reported as a write.
  constexpr uint64_t kCacheMaintenanceBit = 1 << 8;
  const auto& records = static_cast<const ucontext_t*>(context)->uc_mcontext.__reserved;
  esr_context record{};
  for (size_t at = 0; at + sizeof record <= sizeof records; at += record.head.size) {
    std::memcpy(&record, &records[at], sizeof record);
    if (record.head.size == 0) break;
    if (record.head.magic != ESR_MAGIC) continue;
    return (record.esr >> 26 & 0x3f) == kDataAbortClass &&
           (record.esr & (kWriteBit | kCacheMaintenanceBit)) == kWriteBit;
  }
  return false;
}

inline constexpr std::string_view kCounterClockSource = "arch_sys_counter";

inline uint64_t readCounter() {
  uint64_t count = 0;
  asm volatile("mrs %0, cntvct_el0" : "=r"(count));
  return count;
}

inline void orderCounter() { asm volatile("dsb ishld\n\tisb" : : : "memory"); }

inline void pauseInSpin() { asm("isb"); }
inline void prefetchForWriting(const void* address) { __builtin_prefetch(address, 1); }

inline constexpr uint32_t kVectorBytes = 16;

[[gnu::always_inline]] inline std::optional<uint32_t> copyAndFindNul(std::byte* to,
                                                                     const char* from) {
  // Compilers must not learn that this may read past the end of a literal.
  asm("" : "+r"(from));
  std::array<uint64_t, 2> words{};
  std::memcpy(words.data(), from, kVectorBytes);
  std::memcpy(to, words.data(), kVectorBytes);
  constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
  for (uint32_t index = 0; index < words.size(); ++index) {
    // The lowest byte that borrows from the next, and had no high bit, was zero.
    const uint64_t nuls = (words[index] - kOnes) & ~words[index] & kOnes << 7;
    if (nuls != 0) return index * 8 + std::countr_zero(nuls) / 8;
  }
  return std::nullopt;
}

}  // namespace ingot
