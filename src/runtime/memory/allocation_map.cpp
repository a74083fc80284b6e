#include "runtime/memory/allocation_map.hpp"

#include <algorithm>

namespace ingot::runtime {

void AllocationMap::insert(uint64_t address, uint64_t size, std::weak_ptr<Buffer> buffer) {
  const std::scoped_lock lock(mutex_);
  entries_.emplace(address, Entry{size, std::move(buffer)});
  totalBytes_ += size;
  largest_ = std::max(largest_, size);
}

void AllocationMap::erase(uint64_t address, uint64_t size) {
  const std::scoped_lock lock(mutex_);
  const auto [first, last] = entries_.equal_range(address);
  const auto dead = std::find_if(first, last, [&](const auto& entry) {
    return entry.second.size == size && entry.second.buffer.expired();
  });
  entries_.erase(dead);
  totalBytes_ -= size;
}

std::shared_ptr<Buffer> AllocationMap::find(uint64_t address) const {
  const std::scoped_lock lock(mutex_);
  // The nearest start is the answer unless buffers overlap.
  for (auto entry = std::make_reverse_iterator(entries_.upper_bound(address));
       entry != entries_.rend() && address - entry->first < largest_; ++entry) {
    if (address - entry->first >= entry->second.size) continue;
    if (auto buffer = entry->second.buffer.lock()) return buffer;
  }
  return nullptr;
}

std::vector<std::shared_ptr<Buffer>> AllocationMap::all() const {
  std::vector<std::shared_ptr<Buffer>> buffers;
  const std::scoped_lock lock(mutex_);
  for (const auto& [address, entry] : entries_) {
    if (auto buffer = entry.buffer.lock()) buffers.push_back(std::move(buffer));
  }
  return buffers;
}

uint64_t AllocationMap::totalBytes() const {
  const std::scoped_lock lock(mutex_);
  return totalBytes_;
}

}  // namespace ingot::runtime
