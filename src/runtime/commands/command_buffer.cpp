#include "runtime/commands/command_buffer.hpp"

#include <algorithm>
#include <utility>

#include "support/clock.hpp"
#include "support/findings.hpp"
#include "support/floating_point.hpp"

namespace ingot::runtime {
namespace {

bool hasWork(const Segment& segment) {
  return segment.step.has_value() || !segment.commands.list().commands.empty();
}

}  // namespace

void CommandBuffer::placeFences(hal::TimePoint& last) {
  for (Segment& segment : recording_.segments()) {
    for (const auto& fence : segment.awaitedFences) fence->addWaits(*last.semaphore, segment.waits);
    if (segment.updatedFences.empty()) continue;
    ++last.value;
    segment.signals.push_back(last);
    for (const auto& fence : segment.updatedFences) fence->update(last);
  }
}

bool CommandBuffer::hasDependents() {
  return !completedHandlers_.empty() || std::ranges::any_of(recording_.segments(), [](auto& each) {
    return !each.signals.empty();
  });
}

void CommandBuffer::build(Segment& segment) {
  const DefaultFloatingPoint floatingPoint;
  const BuildStep& step = *segment.step;
  segment.commands.setLabels(step.labels);
  if (const Status built = segment.commands.prepend(step.build); !built) {
    const auto& [kind, cause] = built.error();
    std::string message = fmt::format("{}: {}{}", step.call, cause, step.trail);
    if (kind == ErrorKind::InvalidArgument) noteRefusal(message);
    fail({kind, std::move(message)});
  }
}

bool CommandBuffer::submit(size_t index, hal::Stream& stream) {
  const std::span segments = recording_.segments();
  Segment& segment = segments[index];
  if (index == 0) outcome_.scheduling.start = hostNanoseconds();
  if (segment.step && !hasFailed_) build(segment);

  const hal::CommandList& list = segment.commands.list();
  const bool hasPoints = !segment.waits.empty() || !segment.signals.empty();
  if (!hasFailed_ && (hasPoints || !list.commands.empty())) {
    auto submission = recording_.seal(index).and_then(
        [&] { return stream.submit(list, segment.waits, segment.signals); });
    if (submission) {
      segment.submission = std::move(*submission);
    } else {
      fail(std::move(submission.error()));
    }
  }
  if (index + 1 == segments.size()) outcome_.scheduling.end = hostNanoseconds();

  // Without a submission, only the host keeps later work behind the waits.
  if (!segment.submission) return segment.waits.empty();
  // If a kernel traps, the segments behind it must not have started.
  return segment.submission->takesFollowers() &&
         (!segment.commands.mayFault() ||
          std::ranges::none_of(segments.subspan(index + 1), hasWork));
}

void CommandBuffer::await(size_t index) {
  Segment& segment = recording_.segments()[index];
  for (const auto& [semaphore, value] : segment.waits) semaphore->wait(value);
  if (const std::unique_ptr<hal::Submission> submission = std::move(segment.submission)) {
    collect(segment, submission->wait());
  } else {
    segment.commands.storeSamples(nullptr);
  }
  if (trace_ && index + 1 == recording_.segments().size()) std::exchange(trace_, nullptr)->finish();
  // A buffer that has failed signals too, or those who wait for it would hang.
  for (const auto& [semaphore, value] : segment.signals) semaphore->signal(value);
}

void CommandBuffer::collect(Segment& segment, const Result<hal::Timing>& timing) {
  ListBuilder& commands = segment.commands;
  // What a kernel logged before it faulted is what its author needs most.
  const auto delivery = commands.collectLog();
  if (delivery && *delivery) logDeliveries_.push_back(*delivery);
  commands.reportFindings();
  const Status status = timing.and_then([&](const hal::Timing&) -> Status {
    INGOT_TRY(delivery);
    return commands.checkFaults();
  });
  commands.storeSamples(status ? &*timing : nullptr);
  if (!status) fail(status.error());
  if (!timing || commands.list().commands.empty()) return;
  if (outcome_.execution.start == 0) outcome_.execution.start = timing->execution.start;
  outcome_.execution.end = timing->execution.end;
  if (trace_) trace_->add(commands.timedWork(), *timing);
}

void CommandBuffer::complete() {
  if (outcome_.execution.start == 0)
    outcome_.execution.start = outcome_.execution.end = hostNanoseconds();
  recording_.expire();
  setStage(hasFailed_ ? Stage::Failed : Stage::Completed);
}

void CommandBuffer::deliverLogs() {
  for (const Handler& deliver : std::exchange(logDeliveries_, {})) deliver();
}

void CommandBuffer::retire() {
  recording_.discard();
  for (const Handler& handler : std::exchange(completedHandlers_, {})) handler();
  if (cleanUp_) std::exchange(cleanUp_, nullptr)();
}

void CommandBuffer::failInChild() {
  abandon(outcome_);
  outcome_.error = {ErrorKind::Device,
                    "the command buffer was committed before fork, so it runs in the parent alone"};
  setStage(Stage::Failed);
  for (const Segment& segment : recording_.segments()) {
    for (const auto& [semaphore, value] : segment.signals) semaphore->signalInChild(value);
  }
}

}  // namespace ingot::runtime
