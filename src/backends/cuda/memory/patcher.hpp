#pragma once

#include <cstddef>
#include <span>

#include "support/thread_pool.hpp"

namespace ingot::cuda {

// Some of the program's memory, with what the device held there before and after its kernels ran.
struct Patch {
  std::span<std::byte> host;
  const std::byte* before;
  const std::byte* after;
};

// Stores what kernels changed into memory that the GPU cannot reach. It stores nothing where a
// patch's two versions agree, since the program may be writing there.
class Patcher {
 public:
  Patcher();

  // The granule is that of Merger::enqueue.
  void apply(std::span<const Patch> patches, uint32_t granule);

 private:
  ThreadPool threads_;
};

}  // namespace ingot::cuda
