#include "backends/cuda/memory/slab_watch.hpp"

#include <sys/mman.h>
#include <sys/stat.h>

#include <array>

#include "support/math.hpp"

namespace ingot::cuda {

namespace {

// Scanning fewer bytes than this is as quick as asking for the file's time.
constexpr uint64_t kFewBytes = 2 << 20;

}  // namespace

// One write shows whether this kernel sets the time.
SlabWatch::SlabWatch(std::span<std::byte> pages, Sharing sharing, int file)
    : pages_(pages), file_(file) {
  WriteTracker::instance().watch(pages_);
  if (!WriteTracker::instance().available()) {
    file_ = -1;
    if (sharing == Sharing::MappedTwice) touches_ = TouchWatch::start(pages_);
    return;
  }
  const bool isCleared = clearTime();
  static_cast<volatile std::byte&>(pages_.front()) = std::byte{};
  if (!isCleared || hasClearTime() || findWritten() == nullptr) file_ = -1;
}

bool SlabWatch::clearTime() const {
  const std::array<timespec, 2> epoch{};
  return file_ >= 0 && futimens(file_, epoch.data()) == 0;
}

bool SlabWatch::hasClearTime() const {
  struct stat status{};
  return fstat(file_, &status) == 0 && status.st_mtim.tv_sec == 0 && status.st_mtim.tv_nsec == 0;
}

// A fault makes its page writable, for other threads too, just before it sets the time. Changing a
// mapping's advice waits for the faults that are under way in it.
bool SlabWatch::isUntouched() {
  if (file_ < 0) return false;
  isAdvisedRandom_ = !isAdvisedRandom_;
  return madvise(pages_.data(), pages_.size(), isAdvisedRandom_ ? MADV_RANDOM : MADV_NORMAL) == 0 &&
         hasClearTime();
}

const RangeSet* SlabWatch::findWritten() {
  if (touches_) {
    auto touched = touches_->findTouched(pages_);
    return touched ? &(written_ = std::move(*touched)) : nullptr;
  }
  if (isUntouched()) return &written_;
  clearTime();
  const auto found = WriteTracker::instance().takeWritten(pages_);
  if (!found) {
    file_ = -1;
    return nullptr;
  }
  written_.add(*found);
  return &written_;
}

std::optional<RangeSet> SlabWatch::takeWritten(WriteTracker::Range part) {
  if (touches_) return touches_->findTouched(part);
  const uint64_t start = part.data() - pages_.data();
  const uint64_t size = alignUp<uint64_t>(part.size(), pageSize());
  std::optional<RangeSet> written;
  if (file_ < 0 || size < kFewBytes) {
    written = WriteTracker::instance().takeWritten(pages_, {part.data(), size});
  } else if (findWritten() != nullptr) {
    written.emplace();
  }
  if (!written) return std::nullopt;
  written->add(written_.take(start, start + size));
  return written->take(0, part.size());
}

}  // namespace ingot::cuda
