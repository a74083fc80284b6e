// Carries changes from one copy of a buffer to another.
#pragma once

#include <memory>
#include <span>

#include "backends/cuda/context.hpp"
#include "support/math.hpp"

namespace ingot::cuda {

// Each granule of `source` that differs from `twin` is written to both `twin` and `destination`.
// No other byte of `destination` is written. All four values are multiples of kMergeAlignment.
struct Segment {
  CUdeviceptr source = 0;
  CUdeviceptr twin = 0;
  CUdeviceptr destination = 0;
  uint64_t size = 0;
};

inline constexpr uint64_t kMergeAlignment = 16;
inline constexpr uint64_t kBytesPerChangedFlag = 1 << 16;

constexpr uint64_t mergeSize(uint64_t size) { return alignUp(size, kMergeAlignment); }

class Merger {
 public:
  static Result<Merger> load(const Context& context);

  // A granule is 1, 2 or 4 bytes. Unless `changedFlags` is 0, it has a uint32_t for each
  // kBytesPerChangedFlag of a segment, and those of the parts that differed are set to 1.
  Status enqueue(std::span<const Segment> segments, CUstream stream, uint32_t granule = 1,
                 CUdeviceptr changedFlags = 0) const;

 private:
  explicit Merger(std::unique_ptr<Module> module) : module_(std::move(module)) {}

  std::unique_ptr<Module> module_;
};

}  // namespace ingot::cuda
