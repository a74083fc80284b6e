#include "support/pool.hpp"

#include <algorithm>

#include "support/math.hpp"

namespace ingot {
namespace {

// A pool that has this many times its limit in idle slabs gives some back before it grows.
constexpr uint64_t kSurplusFactor = 8;

}  // namespace

PoolBlock& PoolBlock::operator=(PoolBlock&& other) noexcept {
  std::swap(pool_, other.pool_);
  std::swap(address_, other.address_);
  return *this;
}

PoolBlock::~PoolBlock() {
  if (pool_ != nullptr) pool_->deallocate(address_);
}

Result<PoolBlock> Pool::allocate(uint64_t size) {
  size = alignUp(std::max<uint64_t>(size, 1), options_.alignment);
  Lock lock(mutex_);
  auto found = takeFreeSpan(size);
  if (!found) {
    const uint64_t slabBytes = std::max(size, options_.slabBytes);
    const bool hasMuchSurplus = idleBytes_ / kSurplusFactor > options_.idleBytes;
    lock.unlock();
    INGOT_LET(slab, acquireSlab(slabBytes, hasMuchSurplus));
    lock.lock();
    found = spans_.emplace(slab, Span{slabBytes, slab}).first;
  }
  const Spans::iterator span = *found;
  if (const uint64_t rest = std::exchange(span->second.size, size) - size; rest != 0) {
    markFree(spans_.emplace(span->first + size, Span{rest, span->second.slab}).first);
  }
  return PoolBlock(*this, span->first);
}

void Pool::deallocate(uint64_t address) {
  Lock lock(mutex_);
  auto span = spans_.find(address);
  const uint64_t slab = span->second.slab;
  if (const auto next = std::next(span);
      next != spans_.end() && next->second.slab == slab && next->second.free) {
    markUsed(next);
    span->second.size += next->second.size;
    spans_.erase(next);
  }
  if (address != slab && std::prev(span)->second.free) {
    const auto previous = std::prev(span);
    markUsed(previous);
    previous->second.size += span->second.size;
    spans_.erase(span);
    span = previous;
  }
  markFree(span);
  if (!isWholeSlab(span) || idleBytes_ <= options_.idleBytes) return;
  lock.unlock();
  if (options_.onSurplus) {
    options_.onSurplus(*this);
  } else {
    trim();
  }
}

// A slab that is about to be given back is not kept for a block much smaller than itself.
std::optional<Pool::Spans::iterator> Pool::takeFreeSpan(uint64_t size) {
  const auto fit = freeBySize_.lower_bound({size, 0});
  if (fit == freeBySize_.end()) return std::nullopt;
  const auto span = spans_.find(fit->second);
  if (isWholeSlab(span) &&
      fit->first > std::max({options_.idleBytes, options_.slabBytes, 2 * size}))
    return std::nullopt;
  markUsed(span);
  return span;
}

Result<uint64_t> Pool::acquireSlab(uint64_t size, bool hasMuchSurplus) {
  if (hasMuchSurplus) trim();
  if (const auto address = source_->acquire(size)) return address;
  trimTo(0);
  return source_->acquire(size);
}

void Pool::trimTo(uint64_t idleBytes) {
  const Lock trimming(trimMutex_);
  for (Lock lock(mutex_); idleBytes_ > idleBytes; lock.lock()) {
    const auto [size, address] = *idleSlabs_.rbegin();
    markUsed(spans_.find(address));
    spans_.erase(address);
    lock.unlock();
    source_->release(address, size);
  }
}

bool Pool::isWholeSlab(Spans::const_iterator span) const {
  const auto next = std::next(span);
  return span->first == span->second.slab &&
         (next == spans_.end() || next->second.slab != span->first);
}

void Pool::markFree(Spans::iterator span) {
  span->second.free = true;
  freeBySize_.emplace(span->second.size, span->first);
  if (!isWholeSlab(span)) return;
  idleSlabs_.emplace(span->second.size, span->first);
  idleBytes_ += span->second.size;
}

void Pool::markUsed(Spans::iterator span) {
  span->second.free = false;
  freeBySize_.erase({span->second.size, span->first});
  if (idleSlabs_.erase({span->second.size, span->first}) != 0) idleBytes_ -= span->second.size;
}

}  // namespace ingot
