#pragma once

#include <Metal/MTL4ArgumentTable.hpp>
#include <bitset>
#include <optional>
#include <vector>

#include "api/metal/device.hpp"
#include "runtime/programs/binding_table.hpp"

namespace ingot::api::metal4 {

class ArgumentTable final : public Implements<MTL4::ArgumentTable, DeviceObject> {
 public:
  ArgumentTable(Device& device, uint64_t slots, uint64_t textureSlots, uint64_t samplerSlots,
                bool allowsStrides)
      : Implements(device),
        textures(textureSlots),
        samplers(samplerSlots),
        entries_(slots),
        allowsStrides_(allowsStrides) {}

  Status set(uint64_t index, uint64_t address, std::optional<uint64_t> stride);

  // Finds the buffers behind the addresses in these slots. The others may be stale.
  Status bind(const std::bitset<abi::kBufferSlots>& slots, runtime::BindingTable& table) const;
  Status bindTextures(const abi::KernelUsage& usage, runtime::BindingTable& table) const;

  // Their ids.
  std::vector<std::optional<uint64_t>> textures;
  std::vector<std::optional<uint64_t>> samplers;

 private:
  struct Entry {
    uint64_t address = 0;
    std::optional<uint64_t> stride;
  };

  std::vector<Entry> entries_;
  const bool allowsStrides_;
};

}  // namespace ingot::api::metal4
