#include "calls/textures.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace ingot::calls {
namespace {

using abi::TextureType;
using runtime::PixelFormat;

Result<const PixelFormat*> formatOf(const abi::TextureInfo& declared, const ScalarType& channel,
                                    uint64_t channels) {
  using enum PixelFormat::Number;
  const bool readsIntegers = scalarType(declared.component).isInteger();
  const PixelFormat::Number number = !channel.isInteger() ? Float
                                     : channel.least < 0  ? (readsIntegers ? Sint : Snorm)
                                                          : (readsIntegers ? Uint : Unorm);
  if (channels != 1 && channels != 2 && channels != 4)
    return invalid("a texture has 1, 2 or 4 channels, and this has {}", channels);
  const PixelFormat* format = PixelFormat::find(number, channels, channel.size * 8);
  if (format != nullptr && channel.dataType != abi::DataType::BFloat) return format;
  return invalid("no pixel format holds {} for a kernel that reads {}", channel.name(),
                 abi::nameOf(declared.component));
}

}  // namespace

Result<runtime::Texture::Ref> textureOver(const std::shared_ptr<runtime::Buffer>& storage,
                                          const abi::TextureInfo& declared,
                                          const ScalarType& channel,
                                          std::span<const uint64_t> axes) {
  const TextureType type = declared.type;
  const bool hasSlices = type == TextureType::LineArray || type == TextureType::PlaneArray ||
                         type == TextureType::Cube || type == TextureType::CubeArray;
  const size_t dimensions = runtime::dimensionsOf(type);
  const size_t rank = dimensions + (hasSlices ? 1 : 0);
  if (axes.size() != rank && axes.size() != rank + 1) {
    return invalid("it takes an array of {} axes, or of {} with the channels last, not of {}", rank,
                   rank + 1, axes.size());
  }
  INGOT_LET(format, formatOf(declared, channel, axes.size() > rank ? axes.back() : 1));
  if (storage->address() % format->bytes() != 0)
    return invalid("its address is no multiple of {}, the size of a texel", format->bytes());
  runtime::TextureShape shape{.type = type, .format = format};
  for (size_t axis = 0; axis < dimensions; ++axis) shape.size[axis] = axes[rank - 1 - axis];
  if (hasSlices) {
    if (axes.front() % shape.faces() != 0)
      return invalid("a cube has 6 faces, and the first axis has {}", axes.front());
    shape.arrayLength = axes.front() / shape.faces();
  }
  INGOT_TRY(shape.check());
  return runtime::Texture::create(shape, runtime::kNoSwizzle, storage);
}

Result<abi::Sampler> parseSampler(std::string_view text) {
  // These are in the order of MTL::SamplerAddressMode.
  constexpr auto kAddressModes =
      std::to_array<std::string_view>({"clamp_to_edge", "mirrored_clamp_to_edge", "repeat",
                                       "mirrored_repeat", "clamp_to_zero", "clamp_to_border"});
  // These are in the order of MTL::SamplerBorderColor.
  constexpr auto kBorders =
      std::to_array<std::string_view>({"transparent_black", "opaque_black", "opaque_white"});
  abi::Sampler sampler;
  for (const auto piece : std::views::split(text, ',')) {
    const std::string_view word(piece.begin(), piece.end());
    if (const auto* mode = std::ranges::find(kAddressModes, word); mode != kAddressModes.end()) {
      sampler.sAddress = sampler.tAddress = sampler.rAddress = mode - kAddressModes.begin();
    } else if (const auto* border = std::ranges::find(kBorders, word); border != kBorders.end()) {
      sampler.border = border - kBorders.begin();
    } else if (word == "linear" || word == "nearest") {
      sampler.magFilter = sampler.minFilter = word == "linear";
    } else if (word == "pixel" || word == "normalized") {
      sampler.countsPixels = word == "pixel";
    } else {
      return invalid("'{}' is none of nearest, linear, normalized, pixel, {}, {}", word,
                     fmt::join(kAddressModes, ", "), fmt::join(kBorders, ", "));
    }
  }
  return sampler;
}

}  // namespace ingot::calls
