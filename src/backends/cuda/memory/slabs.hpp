// Pools of the two kinds of memory that the back end allocates.
#pragma once

#include <map>
#include <memory>

#include "backends/cuda/context.hpp"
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

 private:
  struct Slab {
    uint64_t size;
    uint64_t fileOffset;
    PinnedView view;
  };

  std::optional<uint64_t> mapTwice(uint64_t size);
  void makePrivate();

  const Context& context_;
  CUstream user_;
  Mutex mutex_;
  int file_;
  uint64_t fileSize_ = 0;
  std::map<uint64_t, Slab> pinned_;  // By the program's address.
  AfterFork afterFork_{[this] { makePrivate(); }};
};

}  // namespace ingot::cuda
