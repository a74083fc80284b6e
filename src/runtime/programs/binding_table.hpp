#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "abi/launch.hpp"
#include "runtime/memory/buffer.hpp"

namespace ingot::runtime {

[[gnu::cold]] Status refuseIndex(uint64_t index, uint64_t slots);

inline Status checkIndex(uint64_t index, uint64_t slots) {
  return index < slots ? Status() : refuseIndex(index, slots);
}

// As it lies in an indirect buffer.
struct StageRegion {
  abi::Size3 origin;
  abi::Size3 size;
};

// The arguments that the next dispatch takes a snapshot of.
class BindingTable {
 public:
  struct Slot {
    enum class Kind { Unbound, Address, Inline };

    Kind kind = Kind::Unbound;
    uint64_t base = 0;  // A device address, or a position in the recording's inline data.
    uint64_t size = 0;
    uint64_t offset = 0;
    std::shared_ptr<Buffer> buffer;  // What holds the address.
    std::optional<uint32_t> stride;  // For stage-in attributes.

    uint64_t address() const { return base + offset; }
  };

  // With a null buffer, a kernel gets a null pointer. Programs bind that for optional arguments.
  Status setBuffer(uint64_t index, const std::shared_ptr<Buffer>& buffer, uint64_t offset);
  // Zero unbinds the slot.
  Status setAddress(uint64_t index, Device& device, uint64_t address);
  Status setInline(uint64_t index, uint64_t position, uint64_t size) {
    INGOT_TRY(checkIndex(index, abi::kBufferSlots));
    slots_[index] = {Slot::Kind::Inline, position, size};
    return {};
  }
  Status setOffset(uint64_t index, uint64_t offset);
  // Binding anything takes the slot's stride away.
  Status setStride(uint64_t index, std::optional<uint64_t> stride);
  Status setGroupMemory(uint64_t index, uint64_t length);
  // A kernel may use a null texture, but not one that was never set.
  Status setTexture(uint64_t index, std::shared_ptr<const Texture> texture);
  // An abi::Sampler. Zero unbinds the slot.
  Status setSampler(uint64_t index, uint64_t sampler);
  Status setImageblockSize(uint64_t width, uint64_t height);
  void moveInline(size_t index, uint64_t position) { slots_[index].base = position; }

  const Slot& slot(size_t index) const { return slots_[index]; }
  std::optional<uint32_t> groupMemory(size_t index) const { return groupMemory_[index]; }
  std::optional<const Texture*> texture(size_t index) const;
  uint64_t sampler(size_t index) const { return samplers_[index]; }
  // Until one is set, it is the threadgroup's.
  std::array<uint16_t, 2> imageblockSize(const abi::Grid& grid) const;

  // None, given, or in a buffer.
  std::variant<std::monostate, StageRegion, BufferOffset> stageRegion;

 private:
  std::array<Slot, abi::kBufferSlots> slots_;
  std::array<std::optional<uint32_t>, abi::kGroupMemorySlots> groupMemory_;
  std::vector<std::optional<std::shared_ptr<const Texture>>> textures_;
  std::array<uint64_t, abi::kSamplerSlots> samplers_{};
  std::optional<std::array<uint16_t, 2>> imageblockSize_;
};

}  // namespace ingot::runtime
