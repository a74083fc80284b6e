// Pools of the two kinds of memory that the back end allocates.
#pragma once

#include <map>
#include <memory>

#include "backends/cuda/context.hpp"
#include "backends/cuda/memory/slab_watch.hpp"
#include "support/pool.hpp"

namespace ingot::cuda {

// Plain device allocations.
std::unique_ptr<SlabSource> deviceSlabs(const Context& context);

// A pool that leaves its surplus slabs to the context's reaper. It lasts as long as the context.
std::unique_ptr<Pool> makeReapedPool(const Context& context, std::unique_ptr<SlabSource> source,
                                     Pool::Options options);

// Host pages that are mapped twice. The program gets one mapping, which is ordinary memory to it
// and to CUDA, so whatever writes there goes through page tables that a WriteTracker can watch. The
// other is pinned, and is how the GPU reaches the same pages. Safe to use from many threads.
class HostSlabs final : public SlabSource {
 public:
  // The GPU's way to some pages. Where they could not be pinned, `host` is the program's own
  // address, and `device` is 0.
  struct PinnedView {
    std::byte* host;
    CUdeviceptr device;
  };

  // Before it gives any pages back, it waits for `user`, the stream whose kernels reach them.
  HostSlabs(const Context& context, CUstream user);
  ~HostSlabs() override;

  Result<uint64_t> acquire(uint64_t size) override;
  void release(uint64_t address, uint64_t size) override;

  PinnedView pinnedViewOf(uint64_t address);
  // It lasts as long as any block of its slab.
  SlabWatch& watchOf(uint64_t address);

 private:
  struct Slab {
    uint64_t size = 0;
    int file = -1;  // It has none if it is not pinned.
    uint64_t fileOffset = 0;
    PinnedView view{};
    std::unique_ptr<SlabWatch> watch;
  };

  std::optional<uint64_t> mapTwice(uint64_t size);
  std::optional<uint64_t> mapTwice(int file, uint64_t offset, uint64_t size);
  void makePrivate();

  const Context& context_;
  CUstream user_;
  Mutex mutex_;
  int commonFile_;  // For the slabs that have none of their own.
  uint64_t commonFileSize_ = 0;
  size_t ownFiles_ = 0;
  std::map<uint64_t, Slab> slabs_;  // By the program's address.
  AfterFork afterFork_{[this] { makePrivate(); }};
};

}  // namespace ingot::cuda
