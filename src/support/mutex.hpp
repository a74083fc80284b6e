// A mutex and a condition variable that a forked child can go on using, unlike the standard ones.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>

#include "support/fork.hpp"

namespace ingot {

// Holding it is a ForkBarrier, so no child inherits it locked, or what it guards half changed.
class Mutex {
 public:
  void lock() {
    ForkBarrier::open();
    if (!mutex_.try_lock()) lockWhenFree();
  }

  void unlock() {
    mutex_.unlock();
    ForkBarrier::close();
  }

 private:
  void lockWhenFree();

  std::mutex mutex_;
};

using Lock = std::unique_lock<Mutex>;

// Its sleepers are known only to the kernel, so those that a fork leaves behind do no harm.
class Condition {
 public:
  using Deadline = std::optional<std::chrono::steady_clock::time_point>;

  // Sleeps until it is woken or the deadline passes. It may also return for no reason.
  void wait(Lock& lock, Deadline deadline = std::nullopt);

  // Returns false if the deadline passed first.
  template <class Predicate>
  bool waitUntil(Lock& lock, Predicate holds, Deadline deadline = std::nullopt) {
    while (!holds()) {
      if (deadline && std::chrono::steady_clock::now() >= *deadline) return false;
      wait(lock, deadline);
    }
    return true;
  }

  // The caller holds the mutex.
  void wakeAll() {
    if (hasSleepers_) wakeSleepers();
  }

 private:
  void wakeSleepers();

  std::atomic<uint32_t> wakings_ = 0;
  bool hasSleepers_ = false;
};

}  // namespace ingot
