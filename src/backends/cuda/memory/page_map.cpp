#include "backends/cuda/memory/page_map.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "support/math.hpp"

namespace ingot::cuda {

namespace {

// Linux 6.7's interface, which the headers of older systems lack.
constexpr uint64_t kPageIsWritten = 1U << 1;
constexpr uint64_t kPageIsPresent = 1U << 3;
constexpr uint64_t kPageIsSwapped = 1U << 4;
constexpr uint64_t kScanProtectMatching = 1U << 0;
constexpr uint64_t kScanRequireAsync = 1U << 1;

struct PageRegion {
  uint64_t start, end, categories;
};

// The bits for a present and a swapped page, in an entry of the file itself.
constexpr uint64_t kEntryIsMapped = uint64_t{3} << 62;

uint64_t startOf(PageMap::Range range) { return reinterpret_cast<uint64_t>(range.data()); }

}  // namespace

struct PageMap::Scan {
  uint64_t size, flags, start, end, walkEnd, regions, regionCount, maxPages;
  uint64_t invertedCategories, requiredCategories, anyOfCategories, returnedCategories;
};

uint64_t pageSize() { return getpagesize(); }

// Never destroyed, since buffers may be released while the process exits.
PageMap& PageMap::instance() {
  static auto* const map = new PageMap;
  return *map;
}

PageMap::PageMap() : file_(open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC)) {}

// The descriptor goes on referring to the parent's memory, whose marks a scan would clear.
void PageMap::leaveToParent() {
  if (file_ >= 0) close(std::exchange(file_, -1));
}

std::optional<RangeSet> PageMap::takeWritten(Range range, AbsentPages absentPages) const {
  Scan arguments{.flags = kScanProtectMatching | kScanRequireAsync,
                 .returnedCategories = kPageIsWritten};
  if (absentPages == AbsentPages::CountAsWritten) {
    arguments.invertedCategories = kPageIsPresent;
    arguments.anyOfCategories = kPageIsWritten | kPageIsPresent;
  } else {
    arguments.requiredCategories = kPageIsWritten;
  }
  return scan(range, arguments);
}

// A page that is being moved counts as swapped. Before Linux 6.7 there is no scan, and reading the
// entries takes thirty times as long.
std::optional<RangeSet> PageMap::findMapped(Range range) const {
  auto mapped = scan(range, {.anyOfCategories = kPageIsPresent | kPageIsSwapped,
                             .returnedCategories = kPageIsPresent});
  return mapped ? std::move(mapped) : readEntries(range);
}

std::optional<RangeSet> PageMap::scan(Range range, Scan arguments) const {
  std::array<PageRegion, 256> regions;
  arguments.size = sizeof arguments;
  arguments.start = startOf(range);
  arguments.end = alignUp<uint64_t>(startOf(range) + range.size(), pageSize());
  arguments.regions = reinterpret_cast<uint64_t>(regions.data());
  arguments.regionCount = regions.size();
  RangeSet found;
  for (; arguments.start < arguments.end; arguments.start = arguments.walkEnd) {
    const int count = ioctl(file_, _IOWR('f', 16, Scan), &arguments);
    if (count < 0) return std::nullopt;
    for (const PageRegion& region : std::span(regions).first(count))
      found.add(region.start - startOf(range), std::min(region.end - startOf(range), range.size()));
  }
  return found;
}

std::optional<RangeSet> PageMap::readEntries(Range range) const {
  const uint64_t page = pageSize();
  const auto isMapped = [](uint64_t entry) { return (entry & kEntryIsMapped) != 0; };
  std::array<uint64_t, 2048> storage;
  RangeSet mapped;
  for (uint64_t offset = 0; offset < range.size(); offset += storage.size() * page) {
    const std::span entries = std::span(storage).first(
        std::min<uint64_t>(storage.size(), divideRoundingUp(range.size() - offset, page)));
    const auto position = static_cast<off_t>((startOf(range) + offset) / page * sizeof(uint64_t));
    if (std::cmp_not_equal(pread(file_, entries.data(), entries.size_bytes(), position),
                           entries.size_bytes()))
      return std::nullopt;
    for (auto end = entries.begin(); end != entries.end();) {
      const auto start = std::find_if(end, entries.end(), isMapped);
      end = std::find_if_not(start, entries.end(), isMapped);
      mapped.add(offset + (start - entries.begin()) * page,
                 std::min(offset + (end - entries.begin()) * page, range.size()));
    }
  }
  return mapped;
}

}  // namespace ingot::cuda
