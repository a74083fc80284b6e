#include "runtime/memory/heap.hpp"

#include <algorithm>

#include "support/math.hpp"

namespace ingot::runtime {

Heap::Heap(std::shared_ptr<Buffer> storage)
    : storage_(std::move(storage)), free_(storage_->size()) {}

uint64_t Heap::footprint(uint64_t length) {
  constexpr uint64_t kLargest = UINT64_MAX / abi::kBufferAlignment * abi::kBufferAlignment;
  return alignUp(std::clamp<uint64_t>(length, 1, kLargest), abi::kBufferAlignment);
}

uint64_t Heap::usedBytes() const {
  const std::scoped_lock lock(mutex_);
  return usedBytes_;
}

uint64_t Heap::largestFree(uint64_t alignment) const {
  const std::scoped_lock lock(mutex_);
  return free_.largest(alignment);
}

std::optional<uint64_t> Heap::allocate(uint64_t length) {
  const uint64_t size = footprint(length);
  const std::scoped_lock lock(mutex_);
  const auto start = free_.take(size);
  if (start) usedBytes_ += size;
  return start;
}

void Heap::free(uint64_t offset, uint64_t length) {
  const uint64_t size = footprint(length);
  const std::scoped_lock lock(mutex_);
  usedBytes_ -= size;
  free_.giveBack(offset, size);
}

Status Heap::place(uint64_t offset, uint64_t length) {
  if (offset % abi::kBufferAlignment != 0) {
    return fail(ErrorKind::InvalidArgument, "offset {} is no multiple of the alignment, {}", offset,
                abi::kBufferAlignment);
  }
  if (offset > storage_->size() || footprint(length) > storage_->size() - offset) {
    return fail(ErrorKind::InvalidArgument, "{} bytes at offset {} do not fit in a heap of {}",
                length, offset, storage_->size());
  }
  const std::scoped_lock lock(mutex_);
  usedBytes_ += footprint(length);
  return {};
}

void Heap::unplace(uint64_t length) {
  const std::scoped_lock lock(mutex_);
  usedBytes_ -= footprint(length);
}

}  // namespace ingot::runtime
