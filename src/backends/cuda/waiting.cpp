#include "backends/cuda/waiting.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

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

template <class Handle>
CUresult await(Handle handle, Urgency urgency, CUresult (*query)(Handle),
               CUresult (*synchronize)(Handle)) {
  const auto start = std::chrono::steady_clock::now();
  const Pace& pace = urgency == Urgency::High ? kUrgent : kRelaxed;
  CUresult result{};
  while ((result = query(handle)) == CUresult::NotReady) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > pace.spin)
      std::this_thread::sleep_for(std::min(waited / pace.sleepsInTimeSoFar, kLongestSleep));
  }
  // Synchronising tells a failure of the work from a failure of the query.
  return result == CUresult::Success ? result : synchronize(handle);
}

}  // namespace

CUresult awaitEvent(CUevent event, Urgency urgency) {
  return await(event, urgency, driver().cuEventQuery, driver().cuEventSynchronize);
}

CUresult awaitStream(CUstream stream) {
  return await(stream, Urgency::High, driver().cuStreamQuery, driver().cuStreamSynchronize);
}

}  // namespace ingot::cuda
