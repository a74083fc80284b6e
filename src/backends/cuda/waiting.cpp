#include "backends/cuda/waiting.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "support/clock.hpp"

namespace ingot::cuda {

namespace {

using namespace std::chrono_literals;

struct Pace {
  std::chrono::nanoseconds spin;
  int sleepsInTimeSoFar;
};

constexpr Pace kUrgent{1ms, 512};
constexpr Pace kRelaxed{50us, 32};
constexpr std::chrono::nanoseconds kLongestSleep = 1ms;
constexpr uint64_t kMomentNanoseconds = 5000;

template <class Handle>
CUresult await(Handle handle, Urgency urgency, CUresult (*query)(Handle),
               CUresult (*synchronize)(Handle), uint64_t* seenAt = nullptr) {
  const Pace& pace = urgency == Urgency::High ? kUrgent : kRelaxed;
  const uint64_t start = hostNanoseconds();
  uint64_t lastRefusal = 0;
  CUresult result{};
  for (uint64_t asked = start; (result = query(handle)) == CUresult::NotReady;
       asked = hostNanoseconds()) {
    lastRefusal = asked;
    const std::chrono::nanoseconds waited(asked - start);
    if (waited > pace.spin)
      std::this_thread::sleep_for(std::min(waited / pace.sleepsInTimeSoFar, kLongestSleep));
  }
  if (seenAt != nullptr) {
    const uint64_t now = hostNanoseconds();
    *seenAt = now - lastRefusal < kMomentNanoseconds ? now : 0;
  }
  // Synchronising tells a failure of the work from a failure of the query.
  return result == CUresult::Success ? result : synchronize(handle);
}

}  // namespace

CUresult awaitEvent(CUevent event, Urgency urgency, uint64_t* seenAt) {
  return await(event, urgency, driver().cuEventQuery, driver().cuEventSynchronize, seenAt);
}

CUresult awaitStream(CUstream stream) {
  return await(stream, Urgency::High, driver().cuStreamQuery, driver().cuStreamSynchronize);
}

}  // namespace ingot::cuda
