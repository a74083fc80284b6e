#include "backends/cuda/waiting.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "support/clock.hpp"

namespace ingot::cuda {

namespace {

using namespace std::chrono_literals;

struct Pace {
  std::chrono::nanoseconds spin;
  int sleepsInTimeSoFar;
  std::chrono::nanoseconds gap;  // Between polls, which hold up another thread's launches.
};

constexpr Pace kUrgent{4ms, 512, 0us};
constexpr Pace kRelaxed{50us, 32, 10us};
constexpr std::chrono::nanoseconds kLongestSleep = 1ms;
// Linux often wakes the polling thread on the core of the one that committed, which has more to do.
constexpr std::chrono::nanoseconds kLongestSpinAlone = 15us;
constexpr uint64_t kMomentNanoseconds = 5000;

template <class Query>
CUresult poll(Urgency urgency, Query query) {
  const Pace& pace = urgency == Urgency::High ? kUrgent : kRelaxed;
  const auto start = std::chrono::steady_clock::now();
  CUresult result{};
  while ((result = query()) == CUresult::NotReady) {
    const auto now = std::chrono::steady_clock::now();
    if (now - start > pace.spin) {
      std::this_thread::sleep_for(std::min((now - start) / pace.sleepsInTimeSoFar, kLongestSleep));
    } else if (pace.gap != 0us || now - start > kLongestSpinAlone) {
      do {
        std::this_thread::yield();
      } while (std::chrono::steady_clock::now() < now + pace.gap);
    }
  }
  return result;
}

}  // namespace

// In each of these, synchronising tells a failure of the work from a failure of the query.
CUresult awaitEvent(CUevent event) {
  const CUresult result = poll(Urgency::High, [&] { return driver().cuEventQuery(event); });
  return result == CUresult::Success ? result : driver().cuEventSynchronize(event);
}

CUresult awaitStream(CUstream stream) {
  const CUresult result = poll(Urgency::High, [&] { return driver().cuStreamQuery(stream); });
  return result == CUresult::Success ? result : driver().cuStreamSynchronize(stream);
}

bool awaitEventUnless(CUevent event, const std::function<bool()>& givesUp) {
  bool gaveUp = false;
  const CUresult result = poll(Urgency::High, [&] {
    gaveUp = givesUp();
    return gaveUp ? CUresult::Success : driver().cuEventQuery(event);
  });
  return result == CUresult::Success && !gaveUp;
}

CUresult awaitInterval(CUevent start, CUevent end, Urgency urgency, Sighting& sighting) {
  float milliseconds = 0;
  uint64_t lastRefusal = 0;
  const CUresult result = poll(urgency, [&] {
    const uint64_t asked = hostNanoseconds();
    const CUresult answer = driver().cuEventElapsedTime(&milliseconds, start, end);
    if (answer == CUresult::NotReady) lastRefusal = asked;
    return answer;
  });
  const uint64_t now = hostNanoseconds();
  sighting = {};
  if (result != CUresult::Success) return driver().cuEventSynchronize(end);
  if (now - lastRefusal < kMomentNanoseconds)
    sighting = {static_cast<uint64_t>(std::llround(milliseconds * 1e6)), now};
  return result;
}

}  // namespace ingot::cuda
