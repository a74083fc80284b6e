#pragma once

#include <optional>

#include "hal/commands.hpp"
#include "runtime/checks/barrier_checker.hpp"
#include "runtime/checks/race_detector.hpp"
#include "runtime/checks/strict_checker.hpp"

namespace ingot::runtime {

// Commands with no barrier between them.
struct Phase {
  std::span<const hal::Command> commands;
};

struct WatchedDispatch {
  const Pipeline* pipeline;
  abi::Grid grid;
  const Phase* phase;
};

// Follows the dispatches of one list, which must run on one thread, and hands what they do to each
// of the checks.
class Watcher {
 public:
  Watcher();

  void observe(const WatchedDispatch& dispatch, const abi::GroupRun& run, uint32_t groupX,
               const Observation& seen);

  // Once the list has run.
  void report();

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  void beginPhase(const Phase& phase);
  void beginGroup(const WatchedDispatch& dispatch, const abi::GroupRun& run, uint32_t groupX);
  void checkAlignment(const Observation& seen);

  RunningGroup group_;
  FindingLog log_{group_};
  RaceDetector races_;
  BarrierChecker barriers_{log_};
  std::optional<StrictChecker> strict_;

  const WatchedDispatch* dispatch_ = nullptr;
  uint32_t simdGroup_ = kNone;  // Whose turn it is.
  size_t interval_ = 0;
};

}  // namespace ingot::runtime
