#include "runtime/checks/races/pack_detector.hpp"

#include <algorithm>
#include <utility>

namespace ingot::runtime {

PackDetector::Kept::Kept(const Observation& seen) : original(seen) {
  std::copy_n(seen.addresses, abi::kSimdWidth, addresses.begin());
  if (seen.sizes != nullptr) std::copy_n(seen.sizes, abi::kSimdWidth, sizes.begin());
}

Observation PackDetector::Kept::seen() const {
  Observation seen = original;
  seen.addresses = addresses.data();
  if (seen.sizes != nullptr) seen.sizes = sizes.data();
  return seen;
}

void PackDetector::beginPack(uint64_t firstGroup, uint32_t threadsPerGroup, uint32_t firstSite) {
  firstGroup_ = firstGroup;
  threadsPerGroup_ = threadsPerGroup;
  firstSite_ = firstSite;
  accesses_.clear();
}

void PackDetector::add(const Observation& seen) { accesses_.emplace_back(seen); }

void PackDetector::blame(const Observation& seen, uint64_t line, ByteSet bytes) {
  // Calls visit(group, bytes) for each lane that touches some of the bytes.
  const auto forEachPart = [&](const Observation& access, auto visit) {
    access.forEachStretch([&](const Action& stretch) {
      if (const ByteSet part = bytesIn(line, stretch.address, stretch.bytes) & bytes)
        visit(stretch.thread / threadsPerGroup_, part);
    });
  };
  std::array<ByteSet, abi::kSimdWidth> ofGroup{};
  ByteSet ofAny = 0;
  ByteSet ofSeveral = 0;
  forEachPart(seen, [&](uint32_t group, ByteSet part) {
    ofSeveral |= part & ofAny & ~ofGroup[group];
    ofAny |= part;
    ofGroup[group] |= part;
  });

  uint32_t site = UINT32_MAX;
  ByteSet blamed = 0;  // One rival for each byte is enough from one site.
  for (const Kept& kept : accesses_) {
    const AccessKind kind = kindOf(kept.original.site);
    if (!conflict(kind, kindOf(seen.site))) continue;
    if (std::exchange(site, kept.original.siteIndex) != kept.original.siteIndex) blamed = 0;
    forEachPart(kept.seen(), [&](uint32_t group, ByteSet part) {
      const ByteSet contested = part & (ofSeveral | ~ofGroup[group]) & ~blamed;
      if (contested == 0) return;
      blamed |= contested;
      Observation others = seen;
      others.lanes &= ~(((1U << threadsPerGroup_) - 1) << group * threadsPerGroup_);
      conflicts_.blame(others, line, contested,
                       {firstSite_ + site, kind, actorOf(firstGroup_ + group, 0)});
    });
  }
}

}  // namespace ingot::runtime
