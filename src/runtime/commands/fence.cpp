#include "runtime/commands/fence.hpp"

namespace ingot::runtime {

void Fence::update(const hal::TimePoint& point) {
  const Lock lock(mutex_);
  std::erase_if(updates_, [&](const hal::TimePoint& earlier) {
    return earlier.semaphore == point.semaphore || earlier.isReached();
  });
  updates_.push_back(point);
}

void Fence::addWaits(const hal::Semaphore& ownTimeline, std::vector<hal::TimePoint>& waits) {
  const Lock lock(mutex_);
  for (const hal::TimePoint& update : updates_) {
    if (update.semaphore.get() != &ownTimeline && !update.isReached()) waits.push_back(update);
  }
}

}  // namespace ingot::runtime
