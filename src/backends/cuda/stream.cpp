#include "backends/cuda/stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>
#include <tuple>
#include <vector>

#include "backends/cuda/enqueuer.hpp"
#include "backends/cuda/inline_ring.hpp"
#include "backends/cuda/launches.hpp"
#include "backends/cuda/program.hpp"
#include "backends/cuda/replay_cache.hpp"
#include "backends/cuda/waiting.hpp"
#include "support/clock.hpp"

namespace ingot::cuda {

namespace {

using Event = EventPool::Event;

constexpr std::string_view kRunning = "run a command buffer";

// A write-back may be put off for many times as long as it takes, at about 25 bytes a nanosecond.
constexpr uint64_t kFewestBytesToPutOff = 1 << 20;
constexpr uint64_t kNanosecondsPutOffPerByte = 1;
constexpr uint64_t kLongestPutOff = 250'000'000;

// The driver does not say which kernel faulted.
std::string describeRunning(const hal::CommandList& list) {
  std::set<std::string_view> kernels;
  for (const hal::Command& command : list.commands) {
    if (const auto* dispatch = std::get_if<hal::Dispatch>(&command))
      kernels.insert(Program::of(*dispatch).kernel().name());
  }
  if (kernels.empty()) return std::string(kRunning);
  return fmt::format("run {} {}", kernels.size() == 1 ? "kernel" : "one of the kernels",
                     fmt::join(kernels, ", "));
}

bool isWork(const hal::Command& command) {
  return !std::holds_alternative<hal::Barrier>(command) &&
         !std::holds_alternative<hal::Timestamp>(command);
}

CUdeviceptr faultOf(const hal::Command& command) {
  const auto* dispatch = std::get_if<hal::Dispatch>(&command);
  return dispatch != nullptr ? dispatch->extras->fault : 0;
}

// A kernel may declare `device` what the program gave with setBytes.
bool mayWriteInlineData(const hal::CommandList& list) {
  const auto writes = [](const hal::Command& command) {
    const auto* dispatch = std::get_if<hal::Dispatch>(&command);
    return dispatch != nullptr &&
           (dispatch->inlineSlots & Program::of(*dispatch).kernel().usage().writtenBuffers).any();
  };
  return list.writesAnyMemory || std::ranges::any_of(list.commands, writes);
}

struct EventMarker final : hal::Marker {
  Event event;
};

class Submission;

class Stream final : public hal::Stream {
 public:
  Stream(Services& services, StreamHandle handle)
      : services(services),
        handle(std::move(handle)),
        replays(*services.context, *services.inlinePool),
        inlineRing(*services.inlinePool) {}

  Result<std::unique_ptr<hal::Submission>> submit(const hal::CommandList& list,
                                                  std::span<const hal::TimePoint> waits,
                                                  std::span<const hal::TimePoint> signals) override;
  void setName(const std::string& name) override { nameStream(handle.get(), name); }

  Status record(const Event& event) const {
    return check(driver().cuEventRecord(event.get(), handle.get()), kRunning);
  }

  Services& services;
  const StreamHandle handle;
  ReplayCache replays;
  InlineRing inlineRing;
  std::atomic<unsigned> submissions = 0;
  Mutex mutex;
  std::deque<Submission*> unawaited;  // The mutex guards it.
  uint64_t seenVersion = 0;           // This belongs to the thread that enqueues,
  uint64_t lastEnd = 0;               // and this to the one that waits.
};

// An empty list only carries waits and signals, which leave nothing for the host to wait for.
class EmptySubmission final : public hal::Submission {
 public:
  Result<hal::Timing> wait() override { return hal::Timing{}; }
};

class Submission final : public hal::Submission {
 public:
  Submission(Stream& stream, const hal::CommandList& list)
      : stream_(stream), services_(stream.services), list_(list) {
    ++stream_.submissions;
    services_.context->reaper().beginWork();
  }

  ~Submission() override {
    --stream_.submissions;
    services_.context->reaper().endWork();
  }

  // Enqueues as much as can go without the host.
  Status submit() {
    aliasedBuffers_ = services_.coherence->countAliased(list_);
    if (list_.indirectCount != 0) {
      INGOT_LET(mailbox, services_.coherence->allocateMailbox(sizeof(abi::GridReport)));
      gridReport_ = std::move(mailbox);
    }
    if (aliasedBuffers_ == 0) replay_ = stream_.replays.find(list_, gridReport_.device);
    granule_ = storeGranuleOf(list_);
    INGOT_TRY(placeInlineData());
    timestamps_.resize(list_.timestampCount);
    for (Event* event : {&start_, &end_->event}) INGOT_TRY(services_.events.take(*event));
    for (Event& event : timestamps_) INGOT_TRY(services_.events.take(event));
    if (aliasedBuffers_ != 0) return {};
    INGOT_TRY(begin());
    // The list is running, so a failure here is left for the ordinary write-back to meet.
    if (takesFollowers()) {
      chained_ = services_.coherence
                     ->chainWriteBack(run(), handle(), stream_.seenVersion, services_.events)
                     .value_or(nullptr);
    }
    return {};
  }

  bool takesFollowers() const override { return next_ == list_.commands.size(); }
  std::shared_ptr<const hal::Marker> end() const { return end_; }

  Result<hal::Timing> wait() override {
    const ContextScope scope(*services_.context);
    Lock lock(stream_.mutex);
    stream_.unawaited.pop_front();
    lock.unlock();
    if (aliasedBuffers_ != 0) INGOT_TRY(begin());
    INGOT_TRY(awaitStretch());
    while (next_ != list_.commands.size()) {
      INGOT_TRY(checkFault(faultOf(list_.commands[next_ - 1])));
      if (aliasedBuffers_ > 1) {
        INGOT_TRY(services_.coherence->writeBack({{run()}}, end_->event.get()));
        INGOT_TRY(upload());
      }
      INGOT_TRY(enqueueStretch());
      INGOT_TRY(awaitStretch());
    }
    INGOT_LET(timing, measure());
    if (gridReport_.device != 0) timing.refused = readGridReport();
    if (writtenBack_) return writtenBack_->map([&] { return std::move(timing); });

    const std::vector<Submission*> ended = awaitFollowers();
    std::vector<Coherence::Run> runs{run()};
    for (const Submission* follower : ended) runs.push_back(follower->run());
    const uint64_t before = hostNanoseconds();
    if (chained_) INGOT_TRY(check(awaitEvent(chained_->end.get()), kRunning));
    const Result<bool> wroteBack = services_.coherence->writeBack(runs, start_.get());
    for (Submission* follower : ended) follower->writtenBack_ = wroteBack.map([](bool) {});
    INGOT_TRY(wroteBack);
    if (*wroteBack && list_.isTimed) timing.writeBack = {before, hostNanoseconds()};
    return std::move(timing);
  }

 private:
  CUstream handle() const { return stream_.handle.get(); }
  Coherence::Run run() const { return {&list_, granule_}; }
  bool isAwaited() const { return list_.interest == nullptr || list_.interest->isAwaited; }

  std::optional<hal::RefusedDispatch> readGridReport() const {
    const auto& report = *reinterpret_cast<const abi::GridReport*>(gridReport_.host);
    for (const hal::Command& command : list_.commands) {
      if (const auto* dispatch = std::get_if<hal::Dispatch>(&command))
        Program::of(*dispatch).hadFewGroups = report.hasManyGroups == 0;
    }
    if (report.refused == 0) return std::nullopt;
    return hal::RefusedDispatch{report.refused - 1, report.refusedGroups};
  }

  // Until something could tell that this list has ended, it waits for the next ones too, so that
  // one write-back serves them all. Returns those that have ended.
  std::vector<Submission*> awaitFollowers() {
    std::vector<Submission*> ended;
    if (isAwaited() || aliasedBuffers_ != 0 || chained_) return ended;
    const uint64_t bytes = services_.coherence->bytesToWriteBack(list_);
    if (bytes < kFewestBytesToPutOff) return ended;
    const uint64_t deadline =
        hostNanoseconds() + std::min(bytes * kNanosecondsPutOffPerByte, kLongestPutOff);
    const auto isDue = [&] {
      return isAwaited() || std::ranges::any_of(ended, &Submission::isAwaited) ||
             hostNanoseconds() > deadline;
    };
    for (const Submission* last = this;; last = ended.back()) {
      Lock lock(stream_.mutex);
      if (ended.size() == stream_.unawaited.size()) return ended;
      Submission* next = stream_.unawaited[ended.size()];
      lock.unlock();
      // A command buffer in between has no commands, and may be awaited.
      const hal::Interest* interest = next->list_.interest;
      if (interest == nullptr || interest->position > last->list_.interest->position + 1 ||
          !next->takesFollowers() || !awaitEventUnless(next->end_->event.get(), isDue))
        return ended;
      ended.push_back(next);
    }
  }

  Status placeInlineData() {
    const std::string_view data = textOf(list_.inlineData);
    if (data.empty()) return {};
    if (replay_) return uploadInlineData(replay_->inlineData.address(), data, handle());
    if (data.size() <= abi::kMaxInlineBytes && !mayWriteInlineData(list_)) {
      return stream_.inlineRing.place(data, handle()).map([&](CUdeviceptr address) {
        inlineData_ = address;
      });
    }
    INGOT_LET(block, services_.inlinePool->allocate(data.size() + abi::kBufferPadding));
    inlineBlock_ = std::move(block);
    inlineData_ = inlineBlock_.address();
    return uploadInlineData(inlineData_, data, handle());
  }

  Result<bool> upload() {
    return services_.coherence->upload(run(), handle(), stream_.seenVersion);
  }

  Status begin() {
    beginTime_ = hostNanoseconds();
    if (list_.isTimed) {
      INGOT_TRY(services_.events.take(beforeUpload_));
      INGOT_TRY(stream_.record(beforeUpload_));
    }
    INGOT_LET(waits, upload());
    if (!waits) beforeUpload_.reset();
    return enqueueStretch();
  }

  Status enqueueStretch() {
    Status enqueued = enqueueCommands().and_then([&] {
      const CUresult result = driver().cuEventRecord(end_->event.get(), handle());
      return result == CUresult::Success ? Status() : check(result, describeRunning(list_));
    });
    if (enqueued) return {};
    // Some commands may be running. They must end before their memory goes, and what they wrote
    // must not surface later, over newer writes by the host.
    awaitStream(handle());
    std::ignore = services_.coherence->writeBack({{run()}}, start_.get());
    return enqueued;
  }

  Status enqueueCommands() {
    const std::span<const hal::Command> commands = list_.commands;
    if (next_ == 0) INGOT_TRY(stream_.record(start_));
    if (replay_) {
      next_ = commands.size();
      return check(replay_->graph.enqueue(handle()), kRunning);
    }
    Enqueuer enqueuer(*services_.context, handle(), {inlineData_, gridReport_.device}, timestamps_);
    while (next_ != commands.size()) {
      const hal::Command& command = commands[next_++];
      if (hasFaulted_ && isWork(command)) continue;
      INGOT_TRY(std::visit(enqueuer, command));
      const bool needsHost = faultOf(command) != 0 || (aliasedBuffers_ > 1 && isWork(command));
      if (needsHost && std::ranges::any_of(commands.subspan(next_), isWork)) break;
    }
    return {};
  }

  Status awaitStretch() {
    const Urgency urgency = stream_.submissions > 1 ? Urgency::Low : Urgency::High;
    const CUresult result = awaitInterval(start_.get(), end_->event.get(), urgency, sighting_);
    return result == CUresult::Success ? Status() : check(result, describeRunning(list_));
  }

  Status checkFault(CUdeviceptr address) {
    if (address == 0) return {};
    abi::Fault fault{};
    INGOT_TRY(check(driver().cuMemcpyDtoHAsync(&fault, address, sizeof fault, handle()), kRunning));
    INGOT_TRY(check(awaitStream(handle()), kRunning));
    hasFaulted_ = fault != abi::Fault::None;
    return {};
  }

  // Timestamps are compared across lists, so theirs must all come from the device's clock.
  Result<hal::Interval> intervalSince(CUevent first) const {
    if (sighting_.endTime == 0 || list_.isTimed || !timestamps_.empty())
      return services_.clock->between(first, end_->event.get());
    return hal::Interval{sighting_.endTime - sighting_.nanoseconds, sighting_.endTime};
  }

  Result<hal::Timing> measure() {
    CUevent first = beforeUpload_ ? beforeUpload_.get() : start_.get();
    INGOT_LET(whole, intervalSince(first));
    // The clock's own error must not make a list seem to overlap the last, or precede its commit.
    const uint64_t origin = std::max({whole.start, stream_.lastEnd, beginTime_});
    stream_.lastEnd = origin + (whole.end - whole.start);

    hal::Timing timing{.execution = {origin, stream_.lastEnd}};
    if (beforeUpload_) {
      INGOT_LET(wait, nanosecondsBetween(first, start_.get()));
      timing.execution.start += wait;
      timing.upload = {origin, timing.execution.start};
    }
    for (const Event& event : timestamps_) {
      INGOT_LET(elapsed, nanosecondsBetween(first, event.get()));
      timing.timestamps.push_back(origin + elapsed);
    }
    return timing;
  }

  Stream& stream_;
  Services& services_;
  const hal::CommandList& list_;
  size_t aliasedBuffers_ = 0;
  uint32_t granule_ = 1;
  std::shared_ptr<const Replay> replay_;
  CUdeviceptr inlineData_ = 0;  // It is 0 if the replay has the data, or there is none.
  PoolBlock inlineBlock_;
  size_t next_ = 0;  // The first command that is not enqueued yet.
  bool hasFaulted_ = false;
  Mailbox gridReport_;
  std::shared_ptr<const ChainedWriteBack> chained_;
  std::optional<Status> writtenBack_;  // An earlier list's write-back has served this one too.

  uint64_t beginTime_ = 0;
  Sighting sighting_;
  Event beforeUpload_;  // It is null unless the list is timed, and has an upload to wait for.
  Event start_;
  const std::shared_ptr<EventMarker> end_ = std::make_shared<EventMarker>();
  std::vector<Event> timestamps_;
};

Result<std::unique_ptr<hal::Submission>> Stream::submit(const hal::CommandList& list,
                                                        std::span<const hal::TimePoint> waits,
                                                        std::span<const hal::TimePoint> signals) {
  INGOT_TRY(checkNotForked());
  const ContextScope scope(*services.context);
  for (const auto& [semaphore, value] : waits) {
    const auto marker = semaphore->markerFor(value, services.device);
    if (!marker) continue;
    CUevent event = static_cast<const EventMarker&>(*marker).event.get();
    INGOT_TRY(check(driver().cuStreamWaitEvent(handle.get(), event, 0), kRunning));
  }
  const auto promise = [&](const std::shared_ptr<const hal::Marker>& end) {
    for (const auto& [semaphore, value] : signals) semaphore->promise(value, services.device, end);
  };

  if (!list.commands.empty()) {
    auto submission = std::make_unique<Submission>(*this, list);
    INGOT_TRY(submission->submit());
    Lock lock(mutex);
    unawaited.push_back(submission.get());
    lock.unlock();
    if (!signals.empty() && submission->takesFollowers()) promise(submission->end());
    return submission;
  }
  if (!signals.empty()) {
    const auto marker = std::make_shared<EventMarker>();
    INGOT_TRY(services.events.take(marker->event));
    INGOT_TRY(record(marker->event));
    promise(marker);
  }
  return std::make_unique<EmptySubmission>();
}

}  // namespace

Result<std::unique_ptr<hal::Stream>> makeStream(Services& services) {
  INGOT_LET(handle, createStream(Priority::Normal, "queue"));
  return std::make_unique<Stream>(services, std::move(handle));
}

}  // namespace ingot::cuda
