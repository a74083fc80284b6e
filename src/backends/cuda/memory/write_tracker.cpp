#include "backends/cuda/memory/write_tracker.hpp"

#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "support/math.hpp"

namespace ingot::cuda {

namespace {

// Linux 6.7's interface, which the headers of older systems lack.
constexpr uint64_t kFeatureProtectUnpopulated = 1U << 13;
constexpr uint64_t kFeatureProtectAsync = 1U << 15;

uint64_t startOf(WriteTracker::Range range) { return reinterpret_cast<uint64_t>(range.data()); }
uint64_t endOf(WriteTracker::Range range) {
  return alignUp<uint64_t>(startOf(range) + range.size(), pageSize());
}

}  // namespace

// Never destroyed, since buffers may be released while the process exits.
WriteTracker& WriteTracker::instance() {
  static auto* const tracker = new WriteTracker;
  return *tracker;
}

WriteTracker::WriteTracker()
    : faults_(static_cast<int>(syscall(SYS_userfaultfd, O_CLOEXEC | UFFD_USER_MODE_ONLY))) {
  uffdio_api api{.api = UFFD_API, .features = kFeatureProtectAsync | kFeatureProtectUnpopulated};
  if (faults_ < 0 || ioctl(faults_, UFFDIO_API, &api) != 0) {
    giveUp();
  } else if (!kernelReportsHoles()) {
    absentPages_ = PageMap::AbsentPages::CountAsWritten;
  }
}

// A child does this too, since the descriptor goes on referring to its parent's memory.
void WriteTracker::giveUp() {
  if (faults_ >= 0) close(std::exchange(faults_, -1));
}

// MADV_DONTNEED can take away a whole page table, and its marks with it. Some kernels then count
// the pages as written. On the others every scan asks for absent pages too, which takes thrice as
// long.
bool WriteTracker::kernelReportsHoles() const {
  const size_t size = 3 * pageSize() * (pageSize() / sizeof(uint64_t));
  void* untouched = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (untouched == MAP_FAILED) return false;
  const Range range(static_cast<const std::byte*>(untouched), size);
  const bool reports = startTracking(range) && scan(range) == RangeSet(0, size);
  munmap(untouched, size);
  return reports;
}

void WriteTracker::watch(Range range) {
  const uint64_t start = startOf(range);
  const uint64_t end = endOf(range);
  const Lock lock(mutex_);
  bool overlaps = false;
  for (auto other = watches_.lower_bound(start - std::min(start, longestWatch_));
       other != watches_.end() && other->first < end; ++other) {
    if (other->second.end <= start) continue;
    overlaps = true;
    stopTracking(other->first, other->second);
  }
  const bool canTrack = available() && !overlaps;
  // Pages that are mapped beforehand take no fault when they are read, and are not found absent.
  if (canTrack) madvise(reinterpret_cast<void*>(start), end - start, MADV_POPULATE_READ);
  const bool tracked = canTrack && startTracking(range);
  if (tracked) scan(range);
  watches_.emplace(start, Watch{end, tracked});
  longestWatch_ = std::max(longestWatch_, end - start);
}

void WriteTracker::forget(Range range) {
  const Lock lock(mutex_);
  const auto [first, last] = watches_.equal_range(startOf(range));
  const auto watch = std::find_if(
      first, last, [&](const auto& entry) { return entry.second.end == endOf(range); });
  stopTracking(watch->first, watch->second);
  watches_.erase(watch);
}

std::optional<RangeSet> WriteTracker::takeWritten(Range range, Range part) {
  const Lock lock(mutex_);
  // Ranges that share a start overlap, so any of them gives the same answer.
  return watches_.find(startOf(range))->second.tracked ? scan(part) : std::nullopt;
}

void WriteTracker::markWritten(Range range, Range part) {
  const Lock lock(mutex_);
  uffdio_writeprotect request{.range = {startOf(part), endOf(part) - startOf(part)}};
  if (watches_.find(startOf(range))->second.tracked) ioctl(faults_, UFFDIO_WRITEPROTECT, &request);
}

bool WriteTracker::startTracking(Range range) const {
  uffdio_register request{.range = {startOf(range), endOf(range) - startOf(range)},
                          .mode = UFFDIO_REGISTER_MODE_WP};
  return ioctl(faults_, UFFDIO_REGISTER, &request) == 0;
}

void WriteTracker::stopTracking(uint64_t start, Watch& watch) const {
  uffdio_range range{start, watch.end - start};
  if (watch.tracked) ioctl(faults_, UFFDIO_UNREGISTER, &range);
  watch.tracked = false;
}

}  // namespace ingot::cuda
