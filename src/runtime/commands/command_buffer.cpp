#include "runtime/commands/command_buffer.hpp"

#include <algorithm>
#include <utility>

#include "support/clock.hpp"
#include "support/findings.hpp"
#include "support/floating_point.hpp"
#include "support/profile_log.hpp"

namespace ingot::runtime {
namespace {

bool hasWork(const Segment& segment) {
  return segment.step.has_value() || !segment.commands.list().commands.empty();
}

void logKernelTimes(std::span<const TimedWork> work, const hal::Timing& timing) {
  std::map<std::string, std::pair<uint64_t, uint64_t>> totals;
  for (const TimedWork& item : work) {
    if (item.kind != trace::Work::Kernel) continue;
    auto& [dispatches, nanoseconds] = totals[item.text.substr(0, item.text.find('\0'))];
    ++dispatches;
    nanoseconds += timing.timestamps[item.start + 1] - timing.timestamps[item.start];
  }
  for (const auto& [kernel, total] : totals) logTime(kernel, total.first, total.second);
}

}  // namespace

std::string identityOf(const Error& error) {
  std::string text = error.message;
  for (size_t at = 0; (at = text.find("0x", at)) != std::string::npos;)
    text.erase(at, text.find_first_not_of("0123456789abcdef", at + 2) - at);
  return text;
}

std::unique_ptr<trace::Scope> CommandBuffer::beginCommit(QueueTrace& queue,
                                                         const std::shared_ptr<QueueOrder>& order) {
  std::unique_ptr<trace::Scope> scope;
  if (trace::isOn()) {
    const uint64_t flow = trace::newId();
    scope = std::make_unique<trace::Scope>(label_.empty() ? "commit" : "commit " + label_, flow);
    if (recording_.isTimed()) trace_ = queue.follow(label_, flow);
  }
  if (order) {
    checked_ = std::make_unique<CheckedCommit>(CheckedCommit{
        order, label_.empty() ? "a command buffer" : fmt::format("command buffer \"{}\"", label_),
        CallStack::capture()});
  }
  return scope;
}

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
  return completedHandlers_ || std::ranges::any_of(recording_.segments(), [](auto& each) {
           return !each.signals.empty();
         });
}

void CommandBuffer::build(Segment& segment) {
  segment.step->isTaken = true;
  if (hasFailed_) return;
  const DefaultFloatingPoint floatingPoint;
  std::optional<History::DeviceAccess> access;
  if (checked_) access.emplace();
  const BuildStep& step = *segment.step;
  segment.commands.setLabels(step.labels);
  if (const Status built = segment.commands.prepend(step.build); !built)
    failLate(step.call.explain(built.error()));
}

void CommandBuffer::failLate(Error error) {
  if (error.kind != ErrorKind::InvalidArgument) return fail(std::move(error));
  noteRefusal(error.message);
  refuse(std::move(error));
}

bool CommandBuffer::submit(size_t index, hal::Stream& stream) {
  const std::span segments = recording_.segments();
  Segment& segment = segments[index];
  if (index == 0) outcome_.scheduling.start = hostNanoseconds();
  if (segment.hasStepToTake()) build(segment);

  segment.commands.setInterest(interest_);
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

void CommandBuffer::run(Segment& segment) {
  if (const std::unique_ptr<hal::Submission> submission = std::move(segment.submission)) {
    collect(segment, submission->wait());
  } else {
    segment.commands.storeSamples(nullptr);
  }
}

void CommandBuffer::await(size_t index) {
  Segment& segment = recording_.segments()[index];
  for (const auto& [semaphore, value] : segment.waits) semaphore->wait(value);
  if (checked_) {
    History& history = History::instance();
    QueueOrder& queue = *checked_->queue;
    for (const auto& [semaphore, value] : segment.waits)
      history.wait(queue, {semaphore.get(), value});
    segment.commands.observe(*checked_, [&] { run(segment); });
    for (const auto& [semaphore, value] : segment.signals)
      history.signal(queue, {semaphore.get(), std::min(semaphore->value(), value - 1)});
    if (index + 1 == recording_.segments().size()) history.signal(queue, {&queue, position_ - 1});
  } else {
    run(segment);
  }
  if (hasFailed_ && isUnderCheck()) reportFault();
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
  if (timing->refused) failLate(commands.explain(*timing->refused));
  if (outcome_.execution.start == 0) outcome_.execution.start = timing->execution.start;
  outcome_.execution.end = timing->execution.end;
  if (trace_) trace_->add(commands.timedWork(), *timing);
  if (isProfiled()) logKernelTimes(commands.timedWork(), *timing);
}

// A program may exit as soon as it sees a signal, so this does not wait for the last segment.
void CommandBuffer::reportFault() {
  if (isReported_.exchange(true)) return;
  Finding finding = checked_ ? std::move(checked_->fault) : Finding();
  finding.kind = "fault";
  finding.identity = identityOf(*outcome_.error);
  finding.message = outcome_.error->message;
  if (checked_ && finding.calls.empty())
    finding.calls.push_back({"committed", checked_->stack.frames()});
  reportFinding(finding);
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
  if (completedHandlers_) std::exchange(completedHandlers_, nullptr)();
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
