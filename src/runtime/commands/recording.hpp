#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "runtime/commands/event.hpp"
#include "runtime/commands/list_builder.hpp"
#include "trace/annotations.hpp"

namespace ingot::runtime {

// What a queue does on the host before a list, since no back end can.
struct WaitStep {
  std::shared_ptr<Event> event;
  uint64_t value;
};

struct SignalStep {
  std::shared_ptr<Event> event;
  uint64_t value;
};

// Adds commands that depend on what the earlier ones wrote to memory.
struct BuildStep {
  ListBuilder::Build build;
  // What an error is put between: the call that was encoded, and its labels and debug groups.
  const char* call = "";
  std::string trail;
  Labels labels;
};

struct Segment {
  using Step = std::variant<std::monostate, WaitStep, SignalStep, BuildStep>;

  Step step;
  ListBuilder commands;
  std::unique_ptr<hal::Submission> submission;  // While the commands are with the back end.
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
      : device_(device), isTimed_(trace::recordsWork()), log_(log ? log : Log::fromSettings()) {
    split({});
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
  void discard() {
    lifetime_.reset();
    segments_.clear();
  }

  // Expires once it is discarded.
  std::weak_ptr<void> lifetime() {
    if (!lifetime_) lifetime_ = std::make_shared<bool>();
    return lifetime_;
  }

  void wait(std::shared_ptr<Event> event, uint64_t value) {
    split(WaitStep{std::move(event), value});
  }
  void signal(std::shared_ptr<Event> event, uint64_t value) {
    split(SignalStep{std::move(event), value});
  }

  // These may start a segment, and then move the table's inline bytes into it.
  Status dispatch(const std::shared_ptr<const Pipeline>& pipeline, BindingTable& table,
                  const GridRequest& request);
  Status dispatch(const std::shared_ptr<const Pipeline>& pipeline, BindingTable& table,
                  IndirectGrid grid);

  // Has `build` add commands once those so far have run. It gets the table as it is now.
  Status defer(BindingTable& table, std::function<Status(ListBuilder&, const BindingTable&)> build);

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
  void split(Segment::Step step) {
    segments_.push_back({std::move(step), ListBuilder(device_, isTimed_, log_)});
  }
  Status deferDispatch(const std::shared_ptr<const Pipeline>& pipeline, BindingTable& table,
                       std::function<Result<GridRequest>()> readGrid);

  Device& device_;
  bool isTimed_;
  std::shared_ptr<const Log> log_;
  std::vector<Segment> segments_;
  std::shared_ptr<void> lifetime_;
};

}  // namespace ingot::runtime
