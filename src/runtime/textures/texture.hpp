#pragma once

#include <memory>
#include <vector>

#include "runtime/memory/strided_bytes.hpp"
#include "runtime/textures/texture_shape.hpp"

namespace ingot::runtime {

// For red, green, blue and alpha: one of "01rgba".
using Swizzle = std::array<char, 4>;
inline constexpr Swizzle kNoSwizzle{'r', 'g', 'b', 'a'};

struct IndexRange {
  uint64_t first;
  uint64_t count;
};

struct TexturePlace {
  uint64_t slice = 0;
  uint64_t level = 0;
  Extent origin{};
};

// Texels in a buffer, row after row, and the descriptor through which kernels reach them.
// Immutable.
class Texture {
 public:
  using Ref = std::shared_ptr<const Texture>;

  // The shape has been checked, and the storage holds its bytes().
  static Result<Ref> create(const TextureShape& shape, Swizzle swizzle,
                            const std::shared_ptr<Buffer>& storage);
  // On the rows that a program keeps in a buffer of its own.
  static Result<Ref> onBuffer(const TextureShape& shape, Swizzle swizzle, const StridedBytes& rows);

  Result<Ref> view(abi::TextureType type, const PixelFormat& format, IndexRange levels,
                   IndexRange slices, Swizzle swizzle) const;
  // All its images as one 3D texture with no swizzle. An array's depth is the same at every level.
  Result<Ref> asVolume() const;

  ~Texture() { descriptor_->device().textures().erase(id()); }

  uint64_t id() const { return descriptor_->address(); }
  const TextureShape& shape() const { return shape_; }
  const std::shared_ptr<Buffer>& storage() const { return levels_.front().buffer; }
  const std::shared_ptr<Buffer>& descriptor() const { return descriptor_; }

  // A level's width, height and number of images.
  Extent imagesAt(uint64_t level) const;

  Result<StridedBytes> locate(const TexturePlace& place, const Extent& size) const;
  Extent bytesOf(const Extent& size) const {
    return {size[0] * shape_.format->bytes(), size[1], size[2]};
  }

  // With the label of its descriptor, if that has one.
  std::string describeForUser() const;

  Status checkRanges(IndexRange levels, IndexRange slices) const;

 private:
  Texture() = default;
  static Result<Ref> publish(const TextureShape& shape, Swizzle swizzle,
                             std::vector<StridedBytes> levels);
  abi::TextureDescriptor describe() const;

  TextureShape shape_;
  Swizzle swizzle_{};
  std::vector<StridedBytes> levels_;
  std::shared_ptr<Buffer> descriptor_;
  std::shared_ptr<void> descriptorResidency_;
};

}  // namespace ingot::runtime
