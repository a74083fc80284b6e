#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "hal/device.hpp"
#include "runtime/commands/recording.hpp"

namespace ingot::runtime {

// A recording on its way through a queue. It is its author's until it is committed, and then the
// queue's. Any thread may read its stage, and the outcome once the stage is final.
class CommandBuffer {
 public:
  enum class Stage { Recording, Enqueued, Committed, Scheduled, Completed, Failed };

  using Handler = std::function<void()>;

  struct Outcome {
    std::optional<Error> error;
    hal::Interval scheduling;  // The host's time in handing the commands over.
    hal::Interval execution;
  };

  CommandBuffer(Device& device, const std::shared_ptr<Log>& log) : recording_(device, log) {}

  Stage stage() const { return stage_.load(std::memory_order_acquire); }
  bool isCommitted() const { return stage() >= Stage::Committed; }
  // Null until the stage is final.
  const Outcome* outcome() const { return stage() >= Stage::Completed ? &outcome_ : nullptr; }
  // Says that the program has looked at the stage, and found it so.
  void noteSeen(Stage seen) const {
    interest_.isAwaited = true;
    if (seen >= Stage::Completed && checked_) History::learn(completion());
  }

  // The rest is for the author.
  Recording& recording() { return recording_; }

  // No more of the commands will run, but events are still awaited and signalled. The first error
  // is the one kept.
  void fail(Error error) {
    if (!hasFailed_.exchange(true)) outcome_.error = std::move(error);
  }

  // The same for an error that the checks have been told of.
  void refuse(Error error) {
    isReported_ = true;
    fail(std::move(error));
  }

  // For profilers and findings.
  void setLabel(std::string label) { label_ = std::move(label); }

  void onScheduled(Handler handler) { scheduledHandlers_.push_back(std::move(handler)); }
  // It is called at most once, with a function that runs `count` handlers of the program's.
  void onCompleted(Handler handlers, size_t count) {
    completedHandlers_ = std::move(handlers);
    completedHandlerCount_ = count;
  }
  // Runs last, before waiters return. Unlike the handlers, it may run on a waiter's thread.
  void onRetired(Handler cleanUp) { cleanUp_ = std::move(cleanUp); }

 private:
  friend class InlineQueue;
  friend class Queue;

  void setStage(Stage stage) { stage_.store(stage, std::memory_order_release); }

  // Readies it for a trace and for the checks. `order` is null unless the queue's work is observed.
  // The trace shows the commit for as long as the result lives.
  std::unique_ptr<trace::Scope> beginCommit(QueueTrace& queue,
                                            const std::shared_ptr<QueueOrder>& order);

  // Turns the waits for fences and their updates into points on the queues' timelines. `last` is
  // the latest point on the timeline of this buffer's queue.
  void placeFences(hal::TimePoint& last);
  // Whether anything but a thread that waits for this buffer needs it to end promptly.
  bool hasDependents();

  // One thread may submit a segment while another awaits an earlier one.
  // The first returns false if nothing more may be submitted until the segment has been awaited.
  bool submit(size_t index, hal::Stream& stream);
  void await(size_t index);

  // Once all segments have been awaited, `complete` makes the stage final. Then `retire` frees the
  // recording and runs the handlers.
  void complete();
  void deliverLogs();
  void retire();

  // For a forked child, which lacks the threads that may have been at work on this.
  void failInChild();

  History::Point completion() const { return {checked_->queue.get(), position_}; }

  void build(Segment& segment);
  void failLate(Error error);
  void run(Segment& segment);
  void reportFault();
  void collect(Segment& segment, const Result<hal::Timing>& timing);

  Recording recording_;
  std::atomic<Stage> stage_ = Stage::Recording;
  mutable hal::Interest interest_;
  std::atomic<bool> hasFailed_ = false;
  std::atomic<bool> isReported_ = false;
  Outcome outcome_;
  std::vector<Handler> scheduledHandlers_;
  std::vector<Handler> logDeliveries_;
  Handler completedHandlers_;
  size_t completedHandlerCount_ = 0;
  Handler cleanUp_;
  std::string label_;
  std::unique_ptr<WorkTrace> trace_;        // Null unless its work goes into a trace.
  std::unique_ptr<CheckedCommit> checked_;  // Null unless its work is observed.

  // The queue keeps these, under its mutex.
  uint64_t position_ = 0;  // In the order of scheduling, from 1.
  size_t submittedSegments_ = 0;
  size_t awaitedSegments_ = 0;
  // These count the queue's handler tasks, up to this buffer's own for each of its two events.
  uint64_t tasksUntilScheduled_ = 0;
  uint64_t tasksUntilRetired_ = 0;
  // Those of the tasks that were posted before the one for its completion, or all if it has none.
  uint64_t tasksOfOthers_ = 0;
  // Up to those of the buffers that its handlers waited for. Those buffers then share it.
  mutable std::shared_ptr<std::atomic<uint64_t>> owedTasks_;
};

// The message without its addresses, so that it is the same each time that a fault repeats.
std::string identityOf(const Error& error);

}  // namespace ingot::runtime
