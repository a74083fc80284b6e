#include "backends/cuda/stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <tuple>
#include <vector>

#include "backends/cuda/encoder.hpp"
#include "backends/cuda/launches.hpp"
#include "backends/cuda/program.hpp"
#include "backends/cuda/replay_cache.hpp"
#include "backends/cuda/slabs.hpp"
#include "support/clock.hpp"

namespace ingot::cuda {

namespace {

constexpr std::string_view kRunning = "run a command buffer";

constexpr Pool::Options kInlinePoolOptions{
    .alignment = abi::kBufferAlignment, .slabBytes = 2 << 20, .idleBytes = 16 << 20};

// The driver does not say which kernel faulted.
std::string describeRunning(const hal::CommandList& list) {
  std::set<std::string_view> kernels;
  for (const hal::Command& command : list.commands) {
    if (const auto* dispatch = std::get_if<hal::Dispatch>(&command))
      kernels.insert(static_cast<Program*>(dispatch->program)->kernel().name());
  }
  if (kernels.empty()) return std::string(kRunning);
  return fmt::format("run {} {}", kernels.size() == 1 ? "kernel" : "one of the kernels",
                     fmt::join(kernels, ", "));
}

// A list that the device has been given.
struct InFlight {
  const hal::CommandList& list;
  uint32_t granule;
  std::shared_ptr<const Replay> replay;
  Block inlineData;  // Unless the replay has it, or there is none.
  uint64_t submitTime = 0;
  EventHandle start;
  EventHandle end;
  EventHandle beforeUpload;  // Null unless the list asks, and has anything to wait for.
  std::vector<EventHandle> timestamps;
};

class Stream final : public hal::Stream {
 public:
  Stream(const Context& context, Coherence& coherence, Clock& clock, StreamHandle handle)
      : context_(context),
        coherence_(coherence),
        clock_(clock),
        handle_(std::move(handle)),
        inlinePool_(deviceSlabs(context), kInlinePoolOptions),
        replays_(context, inlinePool_) {}

  Result<std::unique_ptr<hal::Submission>> submit(const hal::CommandList& list) override;
  void setName(const std::string& name) override { nameStream(handle_.get(), name); }

  Result<hal::Timing> finish(InFlight& work) {
    const ContextScope scope(context_);
    if (const CUresult result = driver().cuEventSynchronize(work.end.get());
        result != CUresult::Success)
      INGOT_TRY(check(result, describeRunning(work.list)));
    INGOT_LET(timing, timingOf(work));
    const uint64_t before = hostNanoseconds();
    INGOT_LET(wroteBack, coherence_.writeBack(work.list, work.granule, work.end.get()));
    if (wroteBack && work.list.isTimed) timing.writeBack = {before, hostNanoseconds()};

    for (EventHandle* event : {&work.start, &work.end, &work.beforeUpload}) recycle(*event);
    for (EventHandle& event : work.timestamps) recycle(event);
    return std::move(timing);
  }

 private:
  Result<hal::Timing> timingOf(const InFlight& work) {
    CUevent first = work.beforeUpload ? work.beforeUpload.get() : work.start.get();
    INGOT_LET(whole, clock_.between(first, work.end.get()));
    // The clock's own error must not make a list seem to overlap the last, or precede its commit.
    const uint64_t origin = std::max({whole.start, lastEnd_, work.submitTime});
    lastEnd_ = origin + (whole.end - whole.start);

    hal::Timing timing{.execution = {origin, lastEnd_}};
    if (work.beforeUpload) {
      INGOT_LET(wait, nanosecondsBetween(first, work.start.get()));
      timing.execution.start += wait;
      timing.upload = {origin, timing.execution.start};
    }
    for (const EventHandle& event : work.timestamps) {
      INGOT_LET(elapsed, nanosecondsBetween(first, event.get()));
      timing.timestamps.push_back(origin + elapsed);
    }
    return timing;
  }

  Status takeEvent(EventHandle& event) {
    if (const std::scoped_lock lock(mutex_); !spareEvents_.empty()) {
      event = std::move(spareEvents_.back());
      spareEvents_.pop_back();
      return {};
    }
    INGOT_LET(created, createEvent(EventUse::Timing, "timestamp"));
    event = std::move(created);
    return {};
  }

  void recycle(EventHandle& event) {
    if (!event) return;
    const std::scoped_lock lock(mutex_);
    spareEvents_.push_back(std::move(event));
  }

  Status uploadInlineData(InFlight& work) {
    const std::vector<std::byte>& data = work.list.inlineData;
    if (data.empty()) return {};
    if (!work.replay) {
      INGOT_LET(block, inlinePool_.allocate(data.size() + abi::kBufferPadding));
      work.inlineData = std::move(block);
    }
    const Block& block = work.replay ? work.replay->inlineData : work.inlineData;
    return check(
        driver().cuMemcpyHtoDAsync(block.address(), data.data(), data.size(), handle_.get()),
        "read a command buffer's bytes");
  }

  Status upload(InFlight& work) {
    if (work.list.isTimed) {
      INGOT_TRY(takeEvent(work.beforeUpload));
      INGOT_TRY(check(driver().cuEventRecord(work.beforeUpload.get(), handle_.get()), kRunning));
    }
    INGOT_LET(waits, coherence_.upload(work.list, work.granule, handle_.get(), seenVersion_));
    if (!waits) recycle(work.beforeUpload);
    return {};
  }

  Status enqueue(const InFlight& work) {
    INGOT_TRY(check(driver().cuEventRecord(work.start.get(), handle_.get()), kRunning));
    if (work.replay) {
      INGOT_TRY(check(driver().cuGraphLaunch(work.replay->graph.get(), handle_.get()), kRunning));
    } else {
      const Encoder encoder(context_, handle_.get(), work.inlineData.address(), work.timestamps);
      for (const hal::Command& command : work.list.commands)
        INGOT_TRY(std::visit(encoder, command));
    }
    const CUresult result = driver().cuEventRecord(work.end.get(), handle_.get());
    return result == CUresult::Success ? Status() : check(result, describeRunning(work.list));
  }

  const Context& context_;
  Coherence& coherence_;
  Clock& clock_;
  StreamHandle handle_;
  Pool inlinePool_;
  ReplayCache replays_;
  uint64_t seenVersion_ = 0;  // For submit.
  uint64_t lastEnd_ = 0;      // For finish.

  std::mutex mutex_;
  std::vector<EventHandle> spareEvents_;
};

class Submission final : public hal::Submission {
 public:
  Submission(Stream& stream, InFlight work) : stream_(stream), work_(std::move(work)) {}
  Result<hal::Timing> wait() override { return stream_.finish(work_); }

 private:
  Stream& stream_;
  InFlight work_;
};

Result<std::unique_ptr<hal::Submission>> Stream::submit(const hal::CommandList& list) {
  const ContextScope scope(context_);
  std::shared_ptr<const Replay> replay = replays_.find(list);
  // This compiles the kernels, which takes long and so must come before the list's time starts.
  INGOT_LET(granule, replay ? replay->storeGranule : storeGranuleOf(list));
  InFlight work{list, granule, std::move(replay)};
  INGOT_TRY(uploadInlineData(work));
  work.timestamps.resize(list.timestampCount);
  for (EventHandle* event : {&work.start, &work.end}) INGOT_TRY(takeEvent(*event));
  for (EventHandle& event : work.timestamps) INGOT_TRY(takeEvent(event));

  work.submitTime = hostNanoseconds();
  INGOT_TRY(upload(work));
  if (const Status enqueued = enqueue(work); !enqueued) {
    // Some commands may be running. They must end before their memory goes, and what they wrote
    // must not surface later, over newer writes by the host.
    driver().cuStreamSynchronize(handle_.get());
    std::ignore = coherence_.writeBack(list, granule, work.end.get());
    return tl::unexpected(enqueued.error());
  }
  return std::make_unique<Submission>(*this, std::move(work));
}

}  // namespace

Result<std::unique_ptr<hal::Stream>> makeStream(const Context& context, Coherence& coherence,
                                                Clock& clock) {
  INGOT_LET(handle, createStream(Priority::Normal, "queue"));
  return std::make_unique<Stream>(context, coherence, clock, std::move(handle));
}

}  // namespace ingot::cuda
