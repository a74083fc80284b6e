#include "runtime/commands/recording.hpp"

#include <utility>

namespace ingot::runtime {
namespace {

// A GPU keeps a host copy of all memory that the host has looked at. Out of an allocation larger
// than this, arguments are first copied to one of their own.
constexpr uint64_t kMaxReadInPlace = 1 << 20;

Result<GridRequest> readGrid(const IndirectGrid& grid) {
  if (grid.groupSize) {
    INGOT_LET(count, grid.arguments.read<abi::Size3>());
    return GridRequest{grid.unit, widen(count), *grid.groupSize};
  }
  INGOT_LET(sizes, grid.arguments.read<std::array<abi::Size3, 2>>());
  return GridRequest{grid.unit, widen(sizes[0]), widen(sizes[1])};
}

}  // namespace

ListBuilder Recording::newList() const {
  return {device_, isTimed_, log_, pass_ || !isUnderCheck() ? pass_ : std::make_shared<PassPlan>()};
}

uint64_t Recording::encodedBytes() const {
  uint64_t bytes = 0;
  for (const Segment& segment : segments_) {
    const hal::CommandList& list = segment.commands.list();
    bytes += sizeof segment + list.commands.size() * sizeof(hal::Command) + list.inlineData.size();
  }
  return bytes;
}

Status Recording::dispatch(const std::shared_ptr<const Pipeline>& pipeline, BindingTable& table,
                           const GridRequest& request) {
  if (!std::holds_alternative<BufferOffset>(table.stageRegion))
    return commands().dispatch(pipeline, table, request);
  return deferDispatch(pipeline, table, [request] { return request; });
}

Status Recording::dispatch(const std::shared_ptr<const Pipeline>& pipeline, BindingTable& table,
                           IndirectGrid grid) {
  INGOT_TRY(commands().checkPipeline(pipeline.get()));
  if (grid.unit == GridRequest::Unit::Groups && grid.groupSize &&
      commands().canDispatchIndirectly(*pipeline)) {
    INGOT_TRY(checkIndirect(grid.arguments, sizeof(abi::Size3)));
    return commands().dispatch(pipeline, table, grid.arguments, *grid.groupSize);
  }
  INGOT_LET(arguments, fetch(grid.arguments, sizeof(abi::Size3) * (grid.groupSize ? 1 : 2)));
  grid.arguments = std::move(arguments);
  return deferDispatch(pipeline, table, [grid = std::move(grid)] { return readGrid(grid); });
}

void Recording::wait(std::shared_ptr<hal::Semaphore> event, uint64_t value) {
  const Segment& last = segments_.back();
  if (last.step || !last.commands.list().commands.empty() || !last.updatedFences.empty()) split();
  segments_.back().waits.push_back({std::move(event), value});
}

void Recording::signal(std::shared_ptr<hal::Semaphore> event, uint64_t value) {
  segments_.back().signals.push_back({std::move(event), value});
  split();
}

// A fence's wait moves to the start of its segment, and its update to the end. So an update gets a
// segment to end if another queue could be waiting for it.
void Recording::beginPass(bool tracksHazards) {
  if (!segments_.back().updatedFences.empty() && device_.queueCount() > 1) split();
  passStart_ = segments_.size() - 1;
  commands().barrier();
  if (!isUnderCheck()) return;
  pass_ = std::make_shared<PassPlan>(PassPlan{.tracksHazards = tracksHazards});
  commands().beginPass(pass_);
}

void Recording::waitFor(std::shared_ptr<Fence> fence) {
  commands().barrier();
  if (pass_) pass_->awaitedFences.push_back(fence->passes);
  segments_[passStart_].awaitedFences.push_back(std::move(fence));
}

void Recording::update(std::shared_ptr<Fence> fence) {
  commands().barrier();
  if (pass_) pass_->updatedFences.push_back(fence->passes);
  passUpdates_.push_back(std::move(fence));
}

void Recording::noteBarrier(QueueBarrier barrier) {
  if (pass_)
    (barrier == QueueBarrier::AfterEarlierWork ? pass_->followsQueue : pass_->leadsQueue) = true;
}

void Recording::endPass() {
  pass_ = nullptr;
  for (auto& fence : std::exchange(passUpdates_, {}))
    segments_.back().updatedFences.push_back(std::move(fence));
}

Status Recording::seal(size_t segment) {
  INGOT_TRY(segments_[segment].commands.finishCompiling());
  if (!segments_[segment].commands.isValidated()) return {};
  std::vector<hal::MemoryUse> declared;
  for (const Segment& earlier : segments().first(segment + 1)) {
    const auto& memory = earlier.commands.list().memory;
    declared.insert(declared.end(), memory.begin(), memory.end());
  }
  return segments_[segment].commands.sealValidation(declared);
}

Status Recording::deferDispatch(const std::shared_ptr<const Pipeline>& pipeline,
                                BindingTable& table,
                                std::function<Result<GridRequest>()> readGrid) {
  INGOT_TRY(commands().checkPipeline(pipeline.get()));
  BufferOffset region;
  if (const auto* indirect = std::get_if<BufferOffset>(&table.stageRegion)) {
    INGOT_LET(fetched, fetch(*indirect, sizeof(StageRegion)));
    region = std::move(fetched);
  }
  return defer(table,
               [pipeline, region, readGrid = std::move(readGrid)](ListBuilder& list,
                                                                  BindingTable bindings) -> Status {
                 if (region.buffer) {
                   INGOT_LET(found, region.read<StageRegion>());
                   bindings.stageRegion = found;
                 }
                 INGOT_LET(request, readGrid());
                 return list.dispatch(pipeline, bindings, request);
               });
}

Status Recording::defer(BindingTable& table,
                        std::function<Status(ListBuilder&, const BindingTable&)> build,
                        std::shared_ptr<const std::atomic<bool>> isDeviceWritable) {
  ListBuilder next = newList();
  for (uint32_t index = 0; index < abi::kBufferSlots; ++index) {
    const BindingTable::Slot& slot = table.slot(index);
    if (slot.kind != BindingTable::Slot::Kind::Inline) continue;
    INGOT_LET(position, next.addInline(&commands().list().inlineData[slot.base], slot.size));
    table.moveInline(index, position);
  }
  BuildStep step{
      .build = [table, build = std::move(build)](ListBuilder& list) { return build(list, table); },
      .isDeviceWritable = std::move(isDeviceWritable)};
  segments_.push_back({std::move(next), std::move(step)});
  return {};
}

Status Recording::resolve(std::shared_ptr<const Counters> counters, uint64_t first, uint64_t count,
                          const BufferOffset& destination) {
  INGOT_TRY(counters->checkRange(first, count));
  const uint64_t size = count * sizeof(uint64_t);
  INGOT_TRY(destination.buffer->checkDevice(device_));
  INGOT_TRY(destination.buffer->checkRange(destination.offset, size));
  split(BuildStep{[=, counters = std::move(counters)](ListBuilder& list) -> Status {
    INGOT_LET(staging, Buffer::allocate(list.device(), size));
    INGOT_LET(bytes, staging->contents());
    counters->read(first, {reinterpret_cast<uint64_t*>(bytes), count});
    return list.copy(staging, 0, destination.buffer, destination.offset, size);
  }});
  return {};
}

Status Recording::checkIndirect(const BufferOffset& arguments, uint64_t size) const {
  INGOT_TRY(arguments.buffer->checkDevice(device_));
  INGOT_TRY(arguments.buffer->checkRange(arguments.offset, size));
  if (arguments.offset % sizeof(uint32_t) != 0) {
    return fail(ErrorKind::InvalidArgument,
                "the indirect arguments are at offset {} of {}, which is no multiple of 4",
                arguments.offset, arguments.buffer->describe());
  }
  return {};
}

Result<BufferOffset> Recording::fetch(BufferOffset arguments, uint64_t size) {
  INGOT_TRY(checkIndirect(arguments, size));
  if (arguments.buffer->allocationSize() <= kMaxReadInPlace) return arguments;
  INGOT_LET(copy, Buffer::allocate(device_, size));
  commands().barrier();
  INGOT_TRY(commands().copy(arguments.buffer, arguments.offset, copy, 0, size));
  return BufferOffset{std::move(copy)};
}

}  // namespace ingot::runtime
