#pragma once

#include <map>
#include <mutex>

#include "trace/injection/events.hpp"

namespace ingot::trace {

// What a program has registered with NVTX, by domain and id. NVTX has no call that removes an
// item, so none is ever destroyed. Safe to use from many threads.
template <class Item>
class Registry {
 public:
  static Registry& instance() {
    static auto* const registry = new Registry;
    return *registry;
  }

  // An id of 0 asks for a new one. This returns 0 if the id is not one that a program may choose.
  // Of two items with one id, the first stays.
  uint64_t add(uint16_t domain, uint64_t id, Item&& item) {
    if (id != 0 && (id < kFirstChosenId || id >= kFirstGivenId)) return 0;
    const std::scoped_lock lock(mutex_);
    if (id == 0) id = kFirstGivenId + items_.size();
    items_.try_emplace({domain, id}, std::move(item));
    return id;
  }

  const Item* find(uint16_t domain, uint64_t id) {
    const std::scoped_lock lock(mutex_);
    const auto found = items_.find({domain, id});
    return found != items_.end() ? &found->second : nullptr;
  }

 private:
  // Counters have the same ranges as schemas.
  static constexpr uint64_t kFirstChosenId = NVTX_PAYLOAD_SCHEMA_ID_STATIC_START;
  static constexpr uint64_t kFirstGivenId = NVTX_PAYLOAD_SCHEMA_ID_DYNAMIC_START;

  Registry() {
    const auto unlock = [] { instance().mutex_.unlock(); };
    pthread_atfork([] { instance().mutex_.lock(); }, unlock, unlock);
  }

  std::mutex mutex_;
  std::map<std::pair<uint16_t, uint64_t>, Item> items_;
};

}  // namespace ingot::trace
