#include "backends/cpu/watchdog.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

namespace ingot::cpu {
namespace {

using namespace std::chrono_literals;

bool hasPrinted() {
  struct stat captured{};
  return fstat(STDERR_FILENO, &captured) == 0 && captured.st_size != 0;
}

TEST(Watchdog, NamesOnlyTheKernelThatRunsLongAndOnlyOnce) {
  const std::string quick = "quick";
  const std::string slow = "slow";
  Watchdog watchdog(60ms);
  testing::internal::CaptureStderr();
  {
    const Watchdog::Watch watch(watchdog, quick);
  }
  {
    const Watchdog::Watch watch(watchdog, slow);
    for (int look = 0; look < 6000 && !hasPrinted(); ++look) std::this_thread::sleep_for(10ms);
    std::this_thread::sleep_for(150ms);
  }
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::MatchesRegex("ingot: kernel slow has run for 0.06 s[^\n]*\n"));
}

}  // namespace
}  // namespace ingot::cpu
