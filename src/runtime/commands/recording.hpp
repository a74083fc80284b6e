#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/commands/fence.hpp"
#include "runtime/commands/list_builder.hpp"
#include "support/profile_log.hpp"
#include "trace/annotations.hpp"

namespace ingot::runtime {

// Adds commands that depend on what the earlier ones wrote to memory. The host takes this step.
struct BuildStep {
  ListBuilder::Build build;
  EncodedCall call;
  Labels labels;
  // Unless it is null, the step depends on the device's work only once this is true.
  std::shared_ptr<const std::atomic<bool>> isDeviceWritable;
  bool isTaken = false;
};

// One list for the back end, with what must come before it and what follows from it.
struct Segment {
  ListBuilder commands;
  std::optional<BuildStep> step;
  std::vector<hal::TimePoint> waits;
  std::vector<hal::TimePoint> signals;
  // These become waits and signals when the command buffer is scheduled.
  std::vector<std::shared_ptr<Fence>> awaitedFences;
  std::vector<std::shared_ptr<Fence>> updatedFences;
  std::unique_ptr<hal::Submission> submission;  // While the commands are with the back end.

  bool hasStepToTake() const { return step && !step->isTaken; }
  // Whether its step must wait for the end of all the work before it.
  bool needsResults() const {
    return hasStepToTake() && (!step->isDeviceWritable || *step->isDeviceWritable);
  }
};

// A grid that is in memory when the dispatch runs: a count and, unless it is given here, a group
// size, each as three 32-bit numbers.
struct IndirectGrid {
  GridRequest::Unit unit;
  BufferOffset arguments;
  std::optional<Extent> groupSize;
};

// The work of one command buffer. Without events and indirect commands it is a single segment. One
// thread at a time may use it.
class Recording {
 public:
  // With no log of its own, it has the one that the settings ask for.
  Recording(Device& device, const std::shared_ptr<Log>& log)
      : device_(device),
        isTimed_(trace::recordsWork() || isProfiled()),
        log_(log ? log : Log::fromSettings()) {
    split();
  }

  Device& device() const { return device_; }
  bool isTimed() const { return isTimed_; }
  std::span<Segment> segments() { return segments_; }
  // The list that commands go into now.
  ListBuilder& commands() { return segments_.back().commands; }
  uint64_t encodedBytes() const;

  // Readies a segment's list for the back end.
  Status seal(size_t segment);

  // Frees all that it holds. Nothing more can be recorded.
  void discard() { segments_.clear(); }

  // It lasts until `expire` is called, once the commands have run.
  std::weak_ptr<void> lifetime() {
    if (!lifetime_) lifetime_ = std::make_shared<bool>();
    return lifetime_;
  }
  void expire() { lifetime_.reset(); }

  void wait(std::shared_ptr<hal::Semaphore> event, uint64_t value);
  void signal(std::shared_ptr<hal::Semaphore> event, uint64_t value);

  // A pass is the work of one encoder. Wherever within it a fence is named, the wait is for the
  // start of the pass and the update is for its end.
  void beginPass(bool tracksHazards);
  void waitFor(std::shared_ptr<Fence> fence);
  void update(std::shared_ptr<Fence> fence);
  // A barrier between the pass and the queue's earlier work, or its later work. Ingot orders a
  // queue's work anyway, so only the checks need to know.
  enum class QueueBarrier { AfterEarlierWork, BeforeLaterWork };
  void noteBarrier(QueueBarrier barrier);
  void endPass();

  // These may start a segment, and then move the table's inline bytes into it.
  Status dispatch(const std::shared_ptr<const Pipeline>& pipeline, BindingTable& table,
                  const GridRequest& request);
  Status dispatch(const std::shared_ptr<const Pipeline>& pipeline, BindingTable& table,
                  IndirectGrid grid);

  // Has `build` add commands once those so far have run. It gets the table as it is now. The
  // last parameter is BuildStep's.
  Status defer(BindingTable& table, std::function<Status(ListBuilder&, const BindingTable&)> build,
               std::shared_ptr<const std::atomic<bool>> isDeviceWritable = nullptr);

  // Has the host do some work once the commands so far have run.
  void runOnHost(std::function<Status()> work) {
    split(BuildStep{[work = std::move(work)](ListBuilder&) { return work(); }});
  }

  // Copies entries to a buffer, once the commands so far have stored theirs.
  Status resolve(std::shared_ptr<const Counters> counters, uint64_t first, uint64_t count,
                 const BufferOffset& destination);

  // Checks indirect arguments, and returns where a deferred step is to read them.
  Result<BufferOffset> fetch(BufferOffset arguments, uint64_t size);

 private:
  void split(std::optional<BuildStep> step = std::nullopt) {
    segments_.push_back({newList(), std::move(step)});
  }
  ListBuilder newList() const;
  Status checkIndirect(const BufferOffset& arguments, uint64_t size) const;
  Status deferDispatch(const std::shared_ptr<const Pipeline>& pipeline, BindingTable& table,
                       std::function<Result<GridRequest>()> readGrid);

  Device& device_;
  bool isTimed_;
  std::shared_ptr<const Log> log_;
  std::shared_ptr<PassPlan> pass_;  // Null between passes, and unless it is under `ingot check`.
  RecycledVector<Segment> segments_;
  size_t passStart_ = 0;  // The segment in which the current pass began.
  std::vector<std::shared_ptr<Fence>> passUpdates_;
  std::shared_ptr<void> lifetime_;
};

}  // namespace ingot::runtime
