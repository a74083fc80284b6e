#include "runtime/commands/command_buffer.hpp"

#include <utility>

#include "support/clock.hpp"
#include "support/findings.hpp"

namespace ingot::runtime {

void CommandBuffer::start(hal::Stream& stream) {
  outcome_.scheduling.start = hostNanoseconds();
  while (!isHandedOver() && !nextMustWait()) submitNext(stream);
  outcome_.scheduling.end = hostNanoseconds();
}

void CommandBuffer::finishHandingOver(hal::Stream& stream) {
  while (!isHandedOver()) {
    if (nextMustWait()) {
      awaitSubmitted();
      takeStep(recording_.segments()[submitted_]);
    }
    submitNext(stream);
  }
}

bool CommandBuffer::nextMustWait() {
  const Segment::Step& step = recording_.segments()[submitted_].step;
  if (const auto* wait = std::get_if<WaitStep>(&step)) return wait->event->value() < wait->value;
  return std::holds_alternative<BuildStep>(step);
}

void CommandBuffer::takeStep(Segment& segment) {
  if (const auto* wait = std::get_if<WaitStep>(&segment.step)) {
    wait->event->wait(wait->value);
  } else if (!outcome_.error) {
    const auto& step = std::get<BuildStep>(segment.step);
    segment.commands.setLabels(step.labels);
    if (const Status built = segment.commands.prepend(step.build); !built) {
      const auto& [kind, cause] = built.error();
      std::string message = fmt::format("{}: {}{}", step.call, cause, step.trail);
      if (kind == ErrorKind::InvalidArgument) noteRefusal(message);
      fail({kind, std::move(message)});
    }
  }
}

void CommandBuffer::submitNext(hal::Stream& stream) {
  Segment& segment = recording_.segments()[submitted_++];
  const hal::CommandList& list = segment.commands.list();
  if (outcome_.error || list.commands.empty()) return;
  if (auto submission =
          recording_.seal(submitted_ - 1).and_then([&] { return stream.submit(list); })) {
    segment.submission = std::move(*submission);
  } else {
    fail(std::move(submission.error()));
  }
}

void CommandBuffer::awaitSubmitted() {
  for (; awaited_ < submitted_; ++awaited_) {
    Segment& segment = recording_.segments()[awaited_];
    // Also after a failure, or those who wait for the event would hang.
    if (const auto* signal = std::get_if<SignalStep>(&segment.step))
      signal->event->signal(signal->value);
    const std::unique_ptr<hal::Submission> submission = std::move(segment.submission);
    if (!submission) {
      segment.commands.storeSamples(nullptr);
      continue;
    }
    const auto timing = submission->wait();
    segment.commands.storeSamples(timing ? &*timing : nullptr);
    // What a kernel logged before it faulted is what its author needs most.
    const Status logged = segment.commands.deliverLog();
    segment.commands.reportFindings();
    if (!timing) {
      fail(timing.error());
      continue;
    }
    if (outcome_.execution.start == 0) outcome_.execution.start = timing->execution.start;
    outcome_.execution.end = timing->execution.end;
    if (trace_) trace_->add(segment.commands.timedWork(), *timing);
    if (const Status status = logged.and_then([&] { return segment.commands.checkFaults(); });
        !status)
      fail(status.error());
  }
}

void CommandBuffer::retire() {
  awaitSubmitted();
  if (outcome_.execution.start == 0)
    outcome_.execution.start = outcome_.execution.end = hostNanoseconds();
  if (trace_) std::exchange(trace_, nullptr)->finish();
  recording_.discard();
  setStage(outcome_.error ? Stage::Failed : Stage::Completed);

  for (const Handler& handler : std::exchange(completedHandlers_, {})) handler();
  if (cleanUp_) std::exchange(cleanUp_, nullptr)();
}

}  // namespace ingot::runtime
