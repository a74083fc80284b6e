#include "support/fault_guard.hpp"

#include <gtest/gtest.h>

#include <thread>

namespace ingot {
namespace {

// Its frames are large, so that the stack runs out before ThreadSanitizer's record of calls does.
[[gnu::noinline]] int descend(const volatile int* depth) {
  const volatile int frame[256] = {*depth + 1};
  return frame[0] < 0 ? 0 : descend(frame) + frame[0];
}

TEST(FaultGuard, TellsAnExhaustedStackFromAWildPointer) {
  claimFaultSignals();
  std::thread([] {
    const int start = 0;
    for (int round = 0; round < 2; ++round) {
      const auto overflow = runGuarded([&] { descend(&start); });
      EXPECT_EQ(overflow->kind, GuardedFault::Kind::StackOverflow);
      const auto wild = runGuarded([] { descend(reinterpret_cast<int*>(4096)); });
      EXPECT_EQ(wild->kind, GuardedFault::Kind::BadAddress);
      EXPECT_EQ(wild->address, 4096U);
    }
    EXPECT_FALSE(runGuarded([] {}));
  }).join();
}

}  // namespace
}  // namespace ingot
