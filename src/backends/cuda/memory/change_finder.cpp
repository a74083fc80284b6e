#include "backends/cuda/memory/change_finder.hpp"

#include <algorithm>

#include "backends/cuda/memory/pins.hpp"
#include "support/report.hpp"

namespace ingot::cuda {

namespace {

// Looking at one file descriptor takes about as long as comparing this much.
constexpr uint64_t kBytesComparedPerDescriptor = 32 << 10;

// Comparing this much takes about a second.
constexpr uint64_t kUntrackedBytesToMention = uint64_t{32} << 30;

uint64_t offsetInSlab(const Mirror& mirror) {
  return mirror.bytes().data() - mirror.slab()->pages().data();
}

}  // namespace

void ChangeFinder::add(SharedBuffer& buffer) {
  if (SlabWatch* slab = buffer.mirror->slab())
    bySlab_[slab][offsetInSlab(*buffer.mirror)] = &buffer;
  if (!buffer.mirror->isSettled()) unsettled_.insert(&buffer);
}

void ChangeFinder::remove(SharedBuffer& buffer) {
  unsettled_.erase(&buffer);
  const auto slab = bySlab_.find(buffer.mirror->slab());
  if (slab == bySlab_.end()) return;
  slab->second.erase(offsetInSlab(*buffer.mirror));
  if (slab->second.empty()) bySlab_.erase(slab);
}

void ChangeFinder::noteModified(SharedBuffer& buffer, uint64_t offset, uint64_t size) {
  buffer.mirror->noteModified(offset, size);
  unsettled_.insert(&buffer);
}

void ChangeFinder::forgetSettled() {
  std::erase_if(unsettled_, [](const SharedBuffer* buffer) { return buffer->mirror->isSettled(); });
}

std::vector<SharedPart> ChangeFinder::suspects() {
  forgetSettled();
  std::set<SharedBuffer*> found = unsettled_;
  for (const auto& [slab, buffers] : bySlab_) {
    const RangeSet whole(0, slab->pages().size());
    const RangeSet* written = slab->findWritten();
    for (const auto& [start, end] : written != nullptr ? *written : whole) {
      auto entry = buffers.upper_bound(start);
      if (entry != buffers.begin()) --entry;
      for (; entry != buffers.end() && entry->first < end; ++entry) {
        if (entry->first + entry->second->size > start) found.insert(entry->second);
      }
    }
  }
  std::vector<SharedPart> parts;
  parts.reserve(found.size());
  for (SharedBuffer* buffer : found) parts.emplace_back(*buffer);
  return parts;
}

// Pins are looked for after the scans and before the bytes are read. So a pin that is gone by then
// has made its last write in time, and one that comes later leaves a mark for the next scan. A
// search is put off until comparing has cost as much, so neither ever takes most of the time.
void ChangeFinder::findChanges(std::span<const SharedPart> parts) {
  bool hasDoubts = false;
  for (const auto& [buffer, range] : parts) {
    const uint64_t doubted = buffer->mirror->findChanges(range);
    hasDoubts = hasDoubts || doubted != 0;
    if (!buffer->mirror->isSettled()) unsettled_.insert(buffer);
    bytesUntilPinSearch_ -= std::min(doubted, bytesUntilPinSearch_);
    if (buffer->mirror->lacksTracker()) countUntracked(range.size());
  }
  if (!hasDoubts || bytesUntilPinSearch_ != 0) return;
  const PinSearch search = searchForPins();
  bytesUntilPinSearch_ = search.descriptors * kBytesComparedPerDescriptor;
  if (search.mayHavePins) return;
  forgetSettled();
  for (const SharedBuffer* buffer : unsettled_) buffer->mirror->trustPagesUnknownToCuda();
}

void ChangeFinder::countUntracked(uint64_t bytes) {
  const uint64_t before = std::exchange(untrackedBytes_, untrackedBytes_ + bytes);
  if (before >= kUntrackedBytesToMention || untrackedBytes_ < kUntrackedBytesToMention) return;
  report(
      "{} GiB of shared buffers have crossed the GPU's bus just to be compared, because this "
      "process cannot use userfaultfd to learn what it wrote. That needs Linux 6.7 and, in "
      "Docker, --security-opt seccomp=unconfined. For all but no-copy buffers, the right to lock "
      "memory does as well: ulimit -l unlimited, or in Docker --ulimit memlock=-1",
      untrackedBytes_ >> 30);
}

}  // namespace ingot::cuda
