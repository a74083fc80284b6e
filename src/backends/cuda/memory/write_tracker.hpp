// Finds the pages that this process has written or discarded, by Linux 6.7's asynchronous write
// protection. It needs no signal handler, and also sees what system calls write. Pinning a page for
// writing counts as a write, but what is then written through the pin is not seen.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "backends/cuda/memory/page_map.hpp"
#include "support/mutex.hpp"

namespace ingot::cuda {

// Every range starts on a page boundary. Safe to use from many threads.
class WriteTracker {
 public:
  using Range = PageMap::Range;

  // There is one for the process, as a page has only one mark of having been written.
  static WriteTracker& instance();

  WriteTracker(const WriteTracker&) = delete;
  WriteTracker& operator=(const WriteTracker&) = delete;

  bool available() const { return faults_ >= 0; }

  // Each watch is paired with a forget of the same range.
  void watch(Range range);
  void forget(Range range);

  // The parts of a watched range that were written since it was watched or last asked about. There
  // is no telling if the kernel lacks the feature or refuses the mapping, or once two watched
  // ranges have overlapped.
  std::optional<RangeSet> takeWritten(Range range) { return takeWritten(range, range); }
  // The same for some of its pages, as counted from the first of those.
  std::optional<RangeSet> takeWritten(Range range, Range part);

  // Has those pages count as written, in one step instead of a fault for each.
  void markWritten(Range range, Range part);

 private:
  struct Watch {
    uint64_t end = 0;
    bool tracked = false;
  };

  WriteTracker();
  ~WriteTracker() = default;

  bool startTracking(Range range) const;
  void stopTracking(uint64_t start, Watch& watch) const;
  std::optional<RangeSet> scan(Range range) const {
    return PageMap::instance().takeWritten(range, absentPages_);
  }
  bool kernelReportsHoles() const;
  void giveUp();

  int faults_ = -1;
  PageMap::AbsentPages absentPages_ = PageMap::AbsentPages::AsLinuxSees;

  Mutex mutex_;
  std::multimap<uint64_t, Watch> watches_;  // By start.
  uint64_t longestWatch_ = 0;
  AfterFork afterFork_{[this] { giveUp(); }};
};

}  // namespace ingot::cuda
