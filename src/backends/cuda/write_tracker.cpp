#include "backends/cuda/write_tracker.hpp"

#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include "support/math.hpp"

namespace ingot::cuda {

namespace {

// Linux 6.7's interface, which the headers of older systems lack.
constexpr uint64_t kFeatureProtectUnpopulated = 1U << 13;
constexpr uint64_t kFeatureProtectAsync = 1U << 15;
constexpr uint64_t kPageIsWritten = 1U << 1;
constexpr uint64_t kScanProtectMatching = 1U << 0;
constexpr uint64_t kScanRequireAsync = 1U << 1;

struct PageRegion {
  uint64_t start, end, categories;
};

struct ScanArguments {
  uint64_t size, flags, start, end, walkEnd, regions, regionCount, maxPages;
  uint64_t invertedCategories, requiredCategories, anyOfCategories, returnedCategories;
};

constexpr unsigned long kPagemapScan = _IOWR('f', 16, ScanArguments);

uint64_t startOf(WriteTracker::Range range) { return reinterpret_cast<uint64_t>(range.data()); }
uint64_t endOf(WriteTracker::Range range) {
  return alignUp<uint64_t>(startOf(range) + range.size(), pageSize());
}

// Lists the written pages, and protects them again in the same step so that no write is missed.
std::optional<std::vector<Extent>> scan(int pagemap, WriteTracker::Range range) {
  std::array<PageRegion, 256> regions;
  ScanArguments arguments{.size = sizeof(ScanArguments),
                          .flags = kScanProtectMatching | kScanRequireAsync,
                          .start = startOf(range),
                          .end = endOf(range),
                          .regions = reinterpret_cast<uint64_t>(regions.data()),
                          .regionCount = regions.size(),
                          .requiredCategories = kPageIsWritten,
                          .returnedCategories = kPageIsWritten};
  std::vector<Extent> written;
  for (; arguments.start < arguments.end; arguments.start = arguments.walkEnd) {
    const int count = ioctl(pagemap, kPagemapScan, &arguments);
    if (count < 0) return std::nullopt;
    for (const PageRegion& region : std::span(regions).first(count)) {
      const uint64_t offset = region.start - startOf(range);
      written.push_back({offset, std::min(region.end - region.start, range.size() - offset)});
    }
  }
  return written;
}

}  // namespace

uint64_t pageSize() { return sysconf(_SC_PAGESIZE); }

// Never destroyed, since buffers may be released while the process exits.
WriteTracker& WriteTracker::instance() {
  static auto* const tracker = new WriteTracker;
  return *tracker;
}

WriteTracker::WriteTracker()
    : faults_(static_cast<int>(syscall(SYS_userfaultfd, O_CLOEXEC | UFFD_USER_MODE_ONLY))) {
  uffdio_api api{.api = UFFD_API, .features = kFeatureProtectAsync | kFeatureProtectUnpopulated};
  if (faults_ >= 0 && ioctl(faults_, UFFDIO_API, &api) == 0) {
    pagemap_ = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  }
}

void WriteTracker::watch(Range range) {
  const uint64_t start = startOf(range);
  const uint64_t end = endOf(range);
  const std::scoped_lock lock(mutex_);
  bool overlaps = false;
  for (auto other = watches_.lower_bound(start - std::min(start, longestWatch_));
       other != watches_.end() && other->first < end; ++other) {
    if (other->second.end <= start) continue;
    overlaps = true;
    stopTracking(other->first, other->second);
  }
  uffdio_register request{.range = {start, end - start}, .mode = UFFDIO_REGISTER_MODE_WP};
  const bool tracked = available() && !overlaps && ioctl(faults_, UFFDIO_REGISTER, &request) == 0;
  if (tracked) scan(pagemap_, range);
  watches_.emplace(start, Watch{end, tracked});
  longestWatch_ = std::max(longestWatch_, end - start);
}

void WriteTracker::forget(Range range) {
  const std::scoped_lock lock(mutex_);
  const auto [first, last] = watches_.equal_range(startOf(range));
  const auto watch = std::find_if(
      first, last, [&](const auto& entry) { return entry.second.end == endOf(range); });
  stopTracking(watch->first, watch->second);
  watches_.erase(watch);
}

std::vector<Extent> WriteTracker::takeWritten(Range range) {
  const std::scoped_lock lock(mutex_);
  // Ranges that share a start overlap, so any of them gives the same answer.
  if (watches_.find(startOf(range))->second.tracked) {
    if (auto written = scan(pagemap_, range)) return std::move(*written);
  }
  return {{0, range.size()}};
}

void WriteTracker::stopTracking(uint64_t start, Watch& watch) const {
  uffdio_range range{start, watch.end - start};
  if (watch.tracked) ioctl(faults_, UFFDIO_UNREGISTER, &range);
  watch.tracked = false;
}

Mapping mappingOf(WriteTracker::Range range) {
  Mapping mapping;
  std::ifstream maps("/proc/self/maps");
  uint64_t start = 0;
  uint64_t end = 0;
  char dash = 0;
  std::string permissions;  // As "rw-p".
  while (maps >> std::hex >> start >> dash >> end >> permissions && start < endOf(range)) {
    maps.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    if (end <= startOf(range)) continue;
    mapping.writable &= permissions[1] == 'w';
    mapping.shared |= permissions[3] == 's';
  }
  return mapping;
}

}  // namespace ingot::cuda
