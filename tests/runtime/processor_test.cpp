#include "support/processor/processor.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <span>
#include <thread>

namespace ingot {
namespace {

TEST(Processor, CopiesAVectorAndFindsItsFirstNul) {
  for (const char filler : {'a', '\x01', '\x80', '\xff'}) {
    for (uint32_t first = 0; first <= kVectorBytes; ++first) {
      std::array<char, kVectorBytes + 3> from{};
      from.fill(filler);
      from[first] = from[first + 2] = 0;
      std::array<std::byte, kVectorBytes> to{};
      EXPECT_EQ(copyAndFindNul(to.data(), from.data()),
                first < kVectorBytes ? std::optional(first) : std::nullopt);
      EXPECT_TRUE(std::ranges::equal(to, std::as_bytes(std::span(from).first(kVectorBytes))));
    }
  }
}

TEST(Processor, TheCounterAdvances) {
  const uint64_t before = readCounter();
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  orderCounter();
  EXPECT_GT(readCounter(), before);
}

#ifdef __aarch64__
// QEMU gives a handler no syndrome, so this lays out the records as Linux does.
bool isWriteFaultWith(uint64_t syndrome) {
  ucontext_t context{};
  const fpsimd_context registers{.head = {FPSIMD_MAGIC, sizeof(fpsimd_context)}};
  const esr_context record{{ESR_MAGIC, sizeof(esr_context)}, syndrome};
  std::memcpy(context.uc_mcontext.__reserved, &registers, sizeof registers);
  std::memcpy(context.uc_mcontext.__reserved + sizeof registers, &record, sizeof record);
  return isWriteFault(&context);
}

TEST(Processor, TheSyndromeTellsAWriteFromARead) {
  EXPECT_TRUE(isWriteFaultWith(0x9200'004f));
  EXPECT_FALSE(isWriteFaultWith(0x9200'000f));
  EXPECT_FALSE(isWriteFaultWith(0x9200'014f)) << "It cleans a cache.";
  EXPECT_FALSE(isWriteFaultWith(0x8200'004f)) << "It fetches an instruction.";
  const ucontext_t withoutRecords{};
  EXPECT_FALSE(isWriteFault(&withoutRecords));
}
#endif

}  // namespace
}  // namespace ingot
