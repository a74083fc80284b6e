#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "runtime/memory/buffer.hpp"
#include "runtime/memory/free_ranges.hpp"
#include "support/mutex.hpp"

namespace ingot::runtime {

// One allocation, and the account of which ranges of it buffers hold. Safe to use from many
// threads.
class Heap {
 public:
  explicit Heap(std::shared_ptr<Buffer> storage);

  // The bytes that a buffer of this length takes. Saturates.
  static uint64_t footprint(uint64_t length);

  const std::shared_ptr<Buffer>& storage() const { return storage_; }
  uint64_t usedBytes() const;
  // The largest free range that starts at a multiple of the alignment.
  uint64_t largestFree(uint64_t alignment) const;

  // An automatic heap finds room, lowest offset first, and takes it back.
  std::optional<uint64_t> allocate(uint64_t length);
  void free(uint64_t offset, uint64_t length);

  // In a placement heap ranges may overlap, so they are only counted.
  Status place(uint64_t offset, uint64_t length);
  void unplace(uint64_t length);

 private:
  const std::shared_ptr<Buffer> storage_;
  mutable Mutex mutex_;
  FreeRanges free_;
  uint64_t usedBytes_ = 0;
};

}  // namespace ingot::runtime
