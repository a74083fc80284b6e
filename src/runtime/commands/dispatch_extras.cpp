#include "runtime/commands/dispatch_extras.hpp"

#include <algorithm>
#include <bit>

#include "support/math.hpp"

namespace ingot::runtime {
namespace {

// Room for a kernel that touches a [[threadgroup(n)]] argument whose length is zero.
constexpr uint32_t kGroupMemorySlack = 1024;

Status layOutGroupMemory(const Pipeline& pipeline, const BindingTable& table,
                         hal::Dispatch& dispatch, hal::DispatchExtras& extras) {
  if (pipeline.groupMemorySlots().none()) return {};
  const abi::KernelUsage& usage = pipeline.usage();
  uint64_t requested = 0;
  uint32_t placed = 0;
  std::bitset<abi::kGroupMemorySlots> empty;
  for (uint32_t index = 0; index < abi::kGroupMemorySlots; ++index) {
    if (!pipeline.groupMemorySlots()[index]) continue;
    const auto given = pipeline.groupMemoryAt(index, table, dispatch.grid);
    const uint64_t length = alignUp(given.value_or(0), abi::kGroupMemoryAlignment);
    requested += length;
    if (!usage.groupMemorySlots[index]) continue;
    if (!given) {
      return fail(ErrorKind::InvalidArgument,
                  "{}, but no threadgroup memory length is set at index {}",
                  pipeline.describeUse(abi::BindingKind::GroupMemory, index), index);
    }
    empty[index] = length == 0;
    extras.groupMemoryOffsets[index] = placed;
    placed += length;
  }
  const uint32_t available = abi::kMaxGroupMemory - usage.staticGroupMemory;
  if (requested > available) {
    return fail(ErrorKind::InvalidArgument,
                "kernel {} needs {} bytes of threadgroup memory ({} of its own and {} for its "
                "arguments), over the limit of {}",
                pipeline.info().name, usage.staticGroupMemory + requested, usage.staticGroupMemory,
                requested, abi::kMaxGroupMemory);
  }
  dispatch.dynamicGroupMemory =
      empty.any() ? std::min(available, placed + kGroupMemorySlack) : placed;
  for (uint32_t index = 0; index < abi::kGroupMemorySlots; ++index) {
    if (empty[index]) extras.groupMemoryOffsets[index] = placed;
  }
  return {};
}

Status readStrides(const Pipeline& pipeline, const BindingTable& table,
                   hal::DispatchExtras& extras) {
  const abi::KernelUsage& usage = pipeline.usage();
  for (auto left = (usage.buffers & usage.dynamicStrides).to_ulong(); left != 0; left &= left - 1) {
    const uint32_t index = std::countr_zero(left);
    const std::optional<uint32_t>& stride = table.slot(index).stride;
    if (!stride) {
      return invalid(
          "kernel {} has a dynamic stride at buffer index {}, but the binding gives none",
          pipeline.info().name, index);
    }
    extras.attributeStrides[index] = *stride;
  }
  return {};
}

}  // namespace

bool needsExtras(const Pipeline& pipeline, const BindingTable& table) {
  const abi::KernelUsage& usage = pipeline.usage();
  return pipeline.groupMemorySlots().any() || usage.dynamicStrides.any() || usage.reportsFaults ||
         usage.logs || usage.hasResources || !usage.checks.isEmpty() ||
         std::holds_alternative<StageRegion>(table.stageRegion);
}

Status readExtras(const Pipeline& pipeline, const BindingTable& table, hal::Dispatch& dispatch,
                  hal::DispatchExtras& extras) {
  if (const auto* region = std::get_if<StageRegion>(&table.stageRegion)) {
    extras.stageOrigin = region->origin;
    extras.stageSize = region->size;
  }
  INGOT_TRY(readStrides(pipeline, table, extras));
  return layOutGroupMemory(pipeline, table, dispatch, extras);
}

}  // namespace ingot::runtime
