#include "runtime/programs/binding_table.hpp"

namespace ingot::runtime {

Status refuseIndex(uint64_t index, uint64_t slots) {
  if (slots == 0)
    return fail(ErrorKind::InvalidArgument, "index {} is used, but there are none", index);
  return fail(ErrorKind::InvalidArgument, "index {} is past the last one, {}", index, slots - 1);
}

Status BindingTable::setBuffer(uint64_t index, const std::shared_ptr<Buffer>& buffer,
                               uint64_t offset) {
  INGOT_TRY(checkIndex(index, abi::kBufferSlots));
  if (!buffer) {
    slots_[index] = {Slot::Kind::Address};
    return {};
  }
  INGOT_TRY(buffer->checkRange(offset, 0));
  slots_[index] = {Slot::Kind::Address, buffer->address(), buffer->size(), offset, buffer};
  return {};
}

Status BindingTable::setAddress(uint64_t index, Device& device, uint64_t address) {
  if (address == 0) return checkIndex(index, abi::kBufferSlots).map([&] { slots_[index] = {}; });
  auto place = BufferOffset::at(device, address);
  if (!place)
    return fail(place.error().kind, "at buffer index {}, {}", index, place.error().message);
  return setBuffer(index, place->buffer, place->offset);
}

Status BindingTable::setOffset(uint64_t index, uint64_t offset) {
  INGOT_TRY(checkIndex(index, abi::kBufferSlots));
  Slot& slot = slots_[index];
  if (slot.kind == Slot::Kind::Unbound) {
    return fail(ErrorKind::InvalidArgument, "nothing is bound at index {}", index);
  }
  if (offset > slot.size) {
    return fail(ErrorKind::InvalidArgument,
                "offset {} is past the end of the {} bytes bound at index {}", offset, slot.size,
                index);
  }
  slot.offset = offset;
  return {};
}

Status BindingTable::setStride(uint64_t index, std::optional<uint64_t> stride) {
  INGOT_TRY(checkIndex(index, abi::kBufferSlots));
  if (stride >= UINT32_MAX) {
    return fail(ErrorKind::InvalidArgument, "the stride {} at index {} is over the limit of {}",
                *stride, index, UINT32_MAX - 1);
  }
  slots_[index].stride = stride;
  return {};
}

Status BindingTable::setGroupMemory(uint64_t index, uint64_t length) {
  INGOT_TRY(checkIndex(index, abi::kGroupMemorySlots));
  if (length > abi::kMaxGroupMemory) {
    return fail(ErrorKind::InvalidArgument,
                "{} bytes of threadgroup memory at index {} are over the limit of {}", length,
                index, abi::kMaxGroupMemory);
  }
  groupMemory_[index] = length;
  return {};
}

Status BindingTable::setTexture(uint64_t index, std::shared_ptr<const Texture> texture) {
  INGOT_TRY(checkIndex(index, abi::kTextureSlots));
  if (index >= textures_.size()) textures_.resize(index + 1);
  textures_[index] = std::move(texture);
  return {};
}

std::optional<const Texture*> BindingTable::texture(size_t index) const {
  if (index >= textures_.size() || !textures_[index]) return std::nullopt;
  return textures_[index]->get();
}

Status BindingTable::setSampler(uint64_t index, uint64_t sampler) {
  INGOT_TRY(checkIndex(index, abi::kSamplerSlots));
  samplers_[index] = sampler;
  return {};
}

Status BindingTable::setImageblockSize(uint64_t width, uint64_t height) {
  if (std::max(width, height) > abi::kMaxGroupMemory)
    return invalid("an imageblock of {} x {} cannot fit in threadgroup memory", width, height);
  imageblockSize_ = {static_cast<uint16_t>(width), static_cast<uint16_t>(height)};
  return {};
}

std::array<uint16_t, 2> BindingTable::imageblockSize(const abi::Grid& grid) const {
  return imageblockSize_.value_or(std::array{static_cast<uint16_t>(grid.groupSize[0]),
                                             static_cast<uint16_t>(grid.groupSize[1])});
}

}  // namespace ingot::runtime
