// Which bytes of device memory some work has touched, and from which sites.
#pragma once

#include <atomic>
#include <memory>
#include <unordered_map>
#include <vector>

#include "runtime/checks/races/byte_sets.hpp"

namespace ingot::runtime {

// Most marks change nothing, and a plain read keeps the cache line shared.
template <class T>
T addBits(std::atomic<T>& word, T bits) {
  const T before = word;
  return (bits & ~before) == 0 ? before : word.fetch_or(bits);
}

// What one site has done to one line. Threads add to it without locks.
struct Trace {
  // Otherwise `actor` is the threadgroup's index, times kSimdGroupsPerActor, plus the SIMD-group's.
  static constexpr uint32_t kSeveralActors = UINT32_MAX - 1;
  static constexpr uint32_t kSeveralSites = UINT32_MAX;

  static uint32_t tagOf(uint32_t site, AccessKind kind) { return site * kAccessKinds + kind; }
  uint32_t site() const { return tag / kAccessKinds; }  // As siteNumbered takes it.
  AccessKind kind() const { return AccessKind{tag % kAccessKinds}; }

  Trace& add(ByteSet more) {
    addBits(repeated, addBits(bytes, more) & more);
    return *this;
  }

  std::atomic<ByteSet> bytes;
  std::atomic<ByteSet> repeated;  // Those that several threadgroups have touched.
  Trace* next;
  uint32_t tag;
  std::atomic<uint32_t> actor;
};

using TraceList = std::atomic<Trace*>;

// One thread at a time may use it.
class TracePool {
 public:
  TracePool() = default;
  TracePool(const TracePool&) = delete;
  TracePool& operator=(const TracePool&) = delete;
  ~TracePool();

  Trace& add() {
    if (left_ == 0) [[unlikely]]
      grow();
    return chunks_.back()[--left_];
  }

  // A trace of a whole line that is last in its list, and may be in those of many lines.
  Trace& whole(uint32_t tag) {
    Trace*& trace = wholes_[tag / kAccessKinds % wholes_.size()];
    if (trace == nullptr || trace->tag != tag) [[unlikely]]
      trace = new (&add()) Trace{kWholeLine, kWholeLine, nullptr, tag, Trace::kSeveralActors};
    return *trace;
  }

  size_t capacity() const { return capacity_; }

 private:
  void grow();

  std::vector<std::vector<Trace>> chunks_;
  std::array<Trace*, 16> wholes_{};
  size_t left_ = 0;
  size_t capacity_ = 0;
};

// Several threads may mark lines at once, but only one at a time may call the methods.
class ShadowMemory {
 public:
  static constexpr uint64_t kPageBytes = 16384;
  static constexpr uint64_t kPartBytes = 4096;

  struct Page {
    TraceList& lineAt(uint64_t address) { return lines[address % kPageBytes / kLineBytes]; }
    const Trace* tracesAt(uint64_t address) const {
      return lines[address % kPageBytes / kLineBytes];
    }

    // Adds the bytes to the trace with this tag, and returns that.
    Trace& mark(uint64_t line, ByteSet bytes, uint32_t tag, uint32_t actor, TracePool& pool) {
      Trace* first = lineAt(line);
      return first != nullptr && first->tag == tag ? first->add(bytes)
                                                   : searchAndMark(line, bytes, tag, actor, pool);
    }
    Trace& searchAndMark(uint64_t line, ByteSet bytes, uint32_t tag, uint32_t actor,
                         TracePool& pool);
    // The same for bytes that nothing writes meanwhile, of which it does not matter who read them.
    [[gnu::always_inline]] void markUnwrittenRead(uint64_t line, ByteSet bytes, uint32_t tag,
                                                  TracePool& pool) {
      Trace* first = lineAt(line);
      if (first == nullptr && bytes == kWholeLine &&
          lineAt(line).compare_exchange_strong(first, &pool.whole(tag))) {
        addBits(touchedParts, partOf(line));
      } else if (first != nullptr && first->tag == tag) {
        addBits(first->bytes, bytes);
      } else {
        searchAndMark(line, bytes, tag, Trace::kSeveralActors, pool);
      }
    }

    static uint8_t partOf(uint64_t line) { return 1U << line % kPageBytes / kPartBytes; }

    std::array<TraceList, kPageBytes / kLineBytes> lines{};
    // These have a bit for each part.
    std::atomic<uint8_t> touchedParts = 0;
    std::atomic<uint8_t> writtenParts = 0;
  };

  using Pages = std::unordered_map<uint64_t, Page>;  // By address, over kPageBytes.

  const Pages& pages() const { return pages_; }
  Page& pageAt(uint64_t address) { return pages_[address / kPageBytes]; }
  const Page* find(uint64_t address) const;

  // The traces that are marked with it live as long as this does.
  TracePool& addPool() { return *pools_.emplace_back(std::make_unique<TracePool>()); }
  size_t bytesUsed() const;

  // Afterwards the traces say nothing of threadgroups.
  void absorb(ShadowMemory other);

 private:
  Pages pages_;
  std::vector<std::unique_ptr<TracePool>> pools_;
};

}  // namespace ingot::runtime
