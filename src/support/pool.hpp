// Carves blocks out of large slabs, for memory that is slow to get and to give back. It keeps its
// records elsewhere, so the memory need not be the host's, and stray writes do it no harm.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "support/mutex.hpp"
#include "support/result.hpp"

namespace ingot {

class SlabSource {
 public:
  virtual ~SlabSource() = default;
  virtual Result<uint64_t> acquire(uint64_t size) = 0;
  virtual void release(uint64_t address, uint64_t size) = 0;
};

class Pool;

// Memory of unspecified contents, which goes back to its pool on destruction.
class PoolBlock {
 public:
  PoolBlock() = default;
  PoolBlock(Pool& pool, uint64_t address) : pool_(&pool), address_(address) {}
  PoolBlock(PoolBlock&& other) noexcept { *this = std::move(other); }
  PoolBlock& operator=(PoolBlock&& other) noexcept;
  ~PoolBlock();

  uint64_t address() const { return address_; }

 private:
  Pool* pool_ = nullptr;
  uint64_t address_ = 0;
};

// Safe to use from many threads. It outlives its blocks.
class Pool {
 public:
  struct Options {
    uint64_t alignment;  // Of every block; the source's slabs have it too.
    uint64_t slabBytes;  // The smallest slab. A larger block gets a slab of its own size.
    uint64_t idleBytes;  // How much to keep in slabs that are wholly free.
    // If this is set, freeing a block never gives a slab back. It calls this when there are too
    // many, and the owner calls `trim` when it sees fit.
    std::function<void(Pool&)> onSurplus;
  };

  Pool(std::unique_ptr<SlabSource> source, Options options)
      : source_(std::move(source)), options_(std::move(options)) {}
  ~Pool() { trimTo(0); }

  Result<PoolBlock> allocate(uint64_t size);

  // Gives back the idle slabs that are over the limit. Other calls do not wait for it, unless
  // memory runs out.
  void trim() { trimTo(options_.idleBytes); }

 private:
  friend class PoolBlock;

  struct Span {
    uint64_t size = 0;
    uint64_t slab = 0;  // The slab's address.
    bool free = false;
  };
  using Spans = std::map<uint64_t, Span>;

  void deallocate(uint64_t address);
  std::optional<Spans::iterator> takeFreeSpan(uint64_t size);
  Result<uint64_t> acquireSlab(uint64_t size, bool hasMuchSurplus);
  void trimTo(uint64_t idleBytes);
  bool isWholeSlab(Spans::const_iterator span) const;
  void markFree(Spans::iterator span);
  void markUsed(Spans::iterator span);

  std::unique_ptr<SlabSource> source_;
  Options options_;

  Mutex trimMutex_;  // It is locked before the other.
  Mutex mutex_;
  Spans spans_;                                         // By address; they tile the slabs.
  std::set<std::pair<uint64_t, uint64_t>> freeBySize_;  // Size and address.
  std::set<std::pair<uint64_t, uint64_t>> idleSlabs_;   // Those that are a whole slab.
  uint64_t idleBytes_ = 0;
};

}  // namespace ingot
