// Which bytes have been touched, from where, and how long ago.
//
// Checked kernels run on one thread, so their work nests in time: a phase holds dispatches, those
// hold threadgroups, those hold the intervals between their barriers, and in each interval every
// SIMD-group has one turn. The smallest of these that two accesses share tells whether anything
// orders them, whatever order the threads would really run in.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

namespace ingot::runtime {

enum Scope : unsigned { kTurn, kInterval, kGroup, kDispatch, kPhase, kScopeCount };

class ScopeClock {
 public:
  // That starts all smaller scopes too.
  void begin(Scope scope) { std::fill_n(starts_.begin(), scope + 1, now() + 1); }
  uint64_t now() const { return starts_[kTurn]; }

  // The smallest that holds both the present and that time in this phase.
  Scope sharedWith(uint64_t time) const {
    if (time >= starts_[kInterval]) return time == now() ? kTurn : kInterval;
    if (time >= starts_[kGroup]) return kGroup;
    return time >= starts_[kDispatch] ? kDispatch : kPhase;
  }

 private:
  std::array<uint64_t, kScopeCount> starts_{};
};

// A bit for each byte of a line.
using ByteSet = uint64_t;
using ScopedBytes = std::array<ByteSet, kScopeCount>;
inline constexpr uint64_t kLineBytes = 64;

// What one site has done to one line.
struct alignas(64) Trace {
  // By the smallest scope that the access shares with the latest one, which was at `time`.
  ScopedBytes bytes;
  uint64_t time;
  uint64_t latestActor : 38;
  uint64_t site : 24;
  uint64_t isAtomic : 1;
  uint64_t hasOtherSites : 1;
  Trace* next;

  // By the smallest scope that the access shares with the present.
  [[gnu::always_inline]] ScopedBytes seenFrom(const ScopeClock& clock) const {
    const auto [turn, interval, group, dispatch, phase] = bytes;
    switch (clock.sharedWith(time)) {
      case kTurn: return {turn, interval, group, dispatch, phase};
      case kInterval: return {0, turn | interval, group, dispatch, phase};
      case kGroup: return {0, 0, turn | interval | group, dispatch, phase};
      case kDispatch: return {0, 0, 0, turn | interval | group | dispatch, phase};
      default: return {0, 0, 0, 0, turn | interval | group | dispatch | phase};
    }
  }
};

// The first Trace of each list.
struct Line {
  Trace* reads;
  Trace* writes;
};

class ShadowMemory {
 public:
  // Sites past this many, for a line's reads or for its writes, share a Trace.
  explicit ShadowMemory(unsigned maxSites) : maxSites_(maxSites) {}

  Line& lineAt(uint64_t address) {
    const uint64_t number = address / kPageBytes;
    Recent& recent = recent_[number % recent_.size()];
    if (recent.number != number) [[unlikely]]
      recent = {number, &pages_[number]};
    return (*recent.page)[address % kPageBytes / kLineBytes];
  }

  // The site's in that list, which is added if need be.
  Trace& traceOf(Trace*& list, uint32_t site, bool isAtomic) {
    for (Trace* trace = list; trace != nullptr; trace = trace->next) {
      if (trace->site == site) return *trace;
    }
    return add(list, site, isAtomic);
  }

  void clear();

 private:
  static constexpr uint64_t kPageBytes = 4096;
  static constexpr uint32_t kChunkTraces = 1024;
  using Page = std::array<Line, kPageBytes / kLineBytes>;

  struct Recent {
    uint64_t number = UINT64_MAX;
    Page* page = nullptr;
  };

  Trace& add(Trace*& list, uint32_t site, bool isAtomic);

  unsigned maxSites_;
  std::unordered_map<uint64_t, Page> pages_;
  std::array<Recent, 256> recent_;
  std::vector<std::unique_ptr<std::array<Trace, kChunkTraces>>> chunks_;
  size_t traceCount_ = 0;
};

}  // namespace ingot::runtime
