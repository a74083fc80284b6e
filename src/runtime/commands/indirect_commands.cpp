#include "runtime/commands/indirect_commands.hpp"

#include <utility>

#include "support/findings.hpp"

namespace ingot::runtime {
namespace {

using Command = abi::IndirectCommand;
using Range = IndirectCommands::Range;
using Rules = IndirectCommands::Rules;

// Kernels and execution ranges index commands with 32 bits.
constexpr uint64_t kMaxCommands = UINT32_MAX;

uint64_t offsetOf(uint64_t index) { return sizeof(abi::IndirectHeader) + index * sizeof(Command); }

Result<Range> readRange(const IndirectCommands::RangeSource& source) {
  if (const auto* range = std::get_if<Range>(&source)) return *range;
  INGOT_LET(words, std::get<BufferOffset>(source).read<std::array<uint32_t, 2>>());
  return Range{words[0], words[1]};
}

Result<GridRequest> gridOf(const Command& command, const Rules& rules) {
  const bool countsGroups = command.kind == Command::Kind::Groups;
  if (!(countsGroups ? rules.allowsGroups : rules.allowsThreads)) {
    return invalid("the descriptor's commandTypes lack IndirectCommandTypeConcurrentDispatch{}",
                   countsGroups ? "" : "Threads");
  }
  return GridRequest{countsGroups ? GridRequest::Unit::Groups : GridRequest::Unit::Threads,
                     widen(command.count), widen(command.groupSize)};
}

Result<std::shared_ptr<const Pipeline>> pipelineOf(const Command& command, const Rules& rules,
                                                   Device& device,
                                                   std::shared_ptr<const Pipeline> pipeline) {
  if (rules.inheritsPipeline) {
    if (command.pipeline != 0) return invalid("it sets a pipeline state, but must inherit one");
  } else {
    if (command.pipeline == 0) return invalid("no compute pipeline state is set");
    pipeline = device.pipelines().find(command.pipeline);
    if (!pipeline) return invalid("its pipeline state is released, or is another device's");
  }
  if (!pipeline->supportsIndirectCommands()) {
    return invalid("the pipeline of kernel {} was made without supportIndirectCommandBuffers",
                   pipeline->info().name);
  }
  return pipeline;
}

Status bind(const Command& command, const Rules& rules, Device& device, const Pipeline& pipeline,
            BindingTable& table) {
  for (uint32_t index = 0; index < Command::kSlots; ++index) {
    if (command.groupMemory[index] != 0) {
      if (index >= rules.groupMemorySlots) {
        return invalid(
            "it sets threadgroup memory index {}, but maxKernelThreadgroupMemoryBindCount is {}",
            index, rules.groupMemorySlots);
      }
      INGOT_TRY(table.setGroupMemory(index, command.groupMemory[index] - 1));
    }
    if (command.buffers[index] == 0) continue;
    if (rules.inheritsBuffers)
      return invalid("it sets buffer index {}, but must inherit its buffers", index);
    if (index >= rules.bufferSlots) {
      return invalid("it sets buffer index {}, but maxKernelBufferBindCount is {}", index,
                     rules.bufferSlots);
    }
    // A binding left from an earlier use of the command may be of a buffer that is gone.
    if (!pipeline.usage().buffers[index]) continue;
    INGOT_TRY(table.setAddress(index, device, command.buffers[index]));
    if (command.strides[index] == 0) continue;
    if (!rules.allowsStrides)
      return invalid("it sets a stride at index {} without supportDynamicAttributeStride", index);
    INGOT_TRY(table.setStride(index, command.strides[index] - 1));
  }
  table.stageRegion = {};
  if (command.hasStageRegion != 0)
    table.stageRegion = StageRegion{command.stageOrigin, command.stageSize};
  return {};
}

Status append(ListBuilder& list, const Command& command, const Rules& rules,
              const std::shared_ptr<const Pipeline>& encoderPipeline,
              const BindingTable& encoderTable) {
  if (command.hasBarrier != 0) list.barrier();
  if (command.kind == Command::Kind::None) return {};
  INGOT_LET(request, gridOf(command, rules));
  INGOT_LET(pipeline, pipelineOf(command, rules, list.device(), encoderPipeline));
  BindingTable table = rules.inheritsBuffers ? encoderTable : BindingTable();
  INGOT_TRY(bind(command, rules, list.device(), *pipeline, table));
  return list.dispatch(pipeline, table, request);
}

}  // namespace

Result<IndirectCommands> IndirectCommands::create(Device& device, const Rules& rules,
                                                  uint64_t count) {
  if (count == 0 || count > kMaxCommands)
    return invalid("maxCount is {}, but must be from 1 to {}", count, kMaxCommands);
  if (rules.bufferSlots > abi::kBufferSlots || rules.groupMemorySlots > abi::kGroupMemorySlots) {
    return invalid(
        "the bind counts are {} buffers and {} threadgroup memory lengths, but the limits are {} "
        "and {}",
        rules.bufferSlots, rules.groupMemorySlots, abi::kBufferSlots, abi::kGroupMemorySlots);
  }
  INGOT_LET(storage, Buffer::allocate(device, offsetOf(count + 1)));
  INGOT_LET(bytes, storage->contents());
  const abi::IndirectHeader header{count};
  std::memcpy(bytes, &header, sizeof header);
  return IndirectCommands(std::move(storage), rules, count);
}

Status IndirectCommands::checkRange(Range range) const {
  if (range.first <= count_ && range.count <= count_ - range.first) return {};
  return invalid("{} commands from index {} do not fit in an indirect command buffer of {}",
                 range.count, range.first, count_);
}

Result<std::span<Command>> IndirectCommands::commands(Range range) const {
  INGOT_TRY(checkRange(range));
  INGOT_LET(bytes, storage_->contents());
  return std::span(reinterpret_cast<Command*>(bytes + offsetOf(range.first)), range.count);
}

Status IndirectCommands::reset(ListBuilder& list, Range range) const {
  INGOT_TRY(checkRange(range));
  *isDeviceWritable_ = true;
  return list.fill(storage_, offsetOf(range.first), range.count * sizeof(Command), 0);
}

Status IndirectCommands::copy(ListBuilder& list, Range range, const IndirectCommands& destination,
                              uint64_t first) const {
  INGOT_TRY(checkRange(range));
  INGOT_TRY(destination.checkRange({first, range.count}));
  *destination.isDeviceWritable_ = true;
  return list.copy(storage_, offsetOf(range.first), destination.storage_, offsetOf(first),
                   range.count * sizeof(Command));
}

Status IndirectCommands::execute(Recording& recording,
                                 const std::shared_ptr<const Pipeline>& pipeline,
                                 BindingTable& table, RangeSource source) const {
  if (rules_.inheritsPipeline) INGOT_TRY(recording.commands().checkPipeline(pipeline.get()));
  if (auto* indirect = std::get_if<BufferOffset>(&source)) {
    INGOT_LET(fetched, recording.fetch(*indirect, 2 * sizeof(uint32_t)));
    *indirect = std::move(fetched);
  } else {
    INGOT_TRY(checkRange(std::get<Range>(source)));
  }
  // The checks see the host's writes to a command only if it is read at its turn.
  const bool mayReadEarly = std::holds_alternative<Range>(source) && !isUnderCheck();
  return recording.defer(
      table,
      [self = *this, pipeline, source = std::move(source)](ListBuilder& list,
                                                           const BindingTable& bindings) -> Status {
        INGOT_LET(range, readRange(source));
        INGOT_LET(found, self.commands(range));
        const auto decode = [&](ListBuilder& target, DecodeCache::Commands commands) -> Status {
          for (size_t i = 0; i < commands.size(); ++i) {
            const Status status = append(target, commands[i], self.rules_, pipeline, bindings);
            if (!status) {
              return fail(status.error().kind, "indirect command {}: {}", range.first + i,
                          status.error().message);
            }
          }
          return {};
        };
        if (self.rules_.inheritsPipeline || self.rules_.inheritsBuffers) return decode(list, found);
        return self.decoded_->append(list, range.first, found, decode);
      },
      mayReadEarly ? isDeviceWritable_ : nullptr);
}

}  // namespace ingot::runtime
