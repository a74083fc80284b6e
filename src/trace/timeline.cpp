#include "trace/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "trace/perfetto/schema.hpp"

namespace ingot::trace {
namespace {

// Times are converted from other clocks, with an error that must not reorder a track.
uint64_t advance(Timeline::Stack& stack, uint64_t time) {
  return stack.lastTime = std::max(stack.lastTime, time);
}

uint64_t flowOf(int32_t process, uint64_t flow) {
  return flow != 0 ? flow ^ static_cast<uint64_t>(process) << 40 : 0;
}

std::string_view categoryOf(Work work) {
  switch (work) {
    case Work::Kernel: return perfetto::kKernelCategory;
    case Work::Transfer: return perfetto::kTransferCategory;
    default: return "command buffer";
  }
}

std::string_view categoryOf(ResourceType type) {
  switch (type) {
    case ResourceType::Pointer: return "pointer";
    case ResourceType::Handle: return "handle";
    case ResourceType::PosixThread: return "POSIX thread";
    case ResourceType::CuDevice:
    case ResourceType::CudaDevice: return "CUDA device";
    case ResourceType::CuContext: return "CUDA context";
    case ResourceType::CuStream:
    case ResourceType::CudaStream: return "CUDA stream";
    case ResourceType::CuEvent:
    case ResourceType::CudaEvent: return "CUDA event";
    default: return "resource";
  }
}

}  // namespace

Timeline::Domain Timeline::domainNamed(std::string_view name) {
  const size_t index = std::ranges::find(domains_, name, &DomainState::name) - domains_.begin();
  if (index == domains_.size()) domains_.push_back({std::string(name)});
  return static_cast<Domain>(index);
}

Timeline::Thread Timeline::openThread(const ThreadInfo& info) {
  Process& process = processes_[info.process];
  if (process.track == 0 || process.name != info.processName) {
    if (process.track == 0) process.track = ++lastTrack_;
    process.name = info.processName;
    writer_.describeProcess(process.track, info.process, process.name);
  }
  const ThreadTrack& thread = trackOf(info.process, info.thread);
  if (!thread.isNamed)
    writer_.describeThread(thread.track, info.process, info.thread, info.threadName);
  return {info.process, thread.track};
}

Timeline::ThreadTrack& Timeline::trackOf(int32_t process, int32_t thread) {
  ThreadTrack& known = processes_[process].threads[thread];
  if (known.track == 0) known.track = ++lastTrack_;
  return known;
}

void Timeline::add(Thread& thread, Domain domain, uint64_t time, const Event& event) {
  static constexpr Extras kNone;
  const Extras& extras = event.extras != nullptr ? *event.extras : kNone;
  switch (event.kind) {
    case EventKind::Push:
      begin(stackOf(thread, domain), time, sliceOf(thread, domain, event));
      break;
    case EventKind::Pop:
      if (!end(stackOf(thread, domain), time, event.text)) ++strayEnds_;
      break;
    case EventKind::Mark: {
      Stack& stack = stackOf(thread, domain);
      writer_.instant(stack.track, advance(stack, time), sliceOf(thread, domain, event));
      break;
    }
    case EventKind::Start:
      startRange(thread, domain, time, {event.kind, event.text, &extras});
      break;
    case EventKind::End:
      endRange(processes_[thread.process], time, {event.kind, event.text, &extras});
      break;
    case EventKind::NameThread: {
      const auto id = static_cast<int32_t>(extras.id);
      ThreadTrack& named = trackOf(thread.process, id);
      named.isNamed = true;
      writer_.describeThread(named.track, thread.process, id, event.text);
      break;
    }
    case EventKind::NameCategory:
      domains_[static_cast<size_t>(domain)].categories[extras.category] = event.text;
      break;
    case EventKind::NameResource:
      nameResource(processes_[thread.process], time, {event.kind, event.text, &extras});
      break;
    case EventKind::Sample:
      addSample(processes_[thread.process], domain, time, {event.kind, event.text, &extras});
      break;
    default: addToQueue(thread, {event.kind, event.text, &extras});
  }
}

Timeline::Stack& Timeline::stackOf(Thread& thread, Domain domain) {
  const auto index = static_cast<size_t>(domain);
  if (index >= thread.stacks.size()) thread.stacks.resize(index + 1);
  Stack& stack = thread.stacks[index];
  if (stack.track == 0) {
    stack.track = index == 0 ? thread.track : ++lastTrack_;
    if (index != 0)
      writer_.describeTrack(stack.track, thread.track, domains_[index].name,
                            perfetto::kDomainTrack);
  }
  return stack;
}

Slice Timeline::sliceOf(const Thread& thread, Domain domain, const Event& event) {
  Slice slice{.text = event.text, .extras = event.extras};
  if (event.extras == nullptr) return slice;
  slice.flowOut = flowOf(thread.process, event.extras->flow);
  const auto& categories = domains_[static_cast<size_t>(domain)].categories;
  if (const auto named = categories.find(event.extras->category); named != categories.end())
    slice.category = named->second;
  return slice;
}

void Timeline::begin(Stack& stack, uint64_t time, const Slice& slice) {
  ++stack.depth;
  writer_.begin(stack.track, advance(stack, time), slice);
}

bool Timeline::end(Stack& stack, uint64_t time, std::string_view text) {
  if (stack.depth == 0) return false;
  --stack.depth;
  writer_.end(stack.track, advance(stack, time), text);
  return true;
}

void Timeline::close(Stack& stack, uint64_t time) {
  for (; stack.depth > 0; --stack.depth, ++unfinished_)
    writer_.endUnfinished(stack.track, advance(stack, time));
}

void Timeline::startRange(Thread& thread, Domain domain, uint64_t time, const Event& event) {
  if (openRanges_ == kMaxOpenRanges) {
    ++droppedRanges_;
    return;
  }
  Process& process = processes_[thread.process];
  Lanes& lanes = process.lanes[domain];
  if (lanes.free.empty()) {
    lanes.free.insert(lanes.all.size());
    lanes.all.push_back({.track = ++lastTrack_});
    const std::string& name = domains_[static_cast<size_t>(domain)].name;
    writer_.describeTrack(lastTrack_, process.track, name.empty() ? "ranges" : name,
                          name.empty() ? perfetto::kGlobalTrack : perfetto::kDomainTrack);
  }
  const size_t lane = *lanes.free.begin();
  if (!process.openRanges.try_emplace(event.extras->id, &lanes, lane).second) return;
  lanes.free.erase(lane);
  ++openRanges_;
  begin(lanes.all[lane], time, sliceOf(thread, domain, event));
}

void Timeline::endRange(Process& process, uint64_t time, const Event& event) {
  const auto range = process.openRanges.extract(event.extras->id);
  if (!range) {
    ++strayEnds_;
    return;
  }
  const auto [lanes, lane] = range.mapped();
  end(lanes->all[lane], time, event.text);
  lanes->free.insert(lane);
  --openRanges_;
}

void Timeline::addToQueue(const Thread& thread, const Event& event) {
  const Extras& extras = *event.extras;
  Process& process = processes_[thread.process];
  Queue& queue = process.queues[extras.id];
  if (event.kind == EventKind::NameQueue && (queue.stack.track == 0 || queue.name != event.text)) {
    queue = {{.track = ++lastTrack_}, std::string(event.text)};
    writer_.describeTrack(lastTrack_, process.track, queue.name, perfetto::kQueueTrack);
  }
  if (queue.stack.track == 0) return;
  if (event.kind == EventKind::QueueBegin) {
    begin(queue.stack, extras.time,
          {.text = event.text,
           .category = categoryOf(static_cast<Work>(extras.category)),
           .flowIn = flowOf(thread.process, extras.flow)});
  } else if (event.kind == EventKind::QueueEnd) {
    end(queue.stack, extras.time);
  }
}

void Timeline::addSample(Process& process, Domain domain, uint64_t time, const Event& event) {
  std::string_view text = event.text;
  const std::string_view name = takePart(text);
  while (!text.empty()) {
    const Field field = takeField(text);
    if (std::holds_alternative<std::string_view>(field.value)) continue;
    uint64_t& track = process.counters[{event.extras->id, std::string(field.key)}];
    if (track == 0) {
      std::vector<std::string_view> parts{domains_[static_cast<size_t>(domain)].name, name,
                                          field.key};
      std::erase(parts, "");
      track = ++lastTrack_;
      writer_.describeCounter(track, process.track, fmt::to_string(fmt::join(parts, ": ")));
    }
    writer_.sample(track, event.extras->time != 0 ? event.extras->time : time, field);
  }
}

void Timeline::nameResource(Process& process, uint64_t time, const Event& event) {
  Stack& stack = process.resources;
  if (stack.track == 0) {
    stack.track = ++lastTrack_;
    writer_.describeTrack(stack.track, process.track, "resources", perfetto::kResourceTrack);
  }
  const std::string text = fmt::format("{1}{0}id{0}{2:#x}", '\0', event.text, event.extras->id);
  writer_.instant(stack.track, advance(stack, time),
                  {text, categoryOf(static_cast<ResourceType>(event.extras->category))});
}

void Timeline::closeThread(Thread& thread, uint64_t time) {
  for (Stack& stack : thread.stacks) close(stack, time);
}

void Timeline::finish(uint64_t time) {
  for (auto& [id, process] : processes_) {
    for (auto& [domain, lanes] : process.lanes) {
      for (Stack& lane : lanes.all) close(lane, time);
    }
    for (auto& [number, queue] : process.queues) close(queue.stack, queue.stack.lastTime);
  }
}

std::vector<std::string> Timeline::problems() const {
  std::vector<std::string> problems;
  if (droppedRanges_ != 0) {
    problems.push_back(fmt::format("{} ranges were dropped: over {} were open at once",
                                   droppedRanges_, kMaxOpenRanges));
  }
  if (strayEnds_ != 0)
    problems.push_back(fmt::format("{} pops or ends matched no open range", strayEnds_));
  if (unfinished_ != 0) {
    problems.push_back(
        fmt::format("{} ranges were never ended, and are marked as unfinished", unfinished_));
  }
  return problems;
}

}  // namespace ingot::trace
