#pragma once

#include "runtime/checks/observation.hpp"
#include "runtime/checks/races/byte_sets.hpp"

namespace ingot::runtime {

// Calls visit(line, bytes) for all that an observed access touches. A line may come more than once.
template <class Visit>
[[gnu::always_inline]] inline void forEachTouchedLine(const Observation& seen, Visit visit) {
  // Lanes often share lines even where the compiler could not tell, so neighbours are gathered
  // first.
  uint64_t current = 0;
  ByteSet gathered = 0;
  const auto gather = [&](uint64_t line, ByteSet bytes) __attribute__((always_inline)) {
    if (line != current) {
      if (gathered != 0) visit(current, gathered);
      current = line;
      gathered = 0;
    }
    gathered |= bytes;
  };
  const auto gatherFrom = [&](uint64_t address, ByteSet bytes) __attribute__((always_inline)) {
    const uint64_t skipped = address % kLineBytes;
    gather(address - skipped, bytes << skipped);
    if (const ByteSet beyond = bytes >> 1 >> (kLineBytes - 1 - skipped)) [[unlikely]]
      gather(address - skipped + kLineBytes, beyond);
  };
  if (!seen.runs.empty()) {
    for (const abi::Footprint::Run& run : seen.runs)
      gatherFrom(seen.addresses[run.lane] + run.offset, run.bytes);
  } else if (seen.laneBytes != 0 && seen.laneBytes <= kLineBytes) {
    const ByteSet bytes = kWholeLine >> (kLineBytes - seen.laneBytes);
    const int64_t offset = seen.offsets.front();
    for (uint32_t left = seen.lanes; left != 0; left &= left - 1)
      gatherFrom(seen.addresses[std::countr_zero(left)] + offset, bytes);
  } else {
    // Lanes often sweep the same bytes.
    Action last{};
    seen.forEachStretch([&](const Action& stretch) __attribute__((always_inline)) {
      if (stretch.address != last.address || stretch.bytes != last.bytes)
        forEachLine(stretch.address, stretch.bytes, gather);
      last = stretch;
    });
  }
  if (gathered != 0) visit(current, gathered);
}

}  // namespace ingot::runtime
