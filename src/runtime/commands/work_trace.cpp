#include "runtime/commands/work_trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "runtime/grid.hpp"
#include "support/clock.hpp"
#include "trace/annotations.hpp"

namespace ingot::runtime {
namespace {

using trace::EventKind;
using trace::withoutNuls;

// Write-backs overlap later work, so they have a track of their own.
constexpr uint64_t kWriteBackTrack = uint64_t{1} << 62;

std::atomic<uint64_t> lastQueue = 0;

std::string field(std::string_view key, std::string value) {
  return fmt::format("{0}{1}{0}{2}", '\0', key, withoutNuls(std::move(value)));
}

}  // namespace

std::string describeDispatch(const std::string& kernel, const abi::Grid& grid) {
  return withoutNuls(kernel) + field("grid", describe(widen(grid.threads))) +
         field("threadgroup", describe(widen(grid.groupSize)));
}

std::string describeTransfer(const char* verb, uint64_t bytes, const Buffer& destination) {
  return verb + field("bytes", std::to_string(bytes)) + field("to", destination.describe());
}

WorkTrace::WorkTrace(std::shared_ptr<trace::Capture> capture, uint64_t queue, std::string queueName,
                     std::string label, uint64_t flow)
    : capture_(std::move(capture)),
      queue_(queue),
      queueName_(std::move(queueName)),
      label_(label.empty() ? "command buffer" : withoutNuls(std::move(label))),
      flow_(flow),
      lastTime_(hostNanoseconds()) {}

void WorkTrace::begin(uint64_t time) {
  if (std::exchange(hasBegun_, true)) return;
  record(EventKind::NameQueue, queueName_, {.id = queue_});
  record(EventKind::QueueBegin, label_, {.id = queue_, .flow = flow_, .time = time});
}

void WorkTrace::add(std::span<const TimedWork> work, const hal::Timing& timing) {
  begin(timing.upload.value_or(timing.execution).start);
  lastTime_ = timing.execution.end;
  if (timing.upload) addSlice(queue_, trace::Work::Transfer, "upload", *timing.upload);

  // Indirect commands were added to the list last, though they ran first.
  std::vector<TimedWork> inOrder(work.begin(), work.end());
  std::ranges::sort(inOrder, {}, [&](const TimedWork& item) {
    return std::pair(timing.timestamps[item.start], timing.timestamps[item.start + 1]);
  });
  for (TimedWork& item : inOrder) {
    if (item.labels && !item.labels->empty())
      item.text += field("labels", fmt::to_string(fmt::join(*item.labels, " / ")));
    addSlice(queue_, item.kind, item.text,
             {timing.timestamps[item.start], timing.timestamps[item.start + 1]});
  }
  if (timing.writeBack) {
    const uint64_t track = queue_ | kWriteBackTrack;
    record(EventKind::NameQueue, queueName_ + " write-backs", {.id = track});
    addSlice(track, trace::Work::Transfer, "write back", *timing.writeBack);
  }
}

void WorkTrace::finish() {
  begin(lastTime_);
  record(EventKind::QueueEnd, {}, {.id = queue_, .time = lastTime_});
  if (capture_) capture_->flush();
}

void WorkTrace::addSlice(uint64_t track, trace::Work kind, std::string_view text,
                         hal::Interval interval) {
  record(EventKind::QueueBegin, text,
         {.id = track, .time = interval.start, .category = static_cast<uint32_t>(kind)});
  record(EventKind::QueueEnd, {}, {.id = track, .time = interval.end});
}

void WorkTrace::record(EventKind kind, std::string_view text, const trace::Extras& extras) {
  trace::record(capture_.get(), {kind, text, &extras});
}

QueueTrace::QueueTrace(Device& device)
    : identity_{++lastQueue, &device}, deviceName_(device.id().name()) {}

std::string QueueTrace::rename(const std::string& label) {
  const std::scoped_lock lock(mutex_);
  name_ = fmt::format("queue {}{}{} on {}", identity_.id, label.empty() ? "" : " ",
                      withoutNuls(label), deviceName_);
  return name_;
}

std::unique_ptr<WorkTrace> QueueTrace::follow(const std::string& label, uint64_t flow) {
  if (!trace::recordsWork()) return nullptr;
  std::shared_ptr<trace::Capture> capture = trace::Capture::current();
  if (capture && !capture->wants(identity_)) capture = nullptr;
  const std::scoped_lock lock(mutex_);
  return std::make_unique<WorkTrace>(std::move(capture), identity_.id, name_, label, flow);
}

}  // namespace ingot::runtime
