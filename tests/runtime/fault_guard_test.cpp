#include "support/fault_guard.hpp"

#include <gtest/gtest.h>

#include <thread>

namespace ingot {
namespace {

[[gnu::noinline]] int descend(const volatile int* depth) {
  const volatile int next = *depth + 1;
  return next < 0 ? 0 : descend(&next) + next;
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
