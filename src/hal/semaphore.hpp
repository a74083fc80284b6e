// Timeline semaphores, which order the work of streams among themselves and with the host.
//
// A value is *reached* once the host can see all that came before it. A stream that has been given
// the work which leads to a value may also *promise* it. Other streams of that device can then wait
// for the value on the device, before the host has heard anything.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>

#include "support/mutex.hpp"

namespace ingot::hal {

class Device;

// A place in a stream's work that its device can wait for. Each back end has its own kind.
class Marker {
 public:
  virtual ~Marker() = default;
};

// A value that only grows. Safe to use from many threads.
class Semaphore {
 public:
  enum class News { Reached, Promised };

  uint64_t value() const { return value_.load(std::memory_order_acquire); }
  void signal(uint64_t value);

  // Returns false if the deadline passed first.
  bool wait(uint64_t value, Condition::Deadline deadline = std::nullopt);

  // The same for a value that is likely to come soon. It polls at first, since waking a thread
  // takes tens of microseconds.
  bool waitEagerly(uint64_t value, std::chrono::steady_clock::time_point deadline);

  // Calls back once the value is reached, lowest value first. The semaphore is locked meanwhile, so
  // the callback only hands work to another thread.
  void notify(uint64_t value, std::function<void()> callback);

  // Says that the value will be reached once the device has passed the marker.
  void promise(uint64_t value, const Device& device, std::shared_ptr<const Marker> marker);

  // Where the device has promised this value or a greater one. Null if the value is reached.
  std::shared_ptr<const Marker> markerFor(uint64_t value, const Device& device);

  // Returns false if the value is *assured*, which is to say reached or promised by the device.
  // Otherwise it calls back when that happens, with no lock held.
  bool observe(uint64_t value, const Device& device, std::function<void(News)> callback);

  // For a forked child: reaches the value, and calls none of the callbacks, which are the parent's.
  void signalInChild(uint64_t value);

 private:
  struct Promise {
    const Device* device;
    std::shared_ptr<const Marker> marker;
  };

  struct Observer {
    const Device* device;
    std::function<void(News)> callback;
  };

  const Promise* findPromise(uint64_t value, const Device& device) const;

  Mutex mutex_;
  Condition grew_;
  std::atomic<uint64_t> value_ = 0;  // It changes under the mutex.
  // These hold only values that are not reached yet.
  std::multimap<uint64_t, std::function<void()>> callbacks_;
  std::multimap<uint64_t, Promise> promises_;
  std::multimap<uint64_t, Observer> observers_;
};

struct TimePoint {
  std::shared_ptr<Semaphore> semaphore;
  uint64_t value = 0;

  bool isReached() const { return semaphore->value() >= value; }
};

}  // namespace ingot::hal
