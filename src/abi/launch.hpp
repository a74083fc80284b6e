// What a kernel is told about one dispatch. Generated code reads these structs by offset.
#pragma once

#include <array>
#include <cstdint>

#include "abi/limits.hpp"

namespace ingot::abi {

using Size3 = std::array<uint32_t, 3>;

constexpr uint64_t volume(const Size3& size) { return uint64_t{size[0]} * size[1] * size[2]; }

// On an axis where `threads` is no multiple of `groupSize`, the last group is smaller. Its threads
// are numbered, and packed into SIMD-groups, in that smaller shape.
struct Grid {
  Size3 threads;
  Size3 groupSize;
  Size3 groups;
};

// What a kernel records when it cannot make a call, which then gives zero, or when a thread traps,
// which ends that thread.
enum class Fault : uint32_t { None, CallTooDeep, BadFunctionPointer, Trap };

// A dispatch carries this only up to the last texture that its kernel uses.
struct Resources {
  std::array<uint16_t, 2> imageblockSize;
  std::array<uint64_t, kSamplerSlots> samplers;  // Each a Sampler.
  std::array<uint64_t, kTextureSlots> textures;  // Each the address of a TextureDescriptor, or 0.
};

struct Launch {
  std::array<uint64_t, kBufferSlots> buffers;  // Device addresses; 0 where nothing is bound.
  // Where each [[threadgroup(n)]] argument starts, counted from the end of the kernel's own
  // threadgroup variables. Multiples of kGroupMemoryAlignment.
  std::array<uint16_t, kGroupMemorySlots> groupMemoryOffsets;
  uint16_t unused;  // With no padding, equal launches have equal bytes.
  Grid grid;

  // The stage-in region. With none set, it starts at 0 and has the size of the grid.
  Size3 stageOrigin;
  Size3 stageSize;
  std::array<uint32_t, kBufferSlots> attributeStrides;  // For KernelUsage::dynamicStrides.

  uint64_t fault;      // If KernelUsage::reportsFaults, the address of a Fault that starts as None.
  uint64_t log;        // If KernelUsage::logs, the address of a LogHeader, or 0.
  uint64_t resources;  // If KernelUsage::hasResources, the address of a Resources.
  uint64_t validation;  // If KernelUsage::checks has any, the address of a Validation.
};

}  // namespace ingot::abi
