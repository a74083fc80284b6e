// Puts what a queue ran on its track in a trace.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/memory/buffer.hpp"
#include "support/mutex.hpp"
#include "trace/capture.hpp"

namespace ingot::runtime {

// The labels and debug groups around some work, outermost first. They have no NULs.
using Labels = std::shared_ptr<const std::vector<std::string>>;

struct TimedWork {
  trace::Work kind;
  std::string text;  // As a trace::Event's.
  Labels labels;
  uint32_t start = 0;  // A timestamp's index. The next is the end.
};

std::string describeDispatch(const std::string& kernel, const abi::Grid& grid);
std::string describeTransfer(const char* verb, uint64_t bytes, const Buffer& destination);

// One command buffer's slices. They are recorded as its lists end, since the program may exit on
// any event that the command buffer signals.
class WorkTrace {
 public:
  WorkTrace(std::shared_ptr<trace::Capture> capture, uint64_t queue, std::string queueName,
            std::string label, uint64_t flow);

  void add(std::span<const TimedWork> work, const hal::Timing& timing);
  void finish();

 private:
  void begin(uint64_t time);
  void addSlice(uint64_t track, trace::Work kind, std::string_view text, hal::Interval interval);
  void record(trace::EventKind kind, std::string_view text, const trace::Extras& extras);

  std::shared_ptr<trace::Capture> capture_;
  uint64_t queue_;
  std::string queueName_;
  std::string label_;
  uint64_t flow_;
  bool hasBegun_ = false;
  uint64_t lastTime_;
};

// Safe to use from many threads.
class QueueTrace {
 public:
  explicit QueueTrace(Device& device);

  const trace::QueueIdentity& identity() const { return identity_; }

  // Returns the name of its track.
  std::string rename(const std::string& label);

  // For a command buffer that is being committed. Null if no trace wants it.
  std::unique_ptr<WorkTrace> follow(const std::string& label, uint64_t flow);

 private:
  const trace::QueueIdentity identity_;
  const std::string deviceName_;
  Mutex mutex_;
  std::string name_;
};

}  // namespace ingot::runtime
