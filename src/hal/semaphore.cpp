#include "hal/semaphore.hpp"

#include <thread>
#include <vector>

namespace ingot::hal {
namespace {

constexpr std::chrono::milliseconds kLongestPoll{4};

// Removes the entries up to the value, and returns them in order.
template <class T>
std::vector<T> takeUpTo(std::multimap<uint64_t, T>& entries, uint64_t value) {
  std::vector<T> taken;
  while (!entries.empty() && entries.begin()->first <= value)
    taken.push_back(std::move(entries.extract(entries.begin()).mapped()));
  return taken;
}

}  // namespace

void Semaphore::signal(uint64_t value) {
  Lock lock(mutex_);
  if (value <= value_) return;
  value_.store(value, std::memory_order_release);
  grew_.wakeAll();
  // These are destroyed after the lock is given up, since they may own the semaphore.
  const auto promises = takeUpTo(promises_, value);
  const auto observers = takeUpTo(observers_, value);
  const auto callbacks = takeUpTo(callbacks_, value);
  for (const auto& callback : callbacks) callback();
  lock.unlock();
  for (const Observer& observer : observers) observer.callback(News::Reached);
}

bool Semaphore::wait(uint64_t value, Condition::Deadline deadline) {
  if (this->value() >= value) return true;
  Lock lock(mutex_);
  return grew_.waitUntil(lock, [&] { return value_ >= value; }, deadline);
}

bool Semaphore::waitEagerly(uint64_t value, std::chrono::steady_clock::time_point deadline) {
  const auto end = std::min(deadline, std::chrono::steady_clock::now() + kLongestPoll);
  while (this->value() < value && std::chrono::steady_clock::now() < end) std::this_thread::yield();
  return wait(value, deadline);
}

void Semaphore::notify(uint64_t value, std::function<void()> callback) {
  const Lock lock(mutex_);
  if (value_ >= value) {
    callback();
  } else {
    callbacks_.emplace(value, std::move(callback));
  }
}

void Semaphore::promise(uint64_t value, const Device& device,
                        std::shared_ptr<const Marker> marker) {
  std::vector<Observer> due;
  Lock lock(mutex_);
  if (value <= value_) return;
  promises_.emplace(value, Promise{&device, std::move(marker)});
  for (auto entry = observers_.begin(); entry != observers_.end() && entry->first <= value;) {
    const auto current = entry++;
    if (current->second.device == &device)
      due.push_back(std::move(observers_.extract(current).mapped()));
  }
  lock.unlock();
  for (const Observer& observer : due) observer.callback(News::Promised);
}

const Semaphore::Promise* Semaphore::findPromise(uint64_t value, const Device& device) const {
  for (auto entry = promises_.lower_bound(value); entry != promises_.end(); ++entry) {
    if (entry->second.device == &device) return &entry->second;
  }
  return nullptr;
}

std::shared_ptr<const Marker> Semaphore::markerFor(uint64_t value, const Device& device) {
  const Lock lock(mutex_);
  const Promise* promise = value_ < value ? findPromise(value, device) : nullptr;
  return promise != nullptr ? promise->marker : nullptr;
}

bool Semaphore::observe(uint64_t value, const Device& device, std::function<void(News)> callback) {
  const Lock lock(mutex_);
  if (value_ >= value || findPromise(value, device) != nullptr) return false;
  observers_.emplace(value, Observer{&device, std::move(callback)});
  return true;
}

void Semaphore::signalInChild(uint64_t value) {
  if (value <= value_) return;
  value_ = value;
  auto due = takeUpTo(callbacks_, value);
  abandon(due);
}

}  // namespace ingot::hal
