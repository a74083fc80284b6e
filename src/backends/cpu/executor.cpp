#include "backends/cpu/executor.hpp"

#include <cstring>

#include "backends/cpu/grid.hpp"
#include "backends/cpu/program.hpp"
#include "support/clock.hpp"
#include "support/math.hpp"

namespace ingot::cpu {
namespace {

constexpr uint64_t kCopyPiece = uint64_t{1} << 20;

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
  const auto* fault = reinterpret_cast<const abi::Fault*>(dispatch.launch.fault);
  return fault != nullptr && *fault != abi::Fault::None;
}

tl::unexpected<Error> describe(const GuardedFault& fault, const std::string& kernel,
                               unsigned timeLimitMs) {
  switch (fault.kind) {
    case GuardedFault::Kind::BadAddress:
      // x86 does not say which address it was, if that is outside the range of all addresses.
      return fail(ErrorKind::BadAddress, "kernel {} accessed {}, which is in no buffer", kernel,
                  fault.address != 0 ? fmt::format("address {:#x}", fault.address)
                                     : "a null or invalid address");
    case GuardedFault::Kind::StackOverflow:
      return fail(ErrorKind::StackOverflow, "kernel {} exhausted its thread's stack", kernel);
    case GuardedFault::Kind::TimeLimit:
      return fail(ErrorKind::Timeout, "kernel {} was stopped after {} ms (INGOT_CPU_TIME_LIMIT_MS)",
                  kernel, timeLimitMs);
    case GuardedFault::Kind::BadInstruction:
    case GuardedFault::Kind::Abandoned: break;
  }
  return fail(ErrorKind::Device, "kernel {} reached code whose behaviour is undefined", kernel);
}

}  // namespace

Executor::Executor(const Options& options)
    : isReference_(options.architecture == abi::Architecture::HostReference),
      timeLimitMs_(options.timeLimitMs),
      threads_(options.threads),
      workers_(std::make_unique<Workers>(threads_)) {}

Result<hal::Timing> Executor::execute(const hal::CommandList& list) {
  // Generating code first keeps it out of the measured time, and fails before anything has run.
  for (const hal::Command& command : list.commands) {
    const auto* dispatch = std::get_if<hal::Dispatch>(&command);
    if (dispatch == nullptr) continue;
    for (const GroupBox& box : splitIntoBoxes(dispatch->launch.grid)) {
      INGOT_TRY(codeFor(*dispatch, box));
    }
  }
  HostBlock inlineData;
  if (!list.inlineData.empty()) {
    INGOT_LET(padded, HostBlock::allocate(list.inlineData.size() + abi::kBufferPadding));
    std::memcpy(padded.data(), list.inlineData.data(), list.inlineData.size());
    inlineData = std::move(padded);
  }

  claimFaultSignals();

  // Each command ends before the next starts, so a Barrier has nothing to do.
  hal::Timing timing{.timestamps = std::vector<uint64_t>(list.timestampCount)};
  timing.execution.start = hostNanoseconds();
  bool hasStopped = false;
  for (const hal::Command& command : list.commands) {
    if (const auto* timestamp = std::get_if<hal::Timestamp>(&command)) {
      timing.timestamps[timestamp->index] = hostNanoseconds();
      continue;
    }
    if (hasStopped) continue;
    const std::scoped_lock lock(workers_->mutex);
    if (const auto* dispatch = std::get_if<hal::Dispatch>(&command)) {
      INGOT_TRY(run(*dispatch, inlineData.data()));
      hasStopped = hasRecordedFault(*dispatch);
    } else if (const auto* copy = std::get_if<hal::Copy>(&command)) {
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
  timing.execution.end = hostNanoseconds();
  return timing;
}

Result<const Code*> Executor::codeFor(const hal::Dispatch& dispatch, const GroupBox& box) const {
  return static_cast<Program*>(dispatch.program)
      ->codeFor(isReference_ ? abi::Variant{} : variantFor(dispatch.launch.grid, box));
}

Status Executor::reserveScratch(uint64_t bytes) {
  for (Workspace& workspace : workers_->workspaces) {
    // Twice the limit, so that a kernel which overruns its threadgroup memory a little is harmless.
    INGOT_TRY(reserve(workspace.groupMemory, uint64_t{2} * abi::kMaxGroupMemory));
    INGOT_TRY(reserve(workspace.scratch, bytes));
  }
  return {};
}

Status Executor::run(const hal::Dispatch& dispatch, const std::byte* inlineData) {
  const std::string& kernel = static_cast<Program*>(dispatch.program)->name();
  const abi::Launch launch = dispatch.resolved(reinterpret_cast<uint64_t>(inlineData));
  std::optional<uint64_t> deadline;
  if (timeLimitMs_ != 0) deadline = hostNanoseconds() + timeLimitMs_ * uint64_t{1'000'000};

  for (const GroupBox& box : splitIntoBoxes(launch.grid)) {
    INGOT_LET(code, codeFor(dispatch, box));
    const uint64_t bytes = isReference_
                               ? fibreStackBytes(code->scratchBytes) * abi::volume(box.groupSize)
                               : code->scratchBytes;
    if (const Status reserved = reserveScratch(bytes); !reserved) {
      return fail(ErrorKind::StackOverflow, "the local variables of kernel {} are too large: {}",
                  kernel, reserved.error().message);
    }
    if (const auto fault = runBox(launch, box, *code, deadline))
      return describe(*fault, kernel, timeLimitMs_);
  }
  return {};
}

std::optional<GuardedFault> Executor::runBox(const abi::Launch& launch, const GroupBox& box,
                                             const Code& code, std::optional<uint64_t> deadline) {
  void* entry = code.linked->entry();
  std::atomic<bool> hasFaulted = false;
  std::optional<GuardedFault> first;
  const auto work = [&](unsigned worker, uint64_t begin, uint64_t end) {
    if (hasFaulted.load(std::memory_order_relaxed)) return;
    Workspace& workspace = workers_->workspaces[worker];
    std::byte* groupMemory = afterMargin(workspace.groupMemory);
    std::byte* scratch = afterMargin(workspace.scratch);
    if (isReference_) workspace.fibres.reserve(abi::volume(box.groupSize));
    const auto runGroups = [&](const abi::GroupRun& groups) {
      if (isReference_) {
        workspace.fibres.run(
            {reinterpret_cast<abi::ThreadEntry>(entry), &launch, &groups, groupMemory}, scratch,
            fibreStackBytes(code.scratchBytes));
      } else {
        reinterpret_cast<abi::RunEntry>(entry)(&launch, &groups, groupMemory, scratch);
      }
    };
    const auto runAll = [&] { box.forEachRun(begin, end, std::cref(runGroups)); };
    const auto fault = runGuarded(std::cref(runAll), {deadline});
    if (fault && !hasFaulted.exchange(true)) first = fault;
  };
  workers_->pool.run(abi::volume(box.groups), std::cref(work));
  return first;
}

void Executor::forEachPiece(uint64_t size, const std::function<void(uint64_t, uint64_t)>& work) {
  workers_->pool.run(
      divideRoundingUp(size, kCopyPiece), [&](unsigned, uint64_t begin, uint64_t end) {
        work(begin * kCopyPiece, std::min(end * kCopyPiece, size) - begin * kCopyPiece);
      });
}

}  // namespace ingot::cpu
