#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "support/mutex.hpp"

namespace ingot::runtime {

class Buffer;

// A device's live buffers by address, since an address in an argument buffer carries no length.
// Safe to use from many threads.
class AllocationMap {
 public:
  void insert(uint64_t address, uint64_t size, std::weak_ptr<Buffer> buffer);
  void erase(uint64_t address, uint64_t size);

  // The buffer that holds the byte at `address`, or null.
  std::shared_ptr<Buffer> find(uint64_t address) const;
  std::vector<std::shared_ptr<Buffer>> all() const;  // By address.
  uint64_t totalBytes() const;

 private:
  struct Entry {
    uint64_t size;
    std::weak_ptr<Buffer> buffer;
  };

  mutable Mutex mutex_;
  std::multimap<uint64_t, Entry> entries_;  // No-copy buffers may wrap the same memory.
  uint64_t totalBytes_ = 0;
  uint64_t largest_ = 0;
};

}  // namespace ingot::runtime
