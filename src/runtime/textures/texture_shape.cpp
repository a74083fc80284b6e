#include "runtime/textures/texture_shape.hpp"

#include <algorithm>
#include <bit>

#include "support/math.hpp"

namespace ingot::runtime {
namespace {

using enum abi::TextureType;

// An Apple7 GPU's.
constexpr uint64_t kMaxSide = 16384;
constexpr uint64_t kMaxVolumeSide = 2048;
constexpr uint64_t kMaxSlices = 2048;
constexpr uint64_t kMaxBufferTexels = 1 << 28;

constexpr uint64_t kLevelAlignment = 16;

}  // namespace

uint64_t fullLevelCount(const Extent& size) { return std::bit_width(std::ranges::max(size)); }

int dimensionsOf(abi::TextureType type) {
  if (type == Volume) return 3;
  return type == Line || type == LineArray || type == abi::TextureType::Buffer ? 1 : 2;
}

Status TextureShape::check() const {
  const auto checkCount = [&](const char* name, uint64_t count, uint64_t limit) -> Status {
    if (count >= 1 && count <= limit) return {};
    return invalid("{} is {}, but must be {} for {}", name, count,
                   limit == 1 ? "1" : fmt::format("from 1 to {}", limit), describe());
  };
  const uint64_t side = type == Volume ? kMaxVolumeSide : kMaxSide;
  const int dimensions = dimensionsOf(type);
  const bool isArray = type == LineArray || type == PlaneArray || type == CubeArray;
  INGOT_TRY(
      checkCount("width", size[0], type == abi::TextureType::Buffer ? kMaxBufferTexels : side));
  INGOT_TRY(checkCount("height", size[1], dimensions > 1 ? side : 1));
  INGOT_TRY(checkCount("depth", size[2], dimensions > 2 ? side : 1));
  INGOT_TRY(checkCount("arrayLength", arrayLength, isArray ? kMaxSlices / faces() : 1));
  INGOT_TRY(checkCount("mipmapLevelCount", levelCount, dimensions > 1 ? fullLevelCount(size) : 1));
  if (faces() == 1 || size[0] == size[1]) return {};
  return invalid("a cube's faces are square, but these are {} x {}", size[0], size[1]);
}

uint64_t TextureShape::faces() const { return type == Cube || type == CubeArray ? 6 : 1; }

Extent TextureShape::sizeAt(uint64_t level) const {
  Extent reduced = size;
  for (uint64_t& side : reduced) side = std::max<uint64_t>(side >> level, 1);
  return reduced;
}

uint64_t TextureShape::bytesAt(uint64_t level) const {
  return alignUp(volume(sizeAt(level)) * slices() * format->bytes(), kLevelAlignment);
}

uint64_t TextureShape::bytes() const {
  uint64_t total = 0;
  for (uint64_t level = 0; level < levelCount; ++level) total += bytesAt(level);
  return total;
}

std::string TextureShape::describe() const {
  return fmt::format("a {} of {} in {}", nameOf(type), runtime::describe(size), format->name);
}

}  // namespace ingot::runtime
