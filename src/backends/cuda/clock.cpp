#include "backends/cuda/clock.hpp"

#include <algorithm>
#include <cmath>

#include "support/clock.hpp"

namespace ingot::cuda {

namespace {

constexpr std::string_view kReadingClock = "read its clock";

// The driver gives differences as floats, which hold a second to within 60 ns. The clocks also
// drift apart.
constexpr uint64_t kAnchorLifetime = 1'000'000'000;
constexpr uint64_t kPromptAnswer = 20'000;
constexpr int kAnchorAttempts = 3;

}  // namespace

Result<int64_t> nanosecondsBetween(CUevent start, CUevent end) {
  float milliseconds = 0;
  INGOT_TRY(check(driver().cuEventElapsedTime(&milliseconds, start, end), kReadingClock));
  return std::llround(milliseconds * 1e6);
}

Result<std::unique_ptr<Clock>> Clock::create() {
  INGOT_LET(stream, createStream(Priority::Highest, "clock"));
  INGOT_LET(anchor, createEvent(EventUse::Timing, "clock anchor"));
  auto clock = std::make_unique<Clock>(std::move(stream), std::move(anchor));
  INGOT_TRY(clock->moveAnchor());
  return clock;
}

Result<hal::Interval> Clock::between(CUevent start, CUevent end) {
  INGOT_LET(duration, nanosecondsBetween(start, end));
  const std::scoped_lock lock(mutex_);
  if (hostNanoseconds() - anchorTime_ > kAnchorLifetime) INGOT_TRY(moveAnchor());
  INGOT_LET(sinceAnchor, nanosecondsBetween(anchor_.get(), end));
  const uint64_t endTime = std::min(anchorTime_ + sinceAnchor, hostNanoseconds());
  return hal::Interval{endTime - duration, endTime};
}

// The event happened just before the host heard of it, unless the thread was held up.
Status Clock::moveAnchor() {
  for (int attempt = 0; attempt < kAnchorAttempts; ++attempt) {
    const uint64_t asked = hostNanoseconds();
    INGOT_TRY(check(driver().cuEventRecord(anchor_.get(), stream_.get()), kReadingClock));
    INGOT_TRY(check(driver().cuEventSynchronize(anchor_.get()), kReadingClock));
    anchorTime_ = hostNanoseconds();
    if (anchorTime_ - asked < kPromptAnswer) break;
  }
  return {};
}

}  // namespace ingot::cuda
