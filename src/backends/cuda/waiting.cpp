#include "backends/cuda/waiting.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace ingot::cuda {

namespace {

using namespace std::chrono_literals;

constexpr std::chrono::nanoseconds kUrgentSpin = 1ms;
constexpr std::chrono::nanoseconds kBriefSpin = 50us;
constexpr std::chrono::nanoseconds kLongestSleep = 1ms;
constexpr int kSleepsInTimeSoFar = 32;

template <class Handle>
CUresult await(Handle handle, Urgency urgency, CUresult (*query)(Handle),
               CUresult (*synchronize)(Handle)) {
  const auto start = std::chrono::steady_clock::now();
  CUresult result{};
  while ((result = query(handle)) == CUresult::NotReady) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > (urgency == Urgency::High ? kUrgentSpin : kBriefSpin))
      std::this_thread::sleep_for(std::min(waited / kSleepsInTimeSoFar, kLongestSleep));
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
