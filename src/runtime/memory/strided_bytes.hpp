// Bytes that lie as images of rows. Their extent is a row's length and the numbers of rows and
// images.
#pragma once

#include "runtime/grid.hpp"
#include "runtime/memory/buffer.hpp"

namespace ingot::runtime {

struct Strides {
  uint64_t row = 0;
  uint64_t image = 0;

  // From the first byte to the last. Fails if rows or images would overlap.
  Result<uint64_t> span(const Extent& bytes) const;
};

struct StridedBytes {
  std::shared_ptr<Buffer> buffer;
  uint64_t offset = 0;
  Strides strides;

  Status checkFits(const Extent& bytes) const;
};

void copyRows(const std::byte* source, Strides from, std::byte* destination, Strides to,
              const Extent& bytes);

}  // namespace ingot::runtime
