#pragma once

#include <utility>

#include "hal/observer.hpp"
#include "runtime/checks/history/history.hpp"
#include "runtime/checks/tally.hpp"
#include "runtime/checks/thread_observer.hpp"
#include "runtime/checks/validator.hpp"

namespace ingot::runtime {

// A list's commands from this one on belong to the pass.
struct PassStart {
  size_t command;
  std::shared_ptr<PassPlan> plan;
};

// A committed command buffer, as the checks know it.
struct CheckedCommit {
  std::shared_ptr<QueueOrder> queue;
  std::string name;
  CallStack stack;
  Finding fault;  // As much as is known of it, if a kernel was stopped.
};

// Follows one list under `ingot check`. A *phase* is some commands of a pass with no barrier
// between.
class ListObserver final : public hal::Observer {
 public:
  ListObserver(Device& device, const hal::CommandList& list, std::span<const PassStart> passes,
               const Validator& validator, CheckedCommit& commit)
      : device_(device), list_(list), passes_(passes), validator_(validator), commit_(commit) {}

  // Call it once the list has run, and also if it never does.
  void finish();

  void beginCommand(size_t index, bool polls) override;
  void endCommand() override;
  abi::Observer* join() override;
  void leave(abi::Observer* observer) override;
  void noteWaiting() override { ++History::instance().kernelWaits; }
  void noteFault(const abi::SourceLine* place) override;

 private:
  void advanceTo(size_t index);
  void endPhase() { pass_->footprint.absorb(std::exchange(phase_, {})); }
  void endPass();
  void findWrittenRanges(size_t first);
  uint32_t unwrittenSlotsOf(const CheckedDispatch& dispatch) const;
  void reportDispatch();

  Device& device_;
  const hal::CommandList& list_;
  std::span<const PassStart> passes_;  // Those that have yet to begin.
  const Validator& validator_;
  CheckedCommit& commit_;
  const History::DeviceAccess access_;
  Tally tally_;

  PassPlan* plan_ = nullptr;
  std::shared_ptr<Pass> pass_;
  Passes unordered_;
  std::vector<EarlierWork> earlier_;
  ShadowMemory phase_;
  size_t phaseEnd_ = 0;
  // What the phase may write. Each end is the greatest so far, so one search finds any overlap.
  std::vector<std::pair<uint64_t, uint64_t>> written_;

  std::optional<CommandShadow> command_;
  std::optional<FencedDetector::Shared> fenced_;
  std::optional<ObservedDispatch> dispatch_;
  std::mutex mutex_;  // It guards the reports and the fault.
  std::vector<ThreadReport> reports_;
};

}  // namespace ingot::runtime
