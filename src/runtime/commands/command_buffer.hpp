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

  // The rest is for the author.
  Recording& recording() { return recording_; }

  // No more of the commands will run, but events are still awaited and signalled. The first error
  // is the one kept.
  void fail(Error error) {
    if (!outcome_.error) outcome_.error = std::move(error);
  }

  // For profilers.
  void setLabel(std::string label) { label_ = std::move(label); }

  void onScheduled(Handler handler) { scheduledHandlers_.push_back(std::move(handler)); }
  void onCompleted(Handler handler) { completedHandlers_.push_back(std::move(handler)); }
  // Runs last, before waiters return. Unlike the handlers, it may run on a waiter's thread.
  void onRetired(Handler cleanUp) { cleanUp_ = std::move(cleanUp); }

 private:
  friend class Queue;

  void setStage(Stage stage) { stage_.store(stage, std::memory_order_release); }
  bool hasHandlers() const { return !scheduledHandlers_.empty() || !completedHandlers_.empty(); }

  // Submits the segments that can go without waiting.
  void start(hal::Stream& stream);
  bool isHandedOver() { return submitted_ == recording_.segments().size(); }
  // Submits the rest. All earlier buffers have completed.
  void finishHandingOver(hal::Stream& stream);
  void retire();

  bool nextMustWait();
  void takeStep(Segment& segment);
  void submitNext(hal::Stream& stream);
  void awaitSubmitted();

  Recording recording_;
  std::atomic<Stage> stage_ = Stage::Recording;
  Outcome outcome_;
  size_t submitted_ = 0;  // These two count segments.
  size_t awaited_ = 0;
  std::vector<Handler> scheduledHandlers_;
  std::vector<Handler> completedHandlers_;
  Handler cleanUp_;
  std::string label_;
  std::unique_ptr<WorkTrace> trace_;  // Null unless its work goes into a trace.

  // Under the queue's mutex.
  bool announced_ = false;  // It is scheduled, and the handlers for that have run.
  bool retired_ = false;
};

}  // namespace ingot::runtime
