#include "runtime/checks/race_detector.hpp"

#include <fmt/ranges.h>

#include <cstring>

namespace ingot::runtime {
namespace {

constexpr uint64_t kMaxSimdGroups = abi::kMaxThreadsPerGroup / abi::kSimdWidth;

// Calls visit(line, bytes) for each line of a stretch that is not empty.
template <class Visit>
[[gnu::always_inline]] inline void forEachLine(uint64_t address, uint64_t size, Visit visit) {
  const uint64_t last = address + size - 1;
  uint64_t line = address - address % kLineBytes;
  ByteSet bytes = ~ByteSet{0} << address % kLineBytes;
  for (;; line += kLineBytes, bytes = ~ByteSet{0}) {
    const bool isLast = last - line < kLineBytes;
    visit(line, isLast ? bytes & ~ByteSet{0} >> (kLineBytes - 1 - last % kLineBytes) : bytes);
    if (isLast) return;
  }
}

ByteSet bytesIn(uint64_t line, const Action& access) {
  ByteSet found = 0;
  forEachLine(access.address, access.bytes, [&](uint64_t own, ByteSet bytes) {
    if (own == line) found = bytes;
  });
  return found;
}

ByteSet ofOwnGroup(const ScopedBytes& bytes) {
  return bytes[kTurn] | bytes[kInterval] | bytes[kGroup];
}

}  // namespace

void RaceDetector::beginPhase() {
  clock_.begin(kPhase);
  deviceShadow_.clear();
}

void RaceDetector::transfer(uint64_t address, uint64_t bytes, bool isWrite) {
  forEachLine(address, bytes, [&](uint64_t start, ByteSet touched) {
    Line& line = deviceShadow_.lineAt(start);
    deviceShadow_.traceOf(isWrite ? line.writes : line.reads, isWrite, false).bytes[kPhase] |=
        touched;
  });
}

void RaceDetector::beginDispatch(const abi::Grid& grid) {
  clock_.begin(kDispatch);
  groupShadow_.clear();
  const abi::Checks& checks = group_.pipeline->usage().checks;
  const auto [found, isNew] = firstSites_.try_emplace(group_.pipeline, sites_.size());
  if (isNew) {
    for (const abi::Site& site : checks.sites) sites_.push_back({group_.pipeline, &site});
  }
  firstSite_ = found->second;
  groups_ = grid.groups;
  groupsMayBeOrdered_ = checks.hasFences;
}

void RaceDetector::beginGroup() {
  clock_.begin(kGroup);
  const auto [x, y, z] = group_.position;
  actor_ = ((uint64_t{z} * groups_[1] + y) * groups_[0] + x) * kMaxSimdGroups;
}

void RaceDetector::beginTurn(uint32_t simdGroup, bool beginsInterval) {
  clock_.begin(beginsInterval ? kInterval : kTurn);
  actor_ += simdGroup - actor_ % kMaxSimdGroups;
}

// Returns the bytes that this threadgroup has touched from the list's sites.
template <bool kIsInGroupMemory>
[[gnu::always_inline]] inline ByteSet RaceDetector::compare(const Observation& seen,
                                                            const Trace* list, uint64_t line,
                                                            ByteSet bytes) {
  ByteSet own = 0;
  for (const Trace* trace = list; trace != nullptr; trace = trace->next) {
    const ScopedBytes earlier = trace->seenFrom(clock_);
    own |= ofOwnGroup(earlier);
    ByteSet unordered = earlier[kInterval];
    if (!kIsInGroupMemory)
      unordered |= earlier[kPhase] | (groupsMayBeOrdered_ ? 0 : earlier[kDispatch]);
    if ((unordered & bytes) != 0 && !(trace->isAtomic && seen.site.isAtomic)) [[unlikely]]
      blame(seen, *trace, line, unordered & bytes);
  }
  return own;
}

template <bool kIsInGroupMemory>
[[gnu::always_inline]] inline void RaceDetector::touch(const Observation& seen, uint64_t line,
                                                       ByteSet bytes) {
  const abi::Site& site = seen.site;
  ShadowMemory& shadow = kIsInGroupMemory ? groupShadow_ : deviceShadow_;
  Line& lists = shadow.lineAt(line);
  const ByteSet written = compare<kIsInGroupMemory>(seen, lists.writes, line, bytes);
  if (site.isWrite) compare<kIsInGroupMemory>(seen, lists.reads, line, bytes);
  if (kIsInGroupMemory && (bytes & ~written) != 0 && (!site.isWrite || site.isUpdate)) [[unlikely]]
    findUninitialized(seen);

  Trace& own = shadow.traceOf(site.isWrite ? lists.writes : lists.reads,
                              firstSite_ + seen.siteIndex, site.isAtomic);
  if (own.time != clock_.now()) {
    own.bytes = own.seenFrom(clock_);
    own.time = clock_.now();
    own.latestActor = actor_;
  }
  own.bytes[kTurn] |= bytes;
}

template <bool kIsInGroupMemory>
void RaceDetector::touchAll(const Observation& seen) {
  for (const auto [lane, offset, size] : seen.runs) {
    forEachLine(seen.addresses[lane] + offset, size,
                [&](uint64_t line, ByteSet bytes)
                    __attribute__((always_inline)) { touch<kIsInGroupMemory>(seen, line, bytes); });
  }
  if (!seen.runs.empty()) return;

  // Scattered lanes often share lines all the same, so their bytes are gathered first.
  std::array<std::pair<uint64_t, ByteSet>, 32> gathered;
  uint32_t used = 0;
  const auto flush = [&](size_t slot) {
    touch<kIsInGroupMemory>(seen, gathered[slot].first, gathered[slot].second);
  };
  seen.forEachAccess([&](const Action& access) {
    forEachLine(access.address, access.bytes, [&](uint64_t line, ByteSet bytes) {
      const size_t slot = line / kLineBytes % gathered.size();
      const ByteSet isUsed = used >> slot & 1;
      if ((isUsed & (gathered[slot].first != line)) != 0) [[unlikely]] {
        flush(slot);
        gathered[slot].second = 0;
      }
      gathered[slot] = {line, (gathered[slot].second & -isUsed) | bytes};
      used |= 1U << slot;
    });
  });
  for (; used != 0; used &= used - 1) flush(std::countr_zero(used));
}

void RaceDetector::access(const Observation& seen) {
  hasSoughtUninitialized_ = false;
  seen.site.isInGroupMemory ? touchAll<true>(seen) : touchAll<false>(seen);
}

void RaceDetector::blame(const Observation& seen, const Trace& earlier, uint64_t line,
                         ByteSet bytes) {
  const Scope shared = clock_.sharedWith(earlier.time);
  const bool mayBeHarmless = forgivesSameValue_ && seen.site.isWrite && !seen.site.isAtomic &&
                             sites_[earlier.site].site->isWrite;
  seen.forEachAccess([&](const Action& access) {
    const ByteSet common = bytesIn(line, access) & bytes;
    if (common == 0) return;
    const auto isAt = [&](Scope scope) { return (earlier.seenFrom(clock_)[scope] & common) != 0; };
    Scope scope = isAt(kDispatch) && !groupsMayBeOrdered_ ? kDispatch : kPhase;
    if (isAt(kInterval)) scope = kInterval;
    const Conflict conflict{access, earlier, scope,
                            scope == shared && (earlier.bytes[kTurn] & common) != 0};
    if (!mayBeHarmless) return note(conflict);
    Doubt& doubt = doubts_.emplace_back(Doubt{conflict, line, common});
    const int first = std::countr_zero(common);
    std::memcpy(&doubt.before[first], reinterpret_cast<const void*>(line + first),
                std::bit_width(common) - first);
  });
}

void RaceDetector::settleDoubts() {
  for (const Doubt& doubt : doubts_) {
    const auto* now = reinterpret_cast<const std::byte*>(doubt.line);
    for (ByteSet left = doubt.bytes; left != 0; left &= left - 1) {
      if (now[std::countr_zero(left)] == doubt.before[std::countr_zero(left)]) continue;
      note(doubt.conflict);
      break;
    }
  }
  doubts_.clear();
}

// Copies take padding along, so one written byte is enough.
void RaceDetector::findUninitialized(const Observation& seen) {
  if (std::exchange(hasSoughtUninitialized_, true)) return;
  seen.forEachAccess([&](const Action& access) {
    bool isWritten = false;
    forEachLine(access.address, access.bytes, [&](uint64_t line, ByteSet bytes) {
      for (const Trace* trace = groupShadow_.lineAt(line).writes; trace != nullptr;
           trace = trace->next)
        isWritten |= (ofOwnGroup(trace->seenFrom(clock_)) & bytes) != 0;
    });
    if (!isWritten)
      log_.noteAccess("uninitialized-read", access, [] { return ", which nothing has written"; });
  });
}

void RaceDetector::note(const Conflict& conflict) {
  log_.noteConflict(conflict.scope == kPhase ? "missing-barrier" : "data-race", conflict.access,
                    *sites_[conflict.earlier.site].site, [&] {
                      return describeRival(conflict) +
                             (conflict.earlier.hasOtherSites ? " (here or at another place)" : "");
                    });
}

std::string RaceDetector::describeRival(const Conflict& conflict) const {
  const uint64_t actor = conflict.earlier.latestActor;
  if (conflict.scope == kInterval)
    return conflict.isWithLatest ? fmt::format("SIMD-group {}", actor % kMaxSimdGroups)
                                 : "another SIMD-group";
  if (conflict.scope == kDispatch) {
    if (!conflict.isWithLatest) return "another threadgroup";
    return fmt::format("SIMD-group {} of threadgroup ({})", actor % kMaxSimdGroups,
                       fmt::join(positionOf(actor / kMaxSimdGroups, groups_), ", "));
  }
  const Pipeline* other = sites_[conflict.earlier.site].pipeline;
  if (other == nullptr) return "a copy or a fill";
  return "an earlier dispatch, of kernel " + other->recipe().kernel.linkedName() + ",";
}

}  // namespace ingot::runtime
