#include "support/recycling.hpp"

#include <array>
#include <bit>

#include "support/mutex.hpp"

namespace ingot {
namespace {

// Sizes are rounded up to powers of two between these.
constexpr unsigned kLeastBits = 10;
constexpr unsigned kMostBits = 17;
constexpr size_t kSmallBytes = 960;
constexpr size_t kMostKept = 32;

struct Shelf {
  Mutex mutex;
  std::array<void*, kMostKept> blocks{};
  size_t count = 0;
};

// Null if blocks of this size are not kept.
Shelf* shelfFor(size_t bytes) {
  // Never destroyed, as queues may be retiring command buffers at exit.
  static auto* const shelves = new std::array<Shelf, kMostBits - kLeastBits + 1>;
  if (bytes <= kSmallBytes || bytes > size_t{1} << kMostBits) return nullptr;
  return &(*shelves)[std::bit_width(bytes - 1) - kLeastBits];
}

}  // namespace

void* takeStorage(size_t bytes) {
  Shelf* shelf = shelfFor(bytes);
  if (shelf == nullptr) return operator new(bytes);
  Lock lock(shelf->mutex);
  if (shelf->count != 0) return shelf->blocks[--shelf->count];
  lock.unlock();
  return operator new(std::bit_ceil(bytes));
}

void returnStorage(void* storage, size_t bytes) {
  if (Shelf* shelf = shelfFor(bytes)) {
    const Lock lock(shelf->mutex);
    if (shelf->count != kMostKept) {
      shelf->blocks[shelf->count++] = storage;
      return;
    }
  }
  operator delete(storage);
}

}  // namespace ingot
