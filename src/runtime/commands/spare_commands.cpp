#include "runtime/commands/spare_commands.hpp"

#include "support/mutex.hpp"

namespace ingot::runtime {
namespace {

constexpr size_t kLongList = 256;
constexpr size_t kMaxSpareBytes = 160 << 20;

struct Spare {
  Mutex mutex;
  hal::Commands storage;
};

// Never destroyed, as queues may be retiring lists at exit.
Spare& spare() {
  static auto* const instance = new Spare;
  return *instance;
}

}  // namespace

void adoptSpareStorage(hal::Commands& commands) {
  if (commands.size() != kLongList) return;
  hal::Commands storage;
  {
    const std::scoped_lock lock(spare().mutex);
    storage.swap(spare().storage);
  }
  if (storage.capacity() <= commands.capacity()) return;
  storage.assign(commands.begin(), commands.end());
  commands.swap(storage);
}

void offerSpareStorage(hal::Commands commands) {
  // Storage that a much longer list left is let go.
  const bool fitsItsUse = commands.size() > kLongList && commands.size() >= commands.capacity() / 4;
  // Capacity that no list has reached takes no memory.
  if (!fitsItsUse || commands.size() * sizeof(hal::Command) > kMaxSpareBytes) return;
  const std::scoped_lock lock(spare().mutex);
  commands.swap(spare().storage);
}

}  // namespace ingot::runtime
