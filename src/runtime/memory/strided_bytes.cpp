#include "runtime/memory/strided_bytes.hpp"

namespace ingot::runtime {
namespace {

// Saturates.
uint64_t spanOf(uint64_t count, uint64_t stride, uint64_t last) {
  return std::min(volume({count - 1, stride, 1}), UINT64_MAX - last) + last;
}

}  // namespace

Result<uint64_t> Strides::span(const Extent& bytes) const {
  if (volume(bytes) == 0) return 0;
  const auto [size, rows, images] = bytes;
  if (rows > 1 && row < size)
    return invalid("bytesPerRow is {}, but a row of the region has {} bytes", row, size);
  const uint64_t imageSize = spanOf(rows, row, size);
  if (images > 1 && image < imageSize)
    return invalid("bytesPerImage is {}, but an image of the region spans {} bytes", image,
                   imageSize);
  return spanOf(images, image, imageSize);
}

Status StridedBytes::checkFits(const Extent& bytes) const {
  INGOT_LET(length, strides.span(bytes));
  return buffer->checkRange(offset, length);
}

void copyRows(const std::byte* source, Strides from, std::byte* destination, Strides to,
              const Extent& bytes) {
  for (uint64_t image = 0; image < bytes[2]; ++image) {
    for (uint64_t row = 0; row < bytes[1]; ++row) {
      std::memcpy(destination + image * to.image + row * to.row,
                  source + image * from.image + row * from.row, bytes[0]);
    }
  }
}

}  // namespace ingot::runtime
