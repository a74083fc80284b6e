#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>

namespace ingot::runtime {

// A value that only grows, which queues and the host signal and wait for. Safe to use from many
// threads.
class Event {
 public:
  using Callback = std::function<void()>;

  uint64_t value() const;
  void signal(uint64_t value);

  void wait(uint64_t value) const;
  // False if the time ran out.
  bool wait(uint64_t value, uint64_t milliseconds) const;

  // Calls back once the value is reached, lowest value first. The event is locked meanwhile, so the
  // callback only hands work to another thread.
  void notify(uint64_t value, Callback callback);

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable grew_;
  uint64_t value_ = 0;
  std::multimap<uint64_t, Callback> callbacks_;
};

}  // namespace ingot::runtime
