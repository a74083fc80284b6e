#pragma once

#include <cstdint>
#include <memory>
#include <optional>

namespace ingot::runtime {

// The free parts of [0, size). Taking and giving back take logarithmic time.
class FreeRanges {
 public:
  explicit FreeRanges(uint64_t size);
  ~FreeRanges();

  // Takes the lowest range that fits.
  std::optional<uint64_t> take(uint64_t size);
  void giveBack(uint64_t start, uint64_t size);

  // The size of the largest that starts at a multiple of the alignment.
  uint64_t largest(uint64_t alignment) const;

 private:
  struct Tree;

  std::unique_ptr<Tree> tree_;
};

}  // namespace ingot::runtime
