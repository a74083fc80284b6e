#include "runtime/commands/list_builder.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "runtime/checks/binding_rules.hpp"
#include "runtime/commands/dispatch_extras.hpp"
#include "runtime/commands/resources.hpp"
#include "support/check_log.hpp"
#include "support/findings.hpp"
#include "support/math.hpp"
#include "support/processor/processor.hpp"

namespace ingot::runtime {
namespace {

constexpr size_t kInlineAlignment = 16;
constexpr size_t kCommandsOfMostLists = 128;
constexpr size_t kPipelineBytesOfMostLists = 1024;
constexpr size_t kBuffersOfMostLists = 64;
constexpr size_t kInlineBytesOfMostLists = 2048;
constexpr size_t kCacheLineBytes = 64;

}  // namespace

// Each kind of command writes only its own bytes, and a barrier's are few.
template <class Command>
void ListBuilder::append(const Command& command) {
  if (std::exchange(barrierPending_, false)) append(hal::Barrier{});
  makeRoomForCommand();
  list_.commands.emplace_back(command);
}

template <class Command, class Describe>
void ListBuilder::appendWork(const Command& command, trace::Work kind, Describe describe) {
  if (!list_.isTimed) return append(command);
  timedWork_.push_back({kind, describe(), labels_.empty() ? nullptr : labels_.back()});
  timedWork_.back().start = appendTimestamp();
  append(command);
  appendTimestamp();
}

Result<uint64_t> ListBuilder::addInline(const void* bytes, uint64_t size) {
  if (size > abi::kMaxInlineBytes) {
    return fail(ErrorKind::InvalidArgument, "{} bytes are over the limit of {}: use a buffer", size,
                abi::kMaxInlineBytes);
  }
  if (bytes == nullptr && size != 0)
    return fail(ErrorKind::InvalidArgument, "the pointer to {} bytes is null", size);
  const size_t position = list_.inlineData.size();
  reserveOnce(list_.inlineData, kInlineBytesOfMostLists);
  // An empty binding gets zeros of its own, rather than the next binding's bytes.
  list_.inlineData.resize(position + alignUp(std::max<size_t>(size, 1), kInlineAlignment));
  if (size != 0) std::memcpy(&list_.inlineData[position], bytes, size);
  return position;
}

Status ListBuilder::use(const std::shared_ptr<Buffer>& buffer, bool written,
                        const hal::ByteRange& range) {
  hal::Memory* const memory = &buffer->memory();
  auto found = buffers_.find(memory);
  if (found == buffers_.end()) {
    INGOT_TRY(buffer->checkDevice(*device_));
    if (buffers_.empty()) {
      buffers_.reserve(kBuffersOfMostLists);
      list_.memory.reserve(kBuffersOfMostLists);
    }
    found = buffers_.emplace(memory, UsedBuffer{buffer, list_.memory.size()}).first;
    list_.memory.push_back({.memory = memory, .range = range});
  }
  hal::MemoryUse& use = list_.memory[found->second.position];
  use.written |= written;
  use.range.extendTo(range);
  overlaps_.noteUse(found->second.uses, written);
  if (!passes_.empty() && buffer->isTracked()) passes_.back().plan->uses[memory] |= written;
  return {};
}

Status ListBuilder::bindBuffers(const Pipeline& pipeline, const BindingTable& table,
                                hal::Dispatch& dispatch) {
  using Kind = BindingTable::Slot::Kind;
  const abi::KernelUsage& usage = pipeline.usage();
  uint64_t* address =
      std::pmr::polymorphic_allocator<uint64_t>(arena_.get()).allocate(usage.buffers.count());
  dispatch.boundSlots = usage.buffers;
  dispatch.addresses = address;
  for (auto left = usage.buffers.to_ulong(); left != 0; left &= left - 1) {
    const uint32_t index = std::countr_zero(left);
    const BindingTable::Slot& slot = table.slot(index);
    if (slot.kind == Kind::Unbound) {
      return fail(ErrorKind::InvalidArgument, "{}, but nothing is bound at buffer index {}",
                  pipeline.describeUse(abi::BindingKind::Buffer, index), index);
    }
    if (slot.buffer) INGOT_TRY(use(slot.buffer, usage.writtenBuffers[index]));
    if (slot.kind == Kind::Inline) dispatch.inlineSlots[index] = true;
    *address++ = slot.address();
  }
  return {};
}

Status ListBuilder::bindExtras(const std::shared_ptr<const Pipeline>& pipeline,
                               const BindingTable& table, hal::Dispatch& dispatch) {
  const abi::KernelUsage& usage = pipeline->usage();
  auto& extras = *std::pmr::polymorphic_allocator<>(arena_.get()).new_object<hal::DispatchExtras>();
  dispatch.extras = &extras;
  INGOT_TRY(readExtras(*pipeline, table, dispatch, extras));
  if (usage.reportsFaults) INGOT_TRY(bindFault(*pipeline, extras));
  if (usage.hasResources) {
    INGOT_LET(position, addResources(*this, *pipeline, table, dispatch.grid));
    extras.resources = position;
  }
  if (!usage.checks.isEmpty()) {
    INGOT_LET(address, validator_.add(pipeline, table, dispatch.grid, list_));
    extras.validation = address;
  }
  return usage.logs ? bindLog(extras) : Status();
}

void ListBuilder::keep(const std::shared_ptr<const Pipeline>& pipeline) {
  reserveOnce(pipelines_, kPipelineBytesOfMostLists);
  if (pipelines_.empty() || pipelines_.back() != pipeline) pipelines_.push_back(pipeline);
}

// Apple's GPUs load a vector from any address that would do for its components.
Status ListBuilder::chooseProgram(const Pipeline& pipeline, const BindingTable& table,
                                  hal::Dispatch& dispatch) {
  const abi::KernelUsage& usage = pipeline.usage();
  uint32_t alignment =
      usage.followsPointers ? device_->pointerAlignment() : abi::kMaxAccessAlignment;
  for (const abi::AlignmentNeed& need : usage.alignments) {
    if (!usage.buffers[need.slot]) continue;
    const uint32_t given = abi::alignmentOf(table.slot(need.slot).address());
    if (given < need.alignment) alignment = std::min(alignment, given);
    if (given >= need.ofAtomics) continue;
    return invalid("{} atomically, but the offset at buffer index {} is no multiple of {}",
                   pipeline.describeUse(abi::BindingKind::Buffer, need.slot), need.slot,
                   need.ofAtomics);
  }
  size_t part = 0;
  const auto take = [&](const hal::CodeChoice& choice) {
    CompileJob& job = pipeline.variants().jobFor(choice, alignment);
    dispatch.programs[part++] = &job.program();
    if (!job.isDone()) unfinishedJobs_.insert(&job);
  };
  if (dispatch.indirectGroups != 0) {
    const abi::Variant variant{.groupSize = dispatch.grid.groupSize, .isIndirect = true};
    take({.own = variant, .general = variant});
  } else {
    device_->backend().chooseCode(dispatch.grid, std::cref(take));
  }
  return {};
}

bool ListBuilder::isCompiled() const {
  return std::ranges::all_of(unfinishedJobs_, &CompileJob::isDone);
}

Status ListBuilder::finishCompiling() {
  for (CompileJob* job : unfinishedJobs_) INGOT_TRY(job->finish());
  return {};
}

Status ListBuilder::bindFault(const Pipeline& pipeline, hal::DispatchExtras& extras) {
  std::unique_ptr<hal::Memory>& fault = faults_[&pipeline];
  if (!fault) {
    INGOT_LET(memory, device_->backend().allocate(sizeof(abi::Fault)));
    fault = std::move(memory);
    list_.memory.push_back({.memory = fault.get(), .written = true});
  }
  extras.fault = fault->address();
  return {};
}

Status ListBuilder::bindLog(hal::DispatchExtras& extras) {
  if (!log_) return {};
  if (!logBuffer_) {
    INGOT_LET(memory, log_->makeBuffer(device_->backend()));
    logBuffer_ = std::move(memory);
    list_.memory.push_back({.memory = logBuffer_.get(), .written = true});
  }
  extras.log = logBuffer_->address();
  return {};
}

Status ListBuilder::checkPipeline(const Pipeline* pipeline) const {
  if (pipeline == nullptr)
    return fail(ErrorKind::InvalidArgument, "no compute pipeline state is set");
  if (&pipeline->device() == device_) return {};
  return fail(ErrorKind::InvalidArgument, "the pipeline of kernel {} belongs to device {}, not {}",
              pipeline->info().name, pipeline->device().id().name(), device_->id().name());
}

Status ListBuilder::dispatch(const std::shared_ptr<const Pipeline>& pipeline,
                             const BindingTable& table, const GridRequest& request) {
  INGOT_TRY(checkPipeline(pipeline.get()));
  if (volume(request.count) == 0) return {};
  prefetchNextDispatch();
  INGOT_TRY(pipeline->checkGroupSize(request.groupSize));
  INGOT_LET(grid, makeGrid(request));
  if (checksApi()) checkBindingRules(*pipeline, table, grid);
  if (isUnderCheck() && pipeline->recipe().validates && !pipeline->recipe().isObserved)
    logGap(fmt::format("races in the kernels that ran on {}", device_->info().name));

  hal::Dispatch dispatch{.grid = grid};
  return add(pipeline, table, dispatch);
}

// Checks and traces speak of the grid, and the stage-in region is the grid's by default.
bool ListBuilder::canDispatchIndirectly(const Pipeline& pipeline) const {
  return device_->info().readsIndirectGrids && !list_.isTimed && !checksApi() &&
         !pipeline.recipe().validates && pipeline.info().attributes.empty();
}

Status ListBuilder::dispatch(const std::shared_ptr<const Pipeline>& pipeline,
                             const BindingTable& table, const BufferOffset& groups,
                             const Extent& groupSize) {
  INGOT_TRY(pipeline->checkGroupSize(groupSize));
  INGOT_LET(oneGroup, makeGrid({GridRequest::Unit::Groups, {1, 1, 1}, groupSize}));
  INGOT_TRY(use(groups.buffer, false));
  hal::Dispatch dispatch{.grid = oneGroup,
                         .indirectGroups = groups.buffer->address() + groups.offset,
                         .indirectIndex = list_.indirectCount};
  INGOT_TRY(add(pipeline, table, dispatch));
  ++list_.indirectCount;
  indirectCalls_.emplace_back(EncodedCall{}, groupSize);
  return {};
}

Error ListBuilder::explain(const hal::RefusedDispatch& refused) const {
  const auto& [call, groupSize] = indirectCalls_[refused.indirectIndex];
  return call.explain(
      makeGrid({GridRequest::Unit::Groups, widen(refused.groups), groupSize}).error());
}

Status ListBuilder::add(const std::shared_ptr<const Pipeline>& pipeline, const BindingTable& table,
                        hal::Dispatch& dispatch) {
  keep(pipeline);
  INGOT_TRY(bindBuffers(*pipeline, table, dispatch));
  INGOT_TRY(chooseProgram(*pipeline, table, dispatch));
  if (needsExtras(*pipeline, table)) INGOT_TRY(bindExtras(pipeline, table, dispatch));
  if (pipeline->usage().followsPointers) {
    list_.reachesAnyMemory = true;
    list_.writesAnyMemory |= pipeline->usage().storesThroughPointers;
    // It may hold the address of a bound buffer whose argument it never touches.
    for (uint32_t index = 0; index < abi::kBufferSlots; ++index) {
      if (const auto& buffer = table.slot(index).buffer)
        INGOT_TRY(use(buffer, pipeline->recipe().validates));
    }
  }
  if (!labels_.empty()) dispatch.labels = labels_.back().get();
  // The commands after a kernel that traps must not have started.
  const bool runsAlone = pipeline->usage().followsPointers || pipeline->usage().reportsFaults ||
                         pipeline->usage().logs;
  if (barrierPending_ || runsAlone) overlaps_.separate();
  dispatch.mayOverlap = overlaps_.admit();
  if (runsAlone) overlaps_.separate();
  appendWork(dispatch, trace::Work::Kernel, [&] {
    return describeDispatch(pipeline->recipe().kernel.linkedName(), dispatch.grid);
  });
  return {};
}

Status ListBuilder::copy(const std::shared_ptr<Buffer>& source, uint64_t sourceOffset,
                         const std::shared_ptr<Buffer>& destination, uint64_t destinationOffset,
                         uint64_t size) {
  INGOT_TRY(source->checkRange(sourceOffset, size));
  INGOT_TRY(destination->checkRange(destinationOffset, size));
  INGOT_TRY(use(source, false));
  INGOT_TRY(use(destination, true));
  const uint64_t from = source->address() + sourceOffset;
  const uint64_t to = destination->address() + destinationOffset;
  if (size == 0 || from == to) return {};
  if (std::max(from, to) - std::min(from, to) < size) {
    return fail(ErrorKind::InvalidArgument, "the {} bytes at offsets {} and {} of {} overlap", size,
                sourceOffset, destinationOffset, source->describe());
  }
  appendWork(hal::Copy{from, to, size}, trace::Work::Transfer,
             [&] { return describeTransfer("copy", size, *destination); });
  return {};
}

Status ListBuilder::copy(const StridedBytes& source, const StridedBytes& destination,
                         Extent bytes) {
  INGOT_TRY(source.checkFits(bytes));
  INGOT_TRY(destination.checkFits(bytes));
  INGOT_TRY(use(source.buffer, false));
  INGOT_TRY(use(destination.buffer, true));
  if (volume(bytes) == 0) return {};
  auto& [size, rows, images] = bytes;
  const Strides from = source.strides;
  const Strides to = destination.strides;
  if (from.image == rows * from.row && to.image == rows * to.row) rows *= std::exchange(images, 1);
  if (from.row == size && to.row == size) size *= std::exchange(rows, 1);
  for (uint64_t image = 0; image < images; ++image) {
    const hal::Copy copy{source.buffer->address() + source.offset + image * from.image,
                         destination.buffer->address() + destination.offset + image * to.image,
                         size,
                         rows,
                         from.row,
                         to.row};
    appendWork(copy, trace::Work::Transfer, [&] {
      return describeTransfer("copy", copy.size * copy.rows, *destination.buffer);
    });
  }
  return {};
}

Status ListBuilder::fill(const std::shared_ptr<Buffer>& buffer, uint64_t offset, uint64_t size,
                         uint8_t value) {
  INGOT_TRY(buffer->checkRange(offset, size));
  INGOT_TRY(use(buffer, true));
  if (size == 0) return {};
  appendWork(hal::Fill{buffer->address() + offset, size, value}, trace::Work::Transfer,
             [&] { return describeTransfer("fill", size, *buffer); });
  return {};
}

Status ListBuilder::sample(std::shared_ptr<Counters> counters, uint64_t index) {
  INGOT_TRY(counters->checkIndex(index));
  samples_.push_back({std::move(counters), index, appendTimestamp()});
  return {};
}

void ListBuilder::storeSamples(const hal::Timing* timing) const {
  for (const auto& [counters, index, timestamp] : samples_)
    counters->store(index, timing != nullptr ? timing->timestamps[timestamp] : counters->failure());
}

void ListBuilder::setLabels(Labels labels) {
  if (labels_.empty() ? labels != nullptr : labels != labels_.back())
    labels_.push_back(std::move(labels));
}

Status ListBuilder::prepend(const Build& build) {
  const hal::Commands later = std::exchange(list_.commands, {});
  barrierPending_ = false;
  overlaps_.separate();
  // The new commands belong to the pass that was open when the list began.
  const auto firstLater = passes_.begin() + std::min<size_t>(1, passes_.size());
  const std::vector laterPasses(firstLater, passes_.end());
  passes_.erase(firstLater, passes_.end());
  INGOT_TRY(build(*this));
  barrier();
  for (const hal::Command& command : later) append(command);
  for (const auto& [command, plan] : laterPasses)
    passes_.push_back({command + list_.commands.size() - later.size(), plan});
  return {};
}

void ListBuilder::observe(CheckedCommit& commit, const std::function<void()>& run) {
  ListObserver observer(*device_, list_, passes_, validator_, commit);
  list_.observer = &observer;
  run();
  list_.observer = nullptr;
  observer.finish();
}

std::optional<ReusableCommands> ListBuilder::asReusable() const {
  if (!list_.inlineData.empty() || isValidated() || mayFault()) return std::nullopt;
  ReusableCommands reusable{.commands = list_.commands,
                            .arena = arena_,
                            .unfinishedJobs = unfinishedJobs_,
                            .reachesAnyMemory = list_.reachesAnyMemory,
                            .writesAnyMemory = list_.writesAnyMemory};
  for (const auto& pipeline : std::set(pipelines_.begin(), pipelines_.end())) {
    if (pipeline->usage().logs) return std::nullopt;
    reusable.pipelines.emplace_back(pipeline);
  }
  for (const auto& [memory, used] : buffers_) {
    const hal::MemoryUse& use = list_.memory[used.position];
    reusable.buffers.push_back({used.buffer, use.written, use.range});
  }
  return reusable;
}

bool ListBuilder::takesReusable() const {
  return !list_.isTimed && (labels_.empty() || labels_.back() == nullptr) && !checksApi();
}

bool ListBuilder::add(const ReusableCommands& reusable) {
  for (const auto& weak : reusable.pipelines) {
    const std::shared_ptr<const Pipeline> pipeline = weak.lock();
    if (!pipeline) return false;
    keep(pipeline);
  }
  for (const auto& [weak, written, range] : reusable.buffers) {
    const std::shared_ptr<Buffer> buffer = weak.lock();
    if (!buffer || !use(buffer, written, range)) return false;
  }
  for (CompileJob* job : reusable.unfinishedJobs) {
    if (!job->isDone()) unfinishedJobs_.insert(job);
  }
  arenasOfReusables_.push_back(reusable.arena);
  list_.reachesAnyMemory |= reusable.reachesAnyMemory;
  list_.writesAnyMemory |= reusable.writesAnyMemory;
  for (const hal::Command& command : reusable.commands) append(command);
  overlaps_.separate();
  return true;
}

Status ListBuilder::checkFaults() const {
  for (const auto& [pipeline, memory] : faults_) {
    if (!memory) continue;
    INGOT_LET(contents, memory->contents());
    switch (*static_cast<const abi::Fault*>(contents)) {
      case abi::Fault::None: break;
      case abi::Fault::CallTooDeep:
        return fail(ErrorKind::StackOverflow,
                    "kernel {} nested its calls deeper than its pipeline's maxCallStackDepth",
                    pipeline->info().name);
      case abi::Fault::Trap:
        return fail(ErrorKind::Device, "kernel {} trapped", pipeline->info().name);
      case abi::Fault::BadFunctionPointer:
        return fail(ErrorKind::InvalidArgument,
                    "kernel {} called a function pointer that is null, or is not of a function of "
                    "that type linked into its pipeline",
                    pipeline->info().name);
    }
  }
  return {};
}

uint32_t ListBuilder::appendTimestamp() {
  append(hal::Timestamp{list_.timestampCount});
  return list_.timestampCount++;
}

void ListBuilder::makeRoomForCommand() {
  hal::Commands& commands = list_.commands;
  if (commands.size() == 1) commands.reserve(kCommandsOfMostLists);
  adoptSpareStorage(commands);
}

// The storage was last read by the thread that submits, on another core.
void ListBuilder::prefetchNextDispatch() const {
  const size_t index = list_.commands.size() + (barrierPending_ ? 1 : 0);
  if (index >= list_.commands.capacity()) return;
  const auto* place = reinterpret_cast<const std::byte*>(list_.commands.data() + index);
  for (size_t offset = 0; offset < sizeof(hal::Command); offset += kCacheLineBytes)
    prefetchForWriting(place + offset);
}

}  // namespace ingot::runtime
