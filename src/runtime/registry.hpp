#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "support/mutex.hpp"

namespace ingot::runtime {

// A device's live objects by id, which is how kernels, argument buffers and argument tables name
// them. Safe to use from many threads.
template <class T>
class Registry {
 public:
  // Such ids start at 1 and are never used again.
  uint64_t insert(std::weak_ptr<const T> object) {
    const std::scoped_lock lock(mutex_);
    objects_.emplace(++lastId_, std::move(object));
    return lastId_;
  }

  void insert(uint64_t id, std::weak_ptr<const T> object) {
    const std::scoped_lock lock(mutex_);
    objects_.emplace(id, std::move(object));
  }

  void erase(uint64_t id) {
    const std::scoped_lock lock(mutex_);
    objects_.erase(id);
  }

  // Null if there is none.
  std::shared_ptr<const T> find(uint64_t id) const {
    const std::scoped_lock lock(mutex_);
    const auto found = objects_.find(id);
    return found != objects_.end() ? found->second.lock() : nullptr;
  }

 private:
  mutable Mutex mutex_;
  std::unordered_map<uint64_t, std::weak_ptr<const T>> objects_;
  uint64_t lastId_ = 0;
};

}  // namespace ingot::runtime
