#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>

#include "hal/commands.hpp"
#include "runtime/checks/list_observer.hpp"
#include "runtime/commands/counters.hpp"
#include "runtime/commands/log.hpp"
#include "runtime/commands/overlaps.hpp"
#include "runtime/commands/spare_commands.hpp"
#include "runtime/commands/work_trace.hpp"
#include "runtime/grid.hpp"
#include "runtime/memory/strided_bytes.hpp"
#include "runtime/programs/binding_table.hpp"
#include "runtime/programs/pipeline.hpp"
#include "support/recycled_arena.hpp"

namespace ingot::runtime {

// Validated commands that any list of the device may take. It keeps no resource alive.
struct ReusableCommands {
  struct Use {
    std::weak_ptr<Buffer> buffer;
    bool written;
    hal::ByteRange range;
  };

  hal::Commands commands;
  std::shared_ptr<const RecycledArena> arena;  // It holds what the dispatches point to.
  std::vector<Use> buffers;
  std::vector<std::weak_ptr<const Pipeline>> pipelines;
  std::set<CompileJob*> unfinishedJobs;  // They belong to those pipelines.
  bool reachesAnyMemory = false;
  bool writesAnyMemory = false;
};

// A call that can fail long after it was encoded. The error's message starts with its name, and
// ends with its trail of labels and debug groups.
struct EncodedCall {
  const char* name = "";
  std::string trail;

  Error explain(const Error& cause) const {
    return {cause.kind, fmt::format("{}: {}{}", name, cause.message, trail)};
  }
};

// Validates commands and builds one list that a back end runs, keeping alive all that it names.
// One thread at a time may use it.
class ListBuilder {
 public:
  using Build = std::function<Status(ListBuilder&)>;

  // If `isTimed`, each dispatch and transfer is put between timestamps, for a trace. The log may be
  // null, and so is the pass unless it is under `ingot check`.
  ListBuilder(Device& device, bool isTimed, std::shared_ptr<const Log> log,
              std::shared_ptr<PassPlan> pass)
      : device_(&device), log_(std::move(log)) {
    list_.isTimed = isTimed;
    beginPass(std::move(pass));
  }

  ListBuilder(ListBuilder&&) = default;
  ~ListBuilder() { offerSpareStorage(std::move(list_.commands)); }

  Device& device() const { return *device_; }
  const hal::CommandList& list() const { return list_; }

  // Copies the bytes into the list, and returns their position for BindingTable::setInline.
  Result<uint64_t> addInline(const void* bytes, uint64_t size);

  // Declares memory that kernels reach through pointers.
  Status use(const std::shared_ptr<Buffer>& buffer, bool written) {
    return use(buffer, written, buffer->rangeInMemory());
  }

  Status checkPipeline(const Pipeline* pipeline) const;

  // The table's stage-in region is not an indirect one.
  Status dispatch(const std::shared_ptr<const Pipeline>& pipeline, const BindingTable& table,
                  const GridRequest& request);
  // Has the device read the numbers of groups, if canDispatchIndirectly.
  Status dispatch(const std::shared_ptr<const Pipeline>& pipeline, const BindingTable& table,
                  const BufferOffset& groups, const Extent& groupSize);
  bool canDispatchIndirectly(const Pipeline& pipeline) const;
  EncodedCall& lastIndirectCall() { return indirectCalls_.back().first; }
  Error explain(const hal::RefusedDispatch& refused) const;

  Status copy(const std::shared_ptr<Buffer>& source, uint64_t sourceOffset,
              const std::shared_ptr<Buffer>& destination, uint64_t destinationOffset,
              uint64_t size);
  // `bytes` is a row's length, and the numbers of rows and images. The two do not overlap.
  Status copy(const StridedBytes& source, const StridedBytes& destination, Extent bytes);
  Status fill(const std::shared_ptr<Buffer>& buffer, uint64_t offset, uint64_t size, uint8_t value);

  // Has the entry set to the time at which the commands so far have ended.
  Status sample(std::shared_ptr<Counters> counters, uint64_t index);

  // For the work that is added from now on. They may be null.
  void setLabels(Labels labels);

  void setInterruption(const Interruption* interruption) { list_.interruption = interruption; }

  void setInterest(const hal::Interest& interest) { list_.interest = &interest; }

  void beginPass(std::shared_ptr<PassPlan> pass) {
    if (pass) passes_.push_back({list_.commands.size(), std::move(pass)});
  }

  // Orders the next command after those so far.
  void barrier() { barrierPending_ = !list_.commands.empty(); }

  // Puts the commands that `build` adds before those so far.
  Status prepend(const Build& build);

  // Nothing, if a command needs memory of this list's own.
  std::optional<ReusableCommands> asReusable() const;
  // Not while each command has to be timed, labelled or checked.
  bool takesReusable() const;
  // Adds no command, and returns false, if something that they name is gone.
  bool add(const ReusableCommands& reusable);

  // The list may be submitted once the code that it names is loaded.
  bool isCompiled() const;
  Status finishCompiling();

  // For shader validation, before and after the list runs.
  bool isValidated() const { return !validator_.isEmpty(); }
  Status sealValidation(std::span<const hal::MemoryUse> declared) {
    return validator_.seal(declared, list_);
  }
  void reportFindings() const { validator_.report(); }
  // Under `ingot check`, `run` goes through this, also if it does nothing.
  void observe(CheckedCommit& commit, const std::function<void()>& run);

  // Whether a kernel of the list can record a fault.
  bool mayFault() const { return !faults_.empty(); }

  // Once the list has run: fails if a kernel recorded a fault.
  Status checkFaults() const;
  // As Log::collect.
  Result<std::function<void()>> collectLog() const {
    return logBuffer_ ? log_->collect(*logBuffer_) : std::function<void()>();
  }
  // Once it has run, or with null if it never will.
  void storeSamples(const hal::Timing* timing) const;
  std::span<const TimedWork> timedWork() const { return timedWork_; }

 private:
  struct UsedBuffer {
    std::shared_ptr<Buffer> buffer;
    size_t position;  // In list_.memory.
    Overlaps::Uses uses;
  };

  struct Sample {
    std::shared_ptr<Counters> counters;
    uint64_t index;
    uint32_t timestamp;
  };

  Status use(const std::shared_ptr<Buffer>& buffer, bool written, const hal::ByteRange& range);
  Status add(const std::shared_ptr<const Pipeline>& pipeline, const BindingTable& table,
             hal::Dispatch& dispatch);
  Status bindBuffers(const Pipeline& pipeline, const BindingTable& table, hal::Dispatch& dispatch);
  Status bindExtras(const std::shared_ptr<const Pipeline>& pipeline, const BindingTable& table,
                    hal::Dispatch& dispatch);
  void keep(const std::shared_ptr<const Pipeline>& pipeline);
  Status chooseProgram(const Pipeline& pipeline, const BindingTable& table,
                       hal::Dispatch& dispatch);
  Status bindFault(const Pipeline& pipeline, hal::DispatchExtras& extras);
  Status bindLog(hal::DispatchExtras& extras);
  template <class Command>
  void append(const Command& command);
  void makeRoomForCommand();
  void prefetchNextDispatch() const;
  uint32_t appendTimestamp();
  template <class Command, class Describe>
  void appendWork(const Command& command, trace::Work kind, Describe describe);

  Device* device_;
  std::shared_ptr<const Log> log_;
  std::unique_ptr<hal::Memory> logBuffer_;
  hal::CommandList list_;
  bool barrierPending_ = false;
  std::shared_ptr<RecycledArena> arena_ = std::make_shared<RecycledArena>();
  std::vector<std::shared_ptr<const RecycledArena>> arenasOfReusables_;
  std::pmr::unordered_map<const hal::Memory*, UsedBuffer> buffers_{arena_.get()};
  RecycledVector<std::shared_ptr<const Pipeline>> pipelines_;  // One may occur many times.
  // The memory for the abi::Fault of each pipeline that reports any.
  std::map<const Pipeline*, std::unique_ptr<hal::Memory>> faults_;
  std::set<CompileJob*> unfinishedJobs_;  // As they were when their dispatches were encoded.
  Overlaps overlaps_;
  Validator validator_;
  std::vector<PassStart> passes_;
  std::vector<std::pair<EncodedCall, Extent>> indirectCalls_;  // Each with its group size.
  std::vector<Sample> samples_;
  std::vector<TimedWork> timedWork_;
  std::vector<Labels> labels_;  // The last is current.
};

}  // namespace ingot::runtime
