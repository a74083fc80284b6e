#include "runtime/checks/races/shadow_memory.hpp"

#include <algorithm>

#include "support/mutex.hpp"

namespace ingot::runtime {
namespace {

// Sites past this many share a line's traces.
constexpr unsigned kMostTraces = 8;

Trace* findTrace(Trace* first, uint32_t tag) {
  unsigned length = 0;
  Trace* alike = nullptr;
  for (Trace* trace = first; trace != nullptr; trace = trace->next, ++length) {
    if (trace->tag == tag) return trace;
    if (trace->kind() == tag % kAccessKinds) alike = trace;
  }
  if (length < kMostTraces || alike == nullptr) return nullptr;
  alike->actor.store(Trace::kSeveralSites, std::memory_order_relaxed);
  return alike;
}

// Memory that is new to the process costs more than the marks that fill it, so up to 64 MiB of the
// largest chunks are kept for later commands.
constexpr size_t kLargestChunk = 2048;
constexpr size_t kMostSpareChunks = 1024;

struct SpareChunks {
  Mutex mutex;
  std::vector<std::vector<Trace>> chunks;
};

SpareChunks& spares() {
  static auto& spares = *new SpareChunks;
  return spares;
}

std::vector<Trace> takeChunk(size_t size) {
  auto& [mutex, chunks] = spares();
  if (const Lock lock(mutex); size == kLargestChunk && !chunks.empty()) {
    std::vector<Trace> chunk = std::move(chunks.back());
    chunks.pop_back();
    return chunk;
  }
  return std::vector<Trace>(size);
}

}  // namespace

TracePool::~TracePool() {
  auto& [mutex, kept] = spares();
  const Lock lock(mutex);
  for (std::vector<Trace>& chunk : chunks_) {
    if (chunk.size() == kLargestChunk && kept.size() < kMostSpareChunks)
      kept.push_back(std::move(chunk));
  }
}

void TracePool::grow() {
  left_ = std::clamp<size_t>(capacity_, 32, kLargestChunk);
  capacity_ += left_;
  chunks_.push_back(takeChunk(left_));
}

Trace& ShadowMemory::Page::searchAndMark(uint64_t line, ByteSet bytes, uint32_t tag, uint32_t actor,
                                         TracePool& pool) {
  TraceList& list = lineAt(line);
  Trace* first = list;
  if (Trace* trace = findTrace(first, tag)) {
    return trace->add(bytes);
  }
  Trace& trace = *new (&pool.add()) Trace{bytes, 0, first, tag, actor};
  while (!list.compare_exchange_weak(trace.next, &trace)) {
  }
  addBits(touchedParts, partOf(line));
  if (writes(trace.kind())) addBits(writtenParts, partOf(line));
  return trace;
}

const ShadowMemory::Page* ShadowMemory::find(uint64_t address) const {
  const auto found = pages_.find(address / kPageBytes);
  return found != pages_.end() ? &found->second : nullptr;
}

size_t ShadowMemory::bytesUsed() const {
  size_t bytes = pages_.size() * sizeof(Page);
  for (const auto& pool : pools_) bytes += pool->capacity() * sizeof(Trace);
  return bytes;
}

void ShadowMemory::absorb(ShadowMemory other) {
  if (pages_.empty()) {
    *this = std::move(other);
    return;
  }
  for (const auto& [number, theirs] : other.pages_) {
    Page& own = pages_[number];
    for (uint64_t line = 0; line < kPageBytes; line += kLineBytes) {
      for (const Trace* trace = theirs.tracesAt(line); trace != nullptr; trace = trace->next)
        own.mark(line, trace->bytes, trace->tag, trace->actor, *pools_.front());
    }
  }
}

}  // namespace ingot::runtime
