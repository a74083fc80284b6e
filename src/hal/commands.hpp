// The work that a back end runs. The runtime has validated all of it.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "abi/launch.hpp"
#include "support/recycling.hpp"

namespace ingot {
class Interruption;
}

namespace ingot::hal {

class Memory;
class Observer;
class Program;

// A grid's whole threadgroups, and those along each combination of its ragged edges.
inline constexpr size_t kMaxGridParts = 8;

// The members of an abi::Launch that few dispatches need.
struct DispatchExtras {
  std::array<uint16_t, abi::kGroupMemorySlots> groupMemoryOffsets{};
  abi::Size3 stageOrigin{};
  std::optional<abi::Size3> stageSize;  // By default it is the grid's.
  std::array<uint32_t, abi::kBufferSlots> attributeStrides{};
  // If this is not 0, and the kernel leaves an abi::Fault there, then of the rest of the list only
  // the timestamps are taken.
  uint64_t fault = 0;
  uint64_t log = 0;
  uint64_t resources = 0;  // An offset into CommandList::inlineData.
  uint64_t validation = 0;
};

inline constexpr DispatchExtras kNoExtras;

// It is far smaller than an abi::Launch, because encoding costs what it writes to memory. What it
// points to lives as long as its list.
struct Dispatch {
  // One for each part of the grid, in the order of Device::chooseCode. All are loaded.
  std::array<const Program*, kMaxGridParts> programs{};
  std::bitset<abi::kBufferSlots> boundSlots;
  const uint64_t* addresses = nullptr;  // One for each of those slots, in their order.
  // The bound slots whose address is an offset into CommandList::inlineData.
  std::bitset<abi::kBufferSlots> inlineSlots;
  const DispatchExtras* extras = &kNoExtras;
  abi::Grid grid{};                 // It has at least one thread.
  uint32_t dynamicGroupMemory = 0;  // Bytes for all [[threadgroup(n)]] arguments together.
  // No barrier comes before it, and it shares no written memory with the dispatches before it, back
  // to the last for which this is false. So even a program that lacks a barrier cannot tell.
  bool mayOverlap = false;
  // If this is not 0, it is the address of the numbers of groups, as an abi::Size3, and only the
  // grid's groupSize counts. It needs DeviceInfo::readsIndirectGrids.
  uint64_t indirectGroups = 0;
  uint32_t indirectIndex = 0;  // Among the list's indirect dispatches.
  // Null, or the labels and debug groups around it, outermost first, for profilers.
  const std::vector<std::string>* labels = nullptr;

  // The launch for a device that has the list's inline data at this address.
  abi::Launch resolved(uint64_t inlineData) const {
    abi::Launch launch{.groupMemoryOffsets = extras->groupMemoryOffsets,
                       .grid = grid,
                       .stageOrigin = extras->stageOrigin,
                       .stageSize = extras->stageSize.value_or(grid.threads),
                       .attributeStrides = extras->attributeStrides,
                       .fault = extras->fault,
                       .log = extras->log,
                       .resources = extras->resources + inlineData,
                       .validation = extras->validation};
    const uint64_t* address = addresses;
    for (auto left = boundSlots.to_ulong(); left != 0; left &= left - 1) {
      const int slot = std::countr_zero(left);
      launch.buffers[slot] = *address++ + (inlineSlots[slot] ? inlineData : 0);
    }
    return launch;
  }
};

// The size is not zero, and the ranges do not overlap.
struct Copy {
  uint64_t source = 0;
  uint64_t destination = 0;
  uint64_t size = 0;  // Of each row.
  uint64_t rows = 1;
  uint64_t sourceStride = 0;
  uint64_t destinationStride = 0;
};

// The size is not zero.
struct Fill {
  uint64_t destination = 0;
  uint64_t size = 0;
  uint8_t value = 0;
};

// Commands after it see the effects of those before it. Others in one list may overlap.
struct Barrier {};

// Reads the device's clock, once the commands before it have ended, into Timing::timestamps.
struct Timestamp {
  uint32_t index = 0;
};

using Command = std::variant<Dispatch, Copy, Fill, Barrier, Timestamp>;

using Commands = RecycledVector<Command>;

// Offsets in an allocation. By default it has them all.
struct ByteRange {
  uint64_t start = 0;
  uint64_t end = std::numeric_limits<uint64_t>::max();

  uint64_t size() const { return end - start; }
  void extendTo(const ByteRange& other) {
    start = std::min(start, other.start);
    end = std::max(end, other.end);
  }
};

struct MemoryUse {
  Memory* memory = nullptr;
  bool written = false;
  ByteRange range{};  // It spans the buffers that are used, where a heap holds many.
};

// What a stream knows of the command buffer that a list is part of.
struct Interest {
  uint64_t position = 0;  // Among its queue's command buffers.
  // Until this is set, nothing can tell when the list ends, so its end may be reported late.
  std::atomic<bool> isAwaited = false;
};

// The list, and every Program and Memory that it names, outlives its Submission.
struct CommandList {
  Commands commands;
  // The contents of setBytes calls, each at a multiple of 16. Kernels may read it at any offset
  // up to abi::kBufferPadding past its end.
  RecycledVector<std::byte> inlineData;
  RecycledVector<MemoryUse> memory;  // What the commands bind or declare, each once.
  bool reachesAnyMemory = false;     // A kernel follows pointers, so `memory` may not be all.
  bool writesAnyMemory = false;      // It stores through them too.
  uint32_t indirectCount = 0;
  const Interest* interest = nullptr;  // With none, the list is awaited.
  uint32_t timestampCount = 0;         // Each index below it occurs once.
  bool isTimed = false;                // Asks for Timing::upload and writeBack.
  // These two are only for the CPU device.
  Observer* observer = nullptr;
  const Interruption* interruption = nullptr;
};

}  // namespace ingot::hal
