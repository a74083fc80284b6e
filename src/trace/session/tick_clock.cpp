#include "trace/session/tick_clock.hpp"

#include <fstream>
#include <string>

#include "support/clock.hpp"
#include "trace/session/layout.hpp"

namespace ingot::trace {
namespace {

// The kernel keeps time by the cycle counter only if it is steady and the same on all processors.
bool kernelTrustsCycles() {
  std::string source;
  std::ifstream("/sys/devices/system/clocksource/clocksource0/current_clocksource") >> source;
  return source == kCounterClockSource;
}

}  // namespace

TickClock::TickClock() : countsCycles_(kernelTrustsCycles()), first_(read()), latest_(first_) {}

uint64_t TickClock::advance() {
  latest_ = read();
  if (latest_.ticks > first_.ticks) {
    nanosecondsPerTick_ = static_cast<double>(latest_.nanoseconds - first_.nanoseconds) /
                          static_cast<double>(latest_.ticks - first_.ticks);
  }
  return latest_.ticks;
}

// The tightest of a few tries, since an interrupt may fall between the two clocks.
TickClock::Reading TickClock::read() const {
  Reading best{};
  uint64_t bestSpan = UINT64_MAX;
  for (int attempt = 0; attempt < 3; ++attempt) {
    const uint64_t before = readTicks(countsCycles_);
    const uint64_t nanoseconds = hostNanoseconds();
    orderCounter();
    const uint64_t span = readTicks(countsCycles_) - before;
    orderCounter();
    if (span >= bestSpan) continue;
    best = {countsCycles_ ? before + span / 2 : nanoseconds, nanoseconds};
    bestSpan = span;
  }
  return best;
}

}  // namespace ingot::trace
