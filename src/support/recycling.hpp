// Storage for what each command buffer allocates anew. Asked for a kilobyte or more, glibc first
// merges all the small blocks that the program has freed, which slows its next allocations too.
#pragma once

#include <cstddef>
#include <vector>

namespace ingot {

// Any thread may call these. A few blocks of each size are kept for the next caller.
void* takeStorage(size_t bytes);
void returnStorage(void* storage, size_t bytes);

template <class T>
struct RecyclingAllocator {
  using value_type = T;

  RecyclingAllocator() = default;
  template <class Other>
  explicit RecyclingAllocator(const RecyclingAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(takeStorage(count * sizeof(T))); }
  void deallocate(T* storage, size_t count) {
    returnStorage(static_cast<void*>(storage), count * sizeof(T));
  }

  friend bool operator==(const RecyclingAllocator&, const RecyclingAllocator&) = default;
};

template <class T>
using RecycledVector = std::vector<T, RecyclingAllocator<T>>;

// Spares a vector that is about to grow the many small steps up to this size.
template <class T>
void reserveOnce(RecycledVector<T>& vector, size_t bytes) {
  if (vector.capacity() == 0) vector.reserve(bytes / sizeof(T));
}

}  // namespace ingot
