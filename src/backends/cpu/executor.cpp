#include "backends/cpu/executor.hpp"

#include <csignal>
#include <cstring>

#include "backends/cpu/grid.hpp"
#include "backends/cpu/program.hpp"
#include "backends/cpu/sampler.hpp"
#include "hal/observer.hpp"
#include "support/clock.hpp"
#include "support/math.hpp"

namespace ingot::cpu {
namespace {

constexpr uint64_t kCopyPiece = uint64_t{1} << 20;
// An observed dispatch of this many threads runs on one, so that its findings always read the same.
constexpr uint64_t kSmallDispatch = 1024;

Status reserve(HostBlock& block, uint64_t bytes) {
  const uint64_t withMargins = bytes + 2 * abi::kScratchMargin;
  if (block.size() >= withMargins) return {};
  INGOT_LET(larger, HostBlock::allocate(withMargins));
  block = std::move(larger);
  return {};
}

std::byte* afterMargin(const HostBlock& block) { return block.data() + abi::kScratchMargin; }

std::byte* pointerTo(uint64_t address) { return reinterpret_cast<std::byte*>(address); }

bool hasRecordedFault(const hal::Dispatch& dispatch) {
  const auto* fault = reinterpret_cast<const abi::Fault*>(dispatch.extras->fault);
  return fault != nullptr && *fault != abi::Fault::None;
}

bool mayOverlap(const hal::Command& command) {
  const auto* dispatch = std::get_if<hal::Dispatch>(&command);
  return dispatch != nullptr && dispatch->mayOverlap;
}

tl::unexpected<Error> describe(const GuardedFault& fault, const std::string& kernel,
                               const abi::SourceLine* place, unsigned timeLimitMs) {
  const std::string where =
      place != nullptr ? fmt::format(", at {}:{}", place->file, place->line) : "";
  switch (fault.kind) {
    case GuardedFault::Kind::BadAddress:
      // x86 does not say which address it was, if that is outside the range of all addresses.
      return fail(ErrorKind::BadAddress, "kernel {} accessed {}, which is in no buffer{}", kernel,
                  fault.address != 0 ? fmt::format("address {:#x}", fault.address)
                                     : "a null or invalid address",
                  where);
    case GuardedFault::Kind::StackOverflow:
      return fail(ErrorKind::StackOverflow, "kernel {} exhausted its thread's stack", kernel);
    case GuardedFault::Kind::TimeLimit:
      return fail(ErrorKind::Timeout,
                  "kernel {} was stopped after {} ms (INGOT_CPU_TIME_LIMIT_MS){}", kernel,
                  timeLimitMs, where);
    case GuardedFault::Kind::Interrupted:
      return fail(ErrorKind::Timeout, "kernel {} was interrupted{}", kernel, where);
    case GuardedFault::Kind::BadInstruction:
    case GuardedFault::Kind::Abandoned: break;
  }
  return fail(ErrorKind::Device, "kernel {} reached code whose behaviour is undefined{}", kernel,
              where);
}

struct Waiter {
  ThreadPool::Job& job;
  hal::Observer* observer;

  // The time limit's signal must not abandon a kernel while the pool is starting a thread for it.
  static void wait(void* self) {
    const auto& [job, observer] = *static_cast<Waiter*>(self);
    if (observer != nullptr) observer->noteWaiting();
    sigset_t limit;
    sigset_t before;
    sigemptyset(&limit);
    sigaddset(&limit, kTimeLimitSignal);
    pthread_sigmask(SIG_BLOCK, &limit, &before);
    const bool goesOn = job.noteWaiting();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (!goesOn) abandonGuarded();
  }
};

bool polls(const hal::Command& command) {
  const auto* dispatch = std::get_if<hal::Dispatch>(&command);
  return dispatch != nullptr && std::ranges::any_of(dispatch->programs, [](const auto* program) {
           return program != nullptr && static_cast<const Program*>(program)->polls();
         });
}

// A grid's boxes, with their groups numbered from the first box's to the last one's.
struct Part {
  GroupBox box;
  const Program* code;
  uint64_t begin, end;
};

}  // namespace

// A dispatch, as the threads that share it see it.
struct Executor::Work {
  abi::Launch launch;
  hal::Observer* observer;
  GuardOptions guard;
  std::span<const Part> parts;
  uint64_t scratchBytes = 0;
  uint64_t groupsPerItem = 1;
};

Executor::Executor(const Options& options)
    : isReference_(options.architecture == abi::Architecture::HostReference),
      timeLimitMs_(options.timeLimitMs),
      threads_(options.threads),
      workers_(std::make_unique<Workers>(threads_)) {}

Result<hal::Timing> Executor::execute(const hal::CommandList& list) {
  HostBlock inlineData;
  if (!list.inlineData.empty()) {
    INGOT_LET(padded, HostBlock::allocate(list.inlineData.size() + abi::kBufferPadding));
    std::memcpy(padded.data(), list.inlineData.data(), list.inlineData.size());
    inlineData = std::move(padded);
  }

  // Only dispatches that say so overlap, so a Barrier has nothing to do.
  hal::Timing timing{.timestamps = std::vector<uint64_t>(list.timestampCount)};
  timing.execution.start = hostNanoseconds();
  claimFaultSignals(timing.execution.start);
  bool hasStopped = false;
  for (size_t next = 0; next < list.commands.size();) {
    const hal::Command& command = list.commands[next++];
    if (const auto* timestamp = std::get_if<hal::Timestamp>(&command)) {
      timing.timestamps[timestamp->index] = hostNanoseconds();
      continue;
    }
    if (hasStopped) continue;
    hal::Observer* observer = list.observer;
    if (observer != nullptr) observer->beginCommand(next - 1, polls(command));
    if (const auto* dispatch = std::get_if<hal::Dispatch>(&command)) {
      const size_t first = next - 1;
      while (observer == nullptr && next < list.commands.size() && mayOverlap(list.commands[next]))
        ++next;
      INGOT_TRY(next == first + 1
                    ? run(*dispatch, inlineData.data(), list)
                    : runTogether(std::span(list.commands).subspan(first, next - first),
                                  inlineData.data(), list));
      hasStopped = hasRecordedFault(*dispatch);
    } else {
      transfer(command);
    }
    if (observer != nullptr) observer->endCommand();
  }
  timing.execution.end = hostNanoseconds();
  return timing;
}

void Executor::transfer(const hal::Command& command) {
  if (const auto* copy = std::get_if<hal::Copy>(&command)) {
    for (uint64_t row = 0; row < copy->rows; ++row) {
      const uint64_t from = copy->source + row * copy->sourceStride;
      const uint64_t to = copy->destination + row * copy->destinationStride;
      forEachPiece(copy->size, [&](uint64_t offset, uint64_t size) {
        std::memcpy(pointerTo(to + offset), pointerTo(from + offset), size);
      });
    }
  } else if (const auto* fill = std::get_if<hal::Fill>(&command)) {
    forEachPiece(fill->size, [&](uint64_t offset, uint64_t size) {
      std::memset(pointerTo(fill->destination + offset), fill->value, size);
    });
  }
}

Result<std::unique_ptr<Executor::Workspace>> Executor::takeWorkspace(uint64_t scratchBytes) {
  std::unique_ptr<Workspace> workspace;
  if (const std::scoped_lock lock(workers_->mutex); !workers_->spare.empty()) {
    workspace = std::move(workers_->spare.back());
    workers_->spare.pop_back();
  }
  if (!workspace) workspace = std::make_unique<Workspace>();
  // Twice the limit, so that a kernel which overruns its threadgroup memory a little is harmless.
  INGOT_TRY(reserve(workspace->groupMemory, uint64_t{2} * abi::kMaxGroupMemory));
  INGOT_TRY(reserve(workspace->scratch, scratchBytes));
  return workspace;
}

void Executor::giveBack(std::unique_ptr<Workspace> workspace) {
  const std::scoped_lock lock(workers_->mutex);
  if (workers_->spare.size() <= threads_) workers_->spare.push_back(std::move(workspace));
}

void Executor::runGroups(const abi::Launch& launch, const abi::GroupRun& groups,
                         const Program& code, Workspace& workspace) const {
  void* entry = code.entry();
  std::byte* groupMemory = afterMargin(workspace.groupMemory);
  std::byte* scratch = afterMargin(workspace.scratch);
  if (isReference_) {
    workspace.fibres.run({reinterpret_cast<abi::ThreadEntry>(entry), &launch, &groups, groupMemory},
                         scratch, fibreStackBytes(code.scratchBytes()));
  } else {
    reinterpret_cast<abi::RunEntry>(entry)(&launch, &groups, groupMemory, scratch);
  }
}

Status Executor::run(const hal::Dispatch& dispatch, const std::byte* inlineData,
                     const hal::CommandList& list) {
  hal::Observer* observer = list.observer;
  Work work{dispatch.resolved(reinterpret_cast<uint64_t>(inlineData)), observer};
  work.guard.interruption = list.interruption;
  work.guard.callsHost = work.launch.validation != 0;
  if (timeLimitMs_ != 0)
    work.guard.deadline = hostNanoseconds() + timeLimitMs_ * uint64_t{1'000'000};

  std::array<Part, hal::kMaxGridParts> parts;
  uint64_t groups = 0;
  auto items = ThreadPool::Items::Independent;
  for (const GroupBox& box : GroupBoxes(work.launch.grid)) {
    const size_t index = work.parts.size();
    const Program& code = Program::of(dispatch, index);
    parts[index] = {box, &code, groups, groups + abi::volume(box.groups)};
    work.parts = std::span(parts).first(index + 1);
    groups = parts[index].end;
    work.scratchBytes =
        std::max(work.scratchBytes,
                 isReference_ ? fibreStackBytes(code.scratchBytes()) * abi::volume(box.groupSize)
                              : code.scratchBytes());
    if (code.polls()) items = ThreadPool::Items::MayWait;
  }
  if (observer != nullptr && items == ThreadPool::Items::Independent &&
      abi::volume(work.launch.grid.threads) <= kSmallDispatch)
    work.groupsPerItem = groups;

  std::atomic<bool> hasFailed = false;
  Status outcome;
  const auto share = [&](ThreadPool::Job& job) {
    Status status = runShare(work, job);
    if (status) return;
    if (!hasFailed.exchange(true)) outcome = std::move(status);
    job.cancel();
  };
  const Watchdog::Watch watch(watchdog_, Program::of(dispatch).name());
  workers_->pool.run(groups / work.groupsPerItem, items, std::cref(share));
  return outcome;
}

Status Executor::runShare(const Work& work, ThreadPool::Job& job) {
  // Every variant of a kernel has the same name and sums.
  const Program& kernel = *work.parts.front().code;
  const abi::Launch& launch = work.launch;
  auto workspace = takeWorkspace(work.scratchBytes);
  if (!workspace) {
    return fail(ErrorKind::StackOverflow, "the local variables of kernel {} are too large: {}",
                kernel.name(), workspace.error().message);
  }
  if (isReference_) (*workspace)->fibres.reserve(abi::volume(launch.grid.groupSize));
  DeferredSums& sums = (*workspace)->sums;
  INGOT_TRY(sums.prepare(kernel.summedBuffers(), abi::volume(launch.grid.threads) / threads_));

  Waiter waiter{job, work.observer};
  abi::Observer* observer = work.observer != nullptr ? work.observer->join() : nullptr;
  const Program* running = &kernel;
  Sampler sampler(running);
  const auto runClaims = [&] {
    while (const auto range = job.claim()) {
      for (const Part& part : work.parts) {
        const auto visit = [&](abi::GroupRun run) {
          run.wait = Waiter::wait;
          run.waitContext = &waiter;
          run.observer = observer;
          sums.lendTo(run);
          running = part.code;
          runGroups(launch, run, *part.code, **workspace);
        };
        const auto within = [&](uint64_t item) {
          return std::clamp(item * work.groupsPerItem, part.begin, part.end) - part.begin;
        };
        part.box.forEachRun(within(range->begin), within(range->end), std::cref(visit));
      }
    }
    sums.addTo(launch);
  };
  const auto fault = runGuarded(std::cref(runClaims), work.guard);
  if (observer != nullptr) work.observer->leave(observer);
  if (!fault) {
    giveBack(std::move(*workspace));
    return {};
  }
  // A fault may leave sums in the workspace, which is then not used again.
  const abi::SourceLine* place = running->lineAt(fault->instruction);
  if (work.observer != nullptr) work.observer->noteFault(place);
  return describe(*fault, kernel.name(), place, timeLimitMs_);
}

// Each is an item of one job, and shares its own threadgroups with the threads that find no item.
Status Executor::runTogether(std::span<const hal::Command> dispatches, const std::byte* inlineData,
                             const hal::CommandList& list) {
  std::vector<Status> outcomes(dispatches.size());
  workers_->pool.run(dispatches.size(), ThreadPool::Items::Independent, [&](ThreadPool::Job& job) {
    while (const auto range = job.claim()) {
      for (uint64_t i = range->begin; i < range->end; ++i) {
        outcomes[i] = run(std::get<hal::Dispatch>(dispatches[i]), inlineData, list);
        if (!outcomes[i]) return job.cancel();
      }
    }
  });
  for (const Status& outcome : outcomes) INGOT_TRY(outcome);
  return {};
}

void Executor::forEachPiece(uint64_t size, const std::function<void(uint64_t, uint64_t)>& work) {
  workers_->pool.run(divideRoundingUp(size, kCopyPiece), ThreadPool::Items::Independent,
                     [&](ThreadPool::Job& job) {
                       while (const auto range = job.claim()) {
                         const uint64_t offset = range->begin * kCopyPiece;
                         work(offset, std::min(range->end * kCopyPiece, size) - offset);
                       }
                     });
}

}  // namespace ingot::cpu
