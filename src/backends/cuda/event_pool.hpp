#pragma once

#include <memory>
#include <vector>

#include "backends/cuda/context.hpp"
#include "support/mutex.hpp"

namespace ingot::cuda {

// Timing events, which cost more to make than to record. Safe to use from many threads. It outlives
// the events that it lends.
class EventPool {
 public:
  struct Return {
    EventPool* pool;
    void operator()(CUevent event) const {
      const Lock lock(pool->mutex_);
      pool->spare_.emplace_back(event);
    }
  };
  using Event = std::unique_ptr<CUevent_st, Return>;

  Status take(Event& event) {
    Lock lock(mutex_);
    if (spare_.empty()) {
      INGOT_LET(created, createEvent(EventUse::Timing, "timestamp"));
      spare_.push_back(std::move(created));
    }
    CUevent taken = spare_.back().release();
    spare_.pop_back();
    lock.unlock();
    event = Event(taken, {this});
    return {};
  }

 private:
  Mutex mutex_;
  std::vector<EventHandle> spare_;
};

}  // namespace ingot::cuda
