#include "backends/cuda/memory/touch_watch.hpp"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ingot::cuda {

namespace {

// The program may want to lock this much of its own.
constexpr size_t kBytesLeftToLock = 64 << 20;

// It maps no page.
bool lock(std::span<std::byte> pages) {
  return mlock2(pages.data(), pages.size(), MLOCK_ONFAULT) == 0;
}

// A sanitizer replaces the C library's munlock, though not its mlock2, with one that does nothing.
void unlock(std::span<std::byte> pages) { syscall(SYS_munlock, pages.data(), pages.size()); }

bool mayLockMore() {
  void* spare = mmap(nullptr, kBytesLeftToLock, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (spare == MAP_FAILED) return false;
  const bool may = lock({static_cast<std::byte*>(spare), kBytesLeftToLock});
  munmap(spare, kBytesLeftToLock);
  return may;
}

}  // namespace

// One write shows whether this kernel does as the header says. Splitting a huge page would unmap
// it.
std::unique_ptr<TouchWatch> TouchWatch::start(std::span<std::byte> pages) {
  madvise(pages.data(), pages.size(), MADV_NOHUGEPAGE);
  if (lock(pages) && mayLockMore()) {
    auto watch = std::make_unique<TouchWatch>();
    const std::span first = pages.first(pageSize());
    static_cast<volatile std::byte&>(first.front()) = std::byte{};
    const bool seesTouch = madvise(first.data(), first.size(), MADV_DONTNEED) != 0 &&
                           watch->findTouched(first) == RangeSet(0, first.size());
    watch->forget(first);
    if (seesTouch && watch->findTouched(first) == RangeSet()) return watch;
  }
  unlock(pages);
  return nullptr;
}

void TouchWatch::forget(std::span<std::byte> part) {
  unlock(part);
  madvise(part.data(), part.size(), MADV_DONTNEED);
  isLocked_ = lock(part) && isLocked_;
}

}  // namespace ingot::cuda
