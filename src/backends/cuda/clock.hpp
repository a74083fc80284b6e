// Places the device's events on the host's clock.
#pragma once

#include <memory>

#include "backends/cuda/context.hpp"
#include "hal/device.hpp"
#include "support/mutex.hpp"

namespace ingot::cuda {

// Both events have happened.
Result<int64_t> nanosecondsBetween(CUevent start, CUevent end);

// Safe to use from many threads.
class Clock {
 public:
  static Result<std::unique_ptr<Clock>> create();

  Clock(StreamHandle stream, EventHandle anchor)
      : stream_(std::move(stream)), anchor_(std::move(anchor)) {}

  // Both events have happened.
  Result<hal::Interval> between(CUevent start, CUevent end);

 private:
  Status moveAnchor();

  Mutex mutex_;
  StreamHandle stream_;  // Idle, so that an event on it happens at once.
  EventHandle anchor_;
  uint64_t anchorTime_ = 0;
};

}  // namespace ingot::cuda
