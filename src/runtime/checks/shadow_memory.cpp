#include "runtime/checks/shadow_memory.hpp"

namespace ingot::runtime {

Trace& ShadowMemory::add(Trace*& list, uint32_t site, bool isAtomic) {
  unsigned length = 0;
  Trace* alike = nullptr;
  for (Trace* trace = list; trace != nullptr; trace = trace->next, ++length) {
    if (trace->isAtomic == isAtomic) alike = trace;
  }
  if (length >= maxSites_ && alike != nullptr) {
    alike->hasOtherSites = 1;
    return *alike;
  }
  const size_t index = traceCount_++;
  if (index / kChunkTraces == chunks_.size())
    chunks_.push_back(std::make_unique_for_overwrite<std::array<Trace, kChunkTraces>>());
  Trace& trace = (*chunks_[index / kChunkTraces])[index % kChunkTraces];
  return trace = {.site = site, .isAtomic = isAtomic, .next = std::exchange(list, &trace)};
}

void ShadowMemory::clear() {
  if (pages_.empty()) return;
  pages_ = {};
  recent_ = {};
  traceCount_ = 0;
}

}  // namespace ingot::runtime
