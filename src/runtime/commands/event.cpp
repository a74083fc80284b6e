#include "runtime/commands/event.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

namespace ingot::runtime {

uint64_t Event::value() const {
  const std::scoped_lock lock(mutex_);
  return value_;
}

void Event::signal(uint64_t value) {
  std::vector<Callback> due;  // Outlives the lock, since what they captured may own the event.
  const std::scoped_lock lock(mutex_);
  if (value <= value_) return;
  value_ = value;
  grew_.notify_all();
  while (!callbacks_.empty() && callbacks_.begin()->first <= value) {
    due.push_back(std::move(callbacks_.extract(callbacks_.begin()).mapped()));
    due.back()();
  }
}

void Event::wait(uint64_t value) const {
  std::unique_lock lock(mutex_);
  grew_.wait(lock, [&] { return value_ >= value; });
}

bool Event::wait(uint64_t value, uint64_t milliseconds) const {
  // Programs pass the largest number to mean for ever, which would overflow the clock.
  constexpr uint64_t kDecades = uint64_t{1} << 40;
  std::unique_lock lock(mutex_);
  return grew_.wait_for(lock, std::chrono::milliseconds(std::min(milliseconds, kDecades)),
                        [&] { return value_ >= value; });
}

void Event::notify(uint64_t value, Callback callback) {
  const std::scoped_lock lock(mutex_);
  if (value_ >= value) {
    callback();
  } else {
    callbacks_.emplace(value, std::move(callback));
  }
}

}  // namespace ingot::runtime
