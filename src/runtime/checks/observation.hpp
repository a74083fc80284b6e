// What a checked kernel tells the host, in terms of the dispatch.
#pragma once

#include <bit>

#include "runtime/checks/bound_arguments.hpp"

namespace ingot::runtime {

struct ThreadPlace {
  abi::Size3 thread;
  abi::Size3 group;
};

inline abi::Size3 positionOf(uint64_t index, const abi::Size3& size) {
  return {static_cast<uint32_t>(index % size[0]), static_cast<uint32_t>(index / size[0] % size[1]),
          static_cast<uint32_t>(index / size[0] / size[1])};
}

// The threadgroup that is running.
struct RunningGroup {
  const BoundArguments* arguments = nullptr;
  abi::Size3 position{};
  abi::Size3 size{};

  // Where threadgroups share a vector, `thread` counts on through those after this one.
  ThreadPlace placeOf(uint32_t thread) const {
    const auto threads = static_cast<uint32_t>(abi::volume(size));
    return {positionOf(thread % threads, size),
            {position[0] + thread / threads, position[1], position[2]}};
  }
};

// What one thread does at a site. The address and the size are for a site that is an access.
struct Action {
  const abi::Site* site;
  uint32_t thread;
  uint64_t address = 0;
  uint64_t bytes = 0;
};

// What some lanes of one SIMD-group do at a site.
struct Observation {
  const abi::Site& site;
  uint32_t siteIndex;
  uint32_t simdGroup;
  uint32_t lanes;
  const uint64_t* addresses;  // Beside `sizes`, the two would be copied as one, which stalls.
  std::span<const int32_t> offsets;
  std::span<const abi::Footprint::Run> runs;  // If there are any, they cover the accesses.
  const uint64_t* sizes;                      // Null if the site gives them.
  uint32_t laneBytes;                         // As a Footprint's.

  template <class Visit>
  void forEachLane(Visit visit) const {
    for (uint32_t left = lanes; left != 0; left &= left - 1) visit(std::countr_zero(left));
  }

  Action first() const { return {&site, simdGroup * abi::kSimdWidth + std::countr_zero(lanes)}; }

  // One action may stand for several of a loop's accesses, side by side.
  template <class Visit>
  [[gnu::always_inline]] void forEachStretch(Visit visit) const {
    for (uint32_t left = lanes; left != 0; left &= left - 1) {
      const uint32_t lane = std::countr_zero(left);
      const uint64_t bytes = sizes != nullptr ? sizes[lane] : site.bytes;
      if (bytes == 0) continue;
      for (const int32_t offset : offsets)
        visit(Action{&site, simdGroup * abi::kSimdWidth + lane, addresses[lane] + offset, bytes});
    }
  }

  // It leaves out those that touch nothing from `begin` up to `end`.
  template <class Visit>
  void forEachAccess(Visit visit, uint64_t begin = 0, uint64_t end = UINT64_MAX) const {
    forEachStretch([&](Action access) {
      const uint64_t stop = std::min(access.address + access.bytes, end);
      if (stop <= begin) return;
      if (site.bytes != 0) access.bytes = site.bytes;
      if (begin > access.address) access.address = begin - (begin - access.address) % access.bytes;
      for (; access.address < stop; access.address += access.bytes) visit(access);
    });
  }
};

}  // namespace ingot::runtime
