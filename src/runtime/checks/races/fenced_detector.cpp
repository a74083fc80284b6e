#include "runtime/checks/races/fenced_detector.hpp"

#include <utility>

#include "runtime/checks/races/touched_lines.hpp"

namespace ingot::runtime {
namespace {

// Past this many on one line, the oldest accesses are forgotten.
constexpr size_t kMostAccesses = 64;

// Whether all that conflicts with the second kind also conflicts with the first.
bool subsumes(AccessKind first, AccessKind second) { return first == kWrite || first == second; }

}  // namespace

void FencedDetector::beginGroup(uint64_t index, uint32_t simdGroups) {
  group_ = index;
  interval_ = 0;
  simdGroups_.assign(simdGroups, {});
  groupMemory_ = {};
}

void FencedDetector::beginTurn(uint32_t simdGroup, bool beginsInterval) {
  simdGroup_ = simdGroup;
  if (beginsInterval) passBarrier();
}

void FencedDetector::passBarrier() {
  ++interval_;
  const std::scoped_lock lock(shared_.mutex);
  FenceGraph& graph = shared_.graph;
  const FenceGraph::Node* acquired = nullptr;
  SimdGroup all;
  for (const SimdGroup& each : simdGroups_) {
    acquired = graph.join(acquired, each.acquired.node());
    for (const Scope scope : {kWithinGroup, kDeviceWide}) {
      all.read[scope] = graph.join(all.read[scope], each.read[scope]);
      all.released[scope] = graph.join(all.released[scope], each.released[scope]);
    }
  }
  for (SimdGroup& each : simdGroups_) {
    each.acquired.advanceTo(acquired);
    each.read = all.read;
    each.released = all.released;
    each.hasNews = true;
  }
}

void FencedDetector::settle() {
  if (variablesBeingRead_.empty()) return;
  SimdGroup& own = simdGroups_[simdGroup_];
  const std::scoped_lock lock(shared_.mutex);
  for (const Scope scope : {kWithinGroup, kDeviceWide}) {
    const auto& variables = (scope == kDeviceWide ? shared_.device : groupMemory_).variables;
    for (const uint64_t address : variablesBeingRead_) {
      if (const auto found = variables.find(address); found != variables.end())
        own.read[scope] = shared_.graph.join(own.read[scope], found->second);
    }
  }
  variablesBeingRead_.clear();
}

void FencedDetector::fence(const abi::Site& site) {
  SimdGroup& own = simdGroups_[simdGroup_];
  const std::scoped_lock lock(shared_.mutex);
  FenceGraph& graph = shared_.graph;
  if (site.acquires) {
    const FenceGraph::Node* acquired = graph.join(own.acquired.node(), own.read[kWithinGroup]);
    if (site.isDeviceWide)
      acquired = graph.join(acquired, std::exchange(own.read[kDeviceWide], nullptr));
    own.read[kWithinGroup] = nullptr;
    own.hasNews |= acquired != own.acquired.node();
    own.acquired.advanceTo(acquired);
  }
  if (!site.releases || !own.hasNews) return;
  own.released[kWithinGroup] = graph.release(now(), own.acquired.node());
  if (!site.isDeviceWide) return;
  own.released[kDeviceWide] = own.released[kWithinGroup];
  own.hasNews = false;
}

void FencedDetector::access(const Observation& seen) {
  forEachTouchedLine(seen, [&](uint64_t line, ByteSet bytes) { touch(seen, line, bytes); });
  if (seen.site.isAtomic) passOnReleases(seen);
  simdGroups_[simdGroup_].hasNews |= kindOf(seen.site) != kAtomicRead;
}

void FencedDetector::touch(const Observation& seen, uint64_t line, ByteSet bytes) {
  const AccessKind kind = kindOf(seen.site);
  std::vector<std::pair<ByteSet, Rival>> rivals;
  std::unique_lock lock(shared_.mutex, std::defer_lock);
  if (!seen.site.isInGroupMemory) lock.lock();
  std::vector<Memory::Access>& accesses = (lock ? shared_.device : groupMemory_).lines[line];
  const Moment moment = now();
  for (Memory::Access& earlier : accesses) {
    if ((earlier.bytes & bytes) == 0) continue;
    const bool isRival = conflict(kind, earlier.kind);
    if (earlier.moment.precedes(moment) ||
        (isRival && simdGroups_[simdGroup_].acquired.covers(earlier.moment))) {
      if (subsumes(kind, earlier.kind)) earlier.bytes &= ~bytes;
    } else if (isRival) {
      rivals.emplace_back(
          earlier.bytes & bytes,
          Rival{earlier.site, earlier.kind, actorOf(earlier.moment.group, earlier.moment.simdGroup),
                earlier.moment.group == group_});
    }
  }
  std::erase_if(accesses, [](const Memory::Access& earlier) { return earlier.bytes == 0; });
  if (accesses.size() == kMostAccesses) accesses.erase(accesses.begin());
  accesses.push_back({bytes, moment, firstSite_ + seen.siteIndex, kind});
  if (lock) lock.unlock();
  for (const auto& [common, rival] : rivals) conflicts_.blame(seen, line, common, rival);
}

// A write is observed before it happens, so a reader that sees its value sees the release too.
void FencedDetector::passOnReleases(const Observation& seen) {
  const SimdGroup& own = simdGroups_[simdGroup_];
  const std::scoped_lock lock(shared_.mutex);
  seen.forEachAccess([&](const Action& access) {
    variablesBeingRead_.push_back(access.address);
    for (const Scope scope : {kWithinGroup, kDeviceWide}) {
      if (!seen.site.isWrite || own.released[scope] == nullptr ||
          (scope == kDeviceWide && seen.site.isInGroupMemory))
        continue;
      const FenceGraph::Node*& variable =
          (scope == kDeviceWide ? shared_.device : groupMemory_).variables[access.address];
      variable = shared_.graph.join(variable, own.released[scope]);
    }
  });
}

}  // namespace ingot::runtime
