#include "backends/cpu/host_block.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <deque>
#include <span>

#include "abi/limits.hpp"
#include "support/host_limits.hpp"
#include "support/math.hpp"

namespace ingot::cpu {
namespace {

constexpr size_t kGuardBytes = size_t{1} << 20;
// Linux allows a process only so many mappings.
constexpr size_t kSmallestMapping = size_t{1} << 20;
constexpr size_t kMostMappings = 4096;
constexpr size_t kSlabBytes = size_t{16} << 20;
constexpr size_t kSlabBytesOfLargeBlocks = size_t{256} << 20;

std::atomic<size_t> liveMappings = 0;

// Real kernels read rows past a buffer's end and discard them, so the later guard stops only
// writes.
class GuardedPages final : public SlabSource {
 public:
  Result<uint64_t> acquire(uint64_t size) override {
    void* whole =
        mmap(nullptr, size + 2 * kGuardBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (whole != MAP_FAILED) {
      std::byte* inner = static_cast<std::byte*>(whole) + kGuardBytes;
      if (mprotect(inner, size + kGuardBytes, PROT_READ) == 0 &&
          mprotect(inner, size, PROT_READ | PROT_WRITE) == 0)
        return reinterpret_cast<uint64_t>(inner);
      munmap(whole, size + 2 * kGuardBytes);
    }
    return fail(ErrorKind::OutOfMemory, "cannot allocate {} bytes of host memory", size);
  }

  void release(uint64_t address, uint64_t size) override {
    munmap(reinterpret_cast<void*>(address - kGuardBytes), size + 2 * kGuardBytes);
  }
};

// Large blocks that were freed lately. Clearing one costs a tenth of faulting new pages in.
class SpareMappings {
 public:
  static SpareMappings& instance() {
    static auto& spares = *new SpareMappings;
    return spares;
  }

  // There are eight sizes to each power of two, so that similar requests share a mapping.
  static size_t sizeFor(size_t size) {
    return size > kLargest ? size : alignUp(size, std::bit_floor(size) / 8);
  }

  std::byte* take(size_t size) {
    const Lock lock(mutex_);
    const auto found = std::ranges::find(spares_, size, &std::span<std::byte>::size);
    if (found == spares_.end()) return nullptr;
    std::byte* data = found->data();
    bytes_ -= size;
    spares_.erase(found);
    return data;
  }

  void keep(std::span<std::byte> mapping) {
    if (mapping.size() > std::min(kLargest, limit_)) return unmap(mapping);
    const Lock lock(mutex_);
    spares_.push_front(mapping);
    bytes_ += mapping.size();
    shrinkTo(limit_);
  }

  void clear() {
    const Lock lock(mutex_);
    shrinkTo(0);
  }

 private:
  static constexpr size_t kLargest = size_t{64} << 20;

  static void unmap(std::span<std::byte> mapping) {
    GuardedPages().release(reinterpret_cast<uint64_t>(mapping.data()), mapping.size());
  }

  void shrinkTo(size_t limit) {
    for (; bytes_ > limit; spares_.pop_back()) {
      bytes_ -= spares_.back().size();
      unmap(spares_.back());
    }
  }

  const size_t limit_ = std::min<size_t>(4 * kLargest, usableMemoryBytes() / 32);
  Mutex mutex_;
  std::deque<std::span<std::byte>> spares_;  // The latest is first.
  size_t bytes_ = 0;
};

Result<std::byte*> mapZeros(size_t mapped, size_t used) {
  if (std::byte* spare = SpareMappings::instance().take(mapped))
    return static_cast<std::byte*>(std::memset(spare, 0, used));
  INGOT_LET(address, GuardedPages().acquire(mapped).or_else([&](const Error&) {
    SpareMappings::instance().clear();
    return GuardedPages().acquire(mapped);
  }));
  madvise(reinterpret_cast<void*>(address), mapped, MADV_HUGEPAGE);
  return reinterpret_cast<std::byte*>(address);
}

// Never destroyed, as kernels may still be running at exit.
Pool& newPool(uint64_t alignment, uint64_t slabBytes = kSlabBytes) {
  return *new Pool(std::make_unique<GuardedPages>(),
                   {.alignment = alignment, .slabBytes = slabBytes, .idleBytes = kSlabBytes});
}

Pool& poolFor(size_t size) {
  static Pool& small = newPool(abi::kBufferAlignment);
  static Pool& paged = newPool(getpagesize());
  return size >= getpagesize() + abi::kBufferPadding ? paged : small;
}

}  // namespace

Result<HostBlock> HostBlock::allocate(size_t size) {
  HostBlock block;
  block.size_ = size;
  if (size >= kSmallestMapping && liveMappings >= kMostMappings) {
    static Pool& overflow = newPool(getpagesize(), kSlabBytesOfLargeBlocks);
    INGOT_LET(part, overflow.allocate(size));
    auto* data = reinterpret_cast<std::byte*>(part.address());
    madvise(data, size, MADV_DONTNEED);  // A neighbour's kernel may have strayed into it.
    block.mapping_ = {data, Unmap{size, std::move(part)}};
  } else if (size >= kSmallestMapping) {
    const size_t mapped = SpareMappings::sizeFor(size);
    INGOT_LET(data, mapZeros(mapped, size));
    block.mapping_ = {data, Unmap{mapped}};
    ++liveMappings;
  } else {
    INGOT_LET(pooled, poolFor(size).allocate(size));
    block.pooled_ = std::move(pooled);
    std::memset(block.data(), 0, size);
  }
  return block;
}

void HostBlock::Unmap::operator()(std::byte* data) {
  if (const PoolBlock returned = std::move(part); returned.address() != 0) {
    madvise(data, size, MADV_DONTNEED);
    return;
  }
  --liveMappings;
  SpareMappings::instance().keep({data, size});
}

}  // namespace ingot::cpu
