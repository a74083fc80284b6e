#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace ingot::cuda {

// A set of byte offsets. Iterating gives the start and the end of each run, in order.
class RangeSet {
 public:
  RangeSet() = default;
  RangeSet(uint64_t start, uint64_t end) { add(start, end); }

  void add(uint64_t start, uint64_t end) {
    if (start >= end) return;
    auto run = ends_.upper_bound(start);
    if (run != ends_.begin() && std::prev(run)->second >= start) --run;
    for (; run != ends_.end() && run->first <= end; run = ends_.erase(run)) {
      start = std::min(start, run->first);
      end = std::max(end, run->second);
    }
    ends_.emplace_hint(run, start, end);
  }

  void add(const RangeSet& other) {
    for (const auto& [start, end] : other) add(start, end);
  }

  // Removes the offsets from `start` up to `end`, and returns them as counted from `start`.
  RangeSet take(uint64_t start, uint64_t end) {
    RangeSet taken;
    auto run = ends_.upper_bound(start);
    if (run != ends_.begin() && std::prev(run)->second > start) --run;
    while (run != ends_.end() && run->first < end) {
      const auto [first, last] = *run;
      run = ends_.erase(run);
      taken.add(std::max(first, start) - start, std::min(last, end) - start);
      if (first < start) ends_.emplace(first, start);
      if (last > end) ends_.emplace(end, last);
    }
    return taken;
  }

  uint64_t bytes() const {
    uint64_t total = 0;
    for (const auto& [start, end] : ends_) total += end - start;
    return total;
  }

  bool empty() const { return ends_.empty(); }
  std::map<uint64_t, uint64_t>::const_iterator begin() const { return ends_.begin(); }
  std::map<uint64_t, uint64_t>::const_iterator end() const { return ends_.end(); }

  friend bool operator==(const RangeSet&, const RangeSet&) = default;

 private:
  std::map<uint64_t, uint64_t> ends_;  // By start. No two runs touch.
};

}  // namespace ingot::cuda
