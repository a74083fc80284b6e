// Turns the conflicts that one CPU thread's detectors see into findings.
//
// Two writes are harmless if the second leaves the bytes as they were. A write is observed before
// it happens, so that is settled when the next access, barrier, fence or exit is.
#pragma once

#include "runtime/checks/finding_log.hpp"
#include "runtime/checks/races/command_shadow.hpp"

namespace ingot::runtime {

// In an actor, this takes the place of the SIMD-group for threadgroups that share a vector.
inline constexpr uint32_t kPackedGroups = abi::kMaxThreadsPerGroup / abi::kSimdWidth;
inline constexpr uint32_t kSimdGroupsPerActor = 2 * kPackedGroups;

inline uint32_t actorOf(uint64_t group, uint32_t simdGroup) {
  return std::min<uint64_t>(group * kSimdGroupsPerActor + simdGroup, Trace::kSeveralActors);
}

// The earlier of two accesses that nothing orders.
struct Rival {
  uint32_t site;  // As siteNumbered takes it.
  AccessKind kind;
  uint32_t actor;  // As a Trace's.
  bool isInOwnGroup = false;
  const EarlierWork* work = nullptr;  // Null if it is in this dispatch.
};

class Conflicts {
 public:
  struct Range {
    uint64_t begin = 0;
    uint64_t end = 0;
  };

  Conflicts(FindingLog& log, bool forgivesSameValue);

  void beginDispatch(const abi::Size3& groups);

  void blame(const Observation& seen, uint64_t line, ByteSet bytes, const Rival& rival);

  // Call it before all else at those observations, when the writes of the last one have happened.
  void settle() {
    pendingEnd_.store(0, std::memory_order_release);
    settlings_.store(settlings_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
    if (!possibleRaces_.empty()) [[unlikely]]
      settlePossibleRaces();
  }

  // Other threads can see a write in the shadow before it is in memory, and would take the value
  // before it for the write's. So lines are pending from just before they are marked until
  // `settle`.
  Range pending() const {
    return {pendingBegin_.load(std::memory_order_relaxed),
            pendingEnd_.load(std::memory_order_acquire)};
  }
  void setPending(Range lines) {
    pendingBegin_.store(lines.begin, std::memory_order_relaxed);
    pendingEnd_.store(lines.end, std::memory_order_release);
  }

 private:
  // It is a race only if the write turns out to change the bytes.
  struct PossibleRace {
    Action access;
    Rival rival;
    uint64_t line;
    ByteSet bytes;
    std::array<std::byte, kLineBytes> before;
  };

  bool mayBeHarmless(const abi::Site& site, const Rival& rival) const;
  bool awaitOthersWrites(uint64_t line) const;
  void settlePossibleRaces();
  void note(const Action& access, const Rival& rival);
  std::string describe(const Rival& rival) const;

  FindingLog& log_;
  const bool forgivesSameValue_;
  abi::Size3 groups_{};
  std::vector<PossibleRace> possibleRaces_;
  std::atomic<uint64_t> pendingBegin_ = 0;
  std::atomic<uint64_t> pendingEnd_ = 0;
  // Waiters watch this count too, since a loop's lines are pending again as soon as they settle.
  std::atomic<uint64_t> settlings_ = 0;

  // All of them form a list, since none is ever destroyed.
  static inline std::atomic<const Conflicts*> first_;
  const Conflicts* next_ = first_;
};

}  // namespace ingot::runtime
