// Carries changes from one copy of a buffer to another.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "backends/cuda/context.hpp"
#include "support/math.hpp"

namespace ingot::cuda {

// Each granule of `source` that differs from `twin` is written to both `twin` and `destination`.
// No other byte of `destination` is written. All four values are multiples of kMergeAlignment.
struct MergeJob {
  CUdeviceptr source = 0;
  CUdeviceptr twin = 0;
  CUdeviceptr destination = 0;
  uint64_t size = 0;
};

// Lets the host call off a merge that it has enqueued. It lies in pinned memory.
struct MergeClaim {
  std::atomic<uint32_t> isCancelled;
  std::atomic<uint32_t> hasStarted;
};

inline constexpr uint64_t kMergeAlignment = 16;
inline constexpr uint64_t kBytesPerChangedFlag = 1 << 12;

constexpr uint64_t mergeSize(uint64_t size) { return alignUp(size, kMergeAlignment); }

class Merger {
 public:
  static Result<Merger> load(const Context& context);

  // A granule is 1, 2 or 4 bytes. Unless `changedFlags` is 0, nothing is merged. It then has
  // a byte for each kBytesPerChangedFlag of a job, and those of the parts that differ are set
  // to 1. `claim` is 0 or the address of a MergeClaim.
  Status enqueue(std::span<const MergeJob> jobs, CUstream stream, uint32_t granule = 1,
                 CUdeviceptr changedFlags = 0, CUdeviceptr claim = 0) const;

  // Adds a job to a table for enqueueTable, unless it is so long that it deserves a launch.
  static bool addToTable(MergeJob job, std::vector<MergeJob>& table);
  // The same as enqueue, for a table in device memory.
  Status enqueueTable(CUdeviceptr table, size_t length, CUstream stream, uint32_t granule) const;

 private:
  explicit Merger(std::unique_ptr<Module> module) : module_(std::move(module)) {}

  std::unique_ptr<Module> module_;
};

}  // namespace ingot::cuda
