#include "runtime/textures/texture.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "support/floating_point.hpp"

namespace ingot::runtime {
namespace {

using Type = abi::TextureType;

const auto& srgbTable() {
  static const auto table = [] {
    const DefaultFloatingPoint floatingPoint;
    decltype(abi::TextureDescriptor::fromSrgb) linear;
    for (size_t i = 0; i < linear.size(); ++i) {
      const double x = static_cast<double>(i) / 255;
      linear[i] = static_cast<float>(x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4));
    }
    return linear;
  }();
  return table;
}

bool isWithin(IndexRange range, uint64_t count) {
  return range.first <= count && range.count <= count - range.first;
}

}  // namespace

Result<Texture::Ref> Texture::create(const TextureShape& shape, Swizzle swizzle,
                                     const std::shared_ptr<Buffer>& storage) {
  std::vector<StridedBytes> levels;
  uint64_t offset = 0;
  for (uint64_t level = 0; level < shape.levelCount; ++level) {
    const Extent size = shape.sizeAt(level);
    const uint64_t row = size[0] * shape.format->bytes();
    levels.push_back({storage, offset, {row, row * size[1]}});
    offset += shape.bytesAt(level);
  }
  return publish(shape, swizzle, std::move(levels));
}

Result<Texture::Ref> Texture::onBuffer(const TextureShape& shape, Swizzle swizzle,
                                       const StridedBytes& rows) {
  if ((shape.type != Type::Plane && shape.type != Type::Buffer) || shape.levelCount != 1) {
    return invalid(
        "a texture on a buffer is a texture2d or a texture_buffer with one level, not {} with {}",
        shape.describe(), shape.levelCount);
  }
  const uint32_t texel = shape.format->bytes();
  if (rows.offset % texel != 0 || rows.strides.row % texel != 0 || rows.strides.row > UINT32_MAX) {
    return invalid(
        "the offset, {}, and bytesPerRow, {}, must be multiples of {}, and a row under 4 GiB",
        rows.offset, rows.strides.row, texel);
  }
  INGOT_TRY(rows.checkFits({shape.size[0] * texel, shape.size[1], 1}));
  return publish(shape, swizzle, {rows});
}

std::string Texture::describeForUser() const {
  const std::string label = descriptor_->label();
  return label.empty() ? shape_.describe() : fmt::format("\"{}\", {}", label, shape_.describe());
}

Status Texture::checkRanges(IndexRange levels, IndexRange slices) const {
  if (!isWithin(levels, shape_.levelCount)) {
    return invalid("{} levels from level {} are not among the {} of {}", levels.count, levels.first,
                   shape_.levelCount, shape_.describe());
  }
  if (isWithin(slices, shape_.slices())) return {};
  return invalid("{} slices from slice {} are not among the {} of {}", slices.count, slices.first,
                 shape_.slices(), shape_.describe());
}

Result<Texture::Ref> Texture::view(Type type, const PixelFormat& format, IndexRange levels,
                                   IndexRange slices, Swizzle swizzle) const {
  INGOT_TRY(checkRanges(levels, slices));
  TextureShape shape{type, &format, shape_.sizeAt(levels.first), levels.count};
  shape.arrayLength = slices.count / shape.faces();
  shape.isReadable = shape_.isReadable;
  shape.isWritable = shape_.isWritable;
  if (format.bytes() != shape_.format->bytes() || dimensionsOf(type) != dimensionsOf(shape_.type) ||
      shape.slices() != slices.count) {
    return invalid("{} slices of {} cannot be viewed as a {} in {}", slices.count,
                   shape_.describe(), nameOf(type), format.name);
  }
  INGOT_TRY(shape.check());
  const std::span chosen = std::span(levels_).subspan(levels.first, levels.count);
  std::vector<StridedBytes> viewed(chosen.begin(), chosen.end());
  for (StridedBytes& level : viewed) level.offset += slices.first * level.strides.image;
  for (char& source : swizzle) {
    const auto* component = std::ranges::find(kNoSwizzle, source);
    if (component != kNoSwizzle.end()) source = swizzle_[component - kNoSwizzle.begin()];
  }
  return publish(shape, swizzle, std::move(viewed));
}

Result<Texture::Ref> Texture::asVolume() const {
  TextureShape shape = shape_;
  shape.arrayLength = shape.slices();
  shape.type = Type::Volume;
  shape.isReadable = shape.isWritable = true;
  return publish(shape, kNoSwizzle, levels_);
}

Extent Texture::imagesAt(uint64_t level) const {
  const auto [width, height, depth] = shape_.sizeAt(level);
  return {width, height, depth * shape_.slices()};
}

Result<StridedBytes> Texture::locate(const TexturePlace& place, const Extent& size) const {
  INGOT_TRY(checkRanges({place.level, 1}, {place.slice, 1}));
  const Extent whole = shape_.sizeAt(place.level);
  const auto [x, y, z] = place.origin;
  for (size_t axis = 0; axis < whole.size(); ++axis) {
    if (isWithin({place.origin[axis], size[axis]}, whole[axis])) continue;
    return invalid("the region of {} at ({}, {}, {}) is outside level {} of {}, which is {}",
                   runtime::describe(size), x, y, z, place.level, shape_.describe(),
                   runtime::describe(whole));
  }
  StridedBytes bytes = levels_[place.level];
  if (volume(size) != 0)
    bytes.offset += (place.slice + z) * bytes.strides.image + y * bytes.strides.row +
                    x * shape_.format->bytes();
  return bytes;
}

abi::TextureDescriptor Texture::describe() const {
  const PixelFormat& format = *shape_.format;
  abi::TextureDescriptor descriptor{.levelCount = static_cast<uint32_t>(shape_.levelCount),
                                    .arrayLength = static_cast<uint32_t>(shape_.arrayLength),
                                    .texelBytes = format.bytes(),
                                    .encoding = format.encoding(),
                                    .fromSrgb = srgbTable()};
  for (size_t i = 0; i < swizzle_.size(); ++i) {
    descriptor.channels[i] = format.channel(swizzle_[i]);
    if (swizzle_[i] == '1') descriptor.channels[i].absent = 1;
  }
  for (size_t level = 0; level < levels_.size(); ++level) {
    const auto& [buffer, offset, strides] = levels_[level];
    descriptor.levels[level] = {buffer->address() + offset, strides.image,
                                static_cast<uint32_t>(strides.row)};
    std::ranges::copy(imagesAt(level), descriptor.levels[level].size.begin());
  }
  return descriptor;
}

Result<Texture::Ref> Texture::publish(const TextureShape& shape, Swizzle swizzle,
                                      std::vector<StridedBytes> levels) {
  Device& device = levels.front().buffer->device();
  INGOT_LET(memory, Buffer::allocate(device, sizeof(abi::TextureDescriptor)));
  INGOT_LET(contents, memory->contents());
  std::shared_ptr<Texture> texture(new Texture);
  texture->shape_ = shape;
  texture->swizzle_ = swizzle;
  texture->levels_ = std::move(levels);
  texture->descriptorResidency_ = Buffer::keepResident(memory);
  texture->descriptor_ = std::move(memory);
  *reinterpret_cast<abi::TextureDescriptor*>(contents) = texture->describe();
  device.textures().insert(texture->id(), texture);
  return texture;
}

}  // namespace ingot::runtime
