#pragma once

#include <optional>

#include "runtime/checks/checked_dispatch.hpp"
#include "runtime/checks/races/barrier_checker.hpp"
#include "runtime/checks/races/fenced_detector.hpp"
#include "runtime/checks/races/race_detector.hpp"
#include "runtime/checks/races/strict_checker.hpp"

namespace ingot::runtime {

// What the threads that run an observed dispatch share.
struct ObservedDispatch {
  CheckedDispatch& checked;
  abi::Size3 groups;
  CommandShadow& shadow;
  uint32_t firstSite;              // As siteNumbered takes it.
  uint32_t unwrittenSlots;         // A bit for each buffer that no command may write meanwhile.
  FencedDetector::Shared* fenced;  // Null unless the kernel has fences or polls.
};

// What one thread has found in a dispatch.
struct ThreadReport {
  std::vector<Finding> findings;
  std::vector<Finding> lesserFindings;  // They count only if no thread has another of their kind.
  std::vector<uint64_t> counts;         // By site, if there is coverage.
};

// Follows the threadgroups that one CPU thread runs, and hands what they do to each of the checks.
class ThreadObserver : public abi::Observer {
 public:
  // They are large, so they are kept for later dispatches, and never destroyed.
  static ThreadObserver& acquire(const ObservedDispatch& dispatch);
  ThreadReport release();

 private:
  static constexpr uint64_t kNoTurn = UINT64_MAX;

  ThreadObserver();

  static std::remove_pointer_t<decltype(observe)> observeLanes;

  void begin(const ObservedDispatch& dispatch);
  void beginTurn(const abi::GroupRun& run, uint32_t groupX, uint32_t simdGroup);
  void beginGroup(const abi::GroupRun& run, uint32_t groupX);
  void observeAccess(const Observation& seen, uint32_t slot);
  void observeEvent(const Observation& seen);
  void observeUndefinedUse(const Observation& seen);
  void checkAlignment(const Observation& seen);

  const ObservedDispatch* dispatch_ = nullptr;
  const abi::Site* sites_ = nullptr;
  uint32_t unwrittenSlots_ = 0;
  std::array<int64_t, abi::kBufferSlots> unwrittenBudgets_{};

  RunningGroup group_;
  uint64_t turn_ = kNoTurn;  // The threadgroup's x, and the SIMD-group in the lower half.
  uint32_t simdGroup_ = 0;
  size_t interval_ = 0;

  FindingLog log_{group_};
  FindingLog lesserLog_{group_};
  Conflicts conflicts_;
  RaceDetector races_{log_, conflicts_};
  BarrierChecker barriers_{log_};
  std::optional<FencedDetector> fenced_;
  std::optional<StrictChecker> strict_;
  std::vector<uint64_t> counts_;
};

}  // namespace ingot::runtime
