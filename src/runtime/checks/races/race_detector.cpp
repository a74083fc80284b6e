#include "runtime/checks/races/race_detector.hpp"

#include <utility>

#include "runtime/checks/races/touched_lines.hpp"

namespace ingot::runtime {
namespace {

bool isSameGroup(uint32_t first, uint32_t second) {
  return first < Trace::kSeveralActors &&
         first / kSimdGroupsPerActor == second / kSimdGroupsPerActor;
}

// The bytes that other threadgroups have touched, given all the traces and one group's part in
// them. A threadgroup marks a byte once for each kind of access.
BytesByKind bytesOfOthers(const Trace* traces, const BytesByKind& own) {
  BytesByKind once{};
  BytesByKind others{};
  for (const Trace* trace = traces; trace != nullptr; trace = trace->next) {
    const AccessKind kind = trace->kind();
    const ByteSet bytes = trace->bytes;
    others[kind] |= (once[kind] & bytes) | trace->repeated | (bytes & ~own[kind]);
    once[kind] |= bytes;
  }
  return others;
}

ByteSet writtenIn(const BytesByKind& bytes) { return bytes[kWrite] | bytes[kAtomicWrite]; }

}  // namespace

void RaceDetector::beginDispatch(CommandShadow& shadow, std::span<const abi::Site> sites,
                                 uint32_t firstSite, bool findsInnerRaces) {
  ++dispatch_;
  shadow_ = &shadow;
  pool_ = &shadow.addPool();
  sites_ = sites;
  firstSite_ = firstSite;
  findsInnerRaces_ = findsInnerRaces;
}

void RaceDetector::beginGroup(uint64_t index, uint32_t simdGroups) {
  lines_.beginGroup();
  group_ = index;
  hasRivalsInGroup_ = findsInnerRaces_ && simdGroups > 1;
  isPack_ = false;
}

void RaceDetector::beginPack(uint64_t index, uint32_t threadsPerGroup) {
  beginGroup(index, 1);
  isPack_ = true;
  pack_.beginPack(index, threadsPerGroup, firstSite_);
}

void RaceDetector::beginTurn(uint32_t simdGroup, bool beginsInterval) {
  beginsInterval ? lines_.beginInterval() : lines_.beginTurn();
  actor_ = actorOf(group_, isPack_ ? kPackedGroups : simdGroup);
}

[[gnu::always_inline]] inline const CommandShadow::Page& RaceDetector::pageAt(uint64_t address) {
  const uint64_t number = address / ShadowMemory::kPageBytes;
  RecentPage& recent = recentPages_[number & (recentPages_.size() - 1)];
  if (recent.number != number || recent.dispatch != dispatch_) [[unlikely]]
    recent = {number, dispatch_, &shadow_->pageAt(address)};
  return *recent.page;
}

template <AccessKind kKind>
[[gnu::always_inline]] inline void RaceDetector::publish(const Observation& seen, uint64_t address,
                                                         ByteSet bytes, BytesByKind& own) {
  const CommandShadow::Page& page = pageAt(address);
  const Conflicts::Range pending = conflicts_.pending();
  if (writes(kKind)) {
    conflicts_.setPending({pending.end != 0 ? std::min(pending.begin, address) : address,
                           std::max(pending.end, address + kLineBytes)});
  }
  // Each thread marks before it looks, so of two that race at least one sees the other.
  Trace& trace = page.own->mark(address, bytes, Trace::tagOf(firstSite_ + seen.siteIndex, kKind),
                                actor_, *pool_);
  own[kKind] |= bytes;
  const Trace* traces = page.own->tracesAt(address);
  // Most lines have one trace, which can conflict only where it has been marked twice.
  if (traces != &trace || trace.next != nullptr ||
      (kKind == kWrite && (trace.repeated & bytes) != 0)) {
    const BytesByKind others = bytesOfOthers(traces, own);
    if (const ByteSet contested = rivalsOf(kKind, others) & bytes) {
      if ((bytes & ~writtenIn(others)) == 0) conflicts_.setPending(pending);
      // The next write of these bytes may have another value.
      if (kKind == kWrite) own[kKind] &= ~(contested & writtenIn(others));
      if (findsInnerRaces_) blameGroups(seen, traces, address, contested);
    }
  }
  if (const uint32_t actor = trace.actor.load(std::memory_order_relaxed);
      actor < Trace::kSeveralActors && !isSameGroup(actor, actor_))
    trace.actor.store(Trace::kSeveralActors, std::memory_order_relaxed);
  if (!page.earlier.empty()) blameEarlierWork(seen, page, address, bytes);
}

// Whether several threadgroups have touched these bytes from this site, and no other site has
// touched the line. Whatever races with this access then races with one of theirs too.
[[gnu::always_inline]] inline bool RaceDetector::isOldNews(const Observation& seen,
                                                           uint64_t address, ByteSet bytes,
                                                           AccessKind kind) {
  const CommandShadow::Page& page = pageAt(address);
  const Trace* trace = page.own->tracesAt(address);
  return trace != nullptr && trace->tag == Trace::tagOf(firstSite_ + seen.siteIndex, kind) &&
         (bytes & ~trace->repeated) == 0 && trace->next == nullptr && page.earlier.empty();
}

template <bool kIsInGroupMemory, AccessKind kKind>
[[gnu::always_inline]] inline void RaceDetector::touch(const Observation& seen, uint64_t address,
                                                       ByteSet bytes) {
  // Atomic variables are what many threadgroups share.
  if (!kIsInGroupMemory && kKind >= kAtomicRead && isOldNews(seen, address, bytes, kKind)) return;
  GroupLines::Line& line =
      kIsInGroupMemory ? lines_.inGroupMemory(address) : lines_.inDeviceMemory(address);
  if (hasRivalsInGroup_) {
    if (const ByteSet contested = rivalsOf(kKind, line.ofRivals) & bytes) [[unlikely]]
      blameSimdGroups(seen, line, address, contested);
    if ((bytes & ~line.ofInterval[kKind]) != 0) {
      line.ofInterval[kKind] |= bytes;
      lines_.addTouch(line, bytes, seen.siteIndex, seen.simdGroup);
    }
  }
  if constexpr (!kIsInGroupMemory) {
    if (const ByteSet contested = isPack_ ? rivalsOf(kKind, line.ofGroup) & bytes : 0)
      pack_.blame(seen, address, contested);
    if (const ByteSet fresh = bytes & ~line.ofGroup[kKind])
      publish<kKind>(seen, address, fresh, line.ofGroup);
  } else {
    if (kKind != kWrite && (bytes & ~line.ofGroup[kWrite]) != 0) [[unlikely]]
      findUninitialized(seen);
    if (writes(kKind)) line.ofGroup[kWrite] |= bytes;
  }
}

template <bool kIsInGroupMemory, AccessKind kKind>
void RaceDetector::touchAll(const Observation& seen) {
  forEachTouchedLine(seen, [&](uint64_t address, ByteSet bytes) __attribute__((always_inline)) {
    touch<kIsInGroupMemory, kKind>(seen, address, bytes);
  });
  if (!kIsInGroupMemory && isPack_) pack_.add(seen);
}

void RaceDetector::access(const Observation& seen) {
  hasSoughtUninitialized_ = seen.site.isWrite && !seen.site.isUpdate;
  const bool isInGroupMemory = seen.site.isInGroupMemory;
  switch (kindOf(seen.site)) {
    case kRead: return isInGroupMemory ? touchAll<true, kRead>(seen) : touchAll<false, kRead>(seen);
    case kWrite:
      return isInGroupMemory ? touchAll<true, kWrite>(seen) : touchAll<false, kWrite>(seen);
    case kAtomicRead:
      return isInGroupMemory ? touchAll<true, kAtomicRead>(seen)
                             : touchAll<false, kAtomicRead>(seen);
    default:
      return isInGroupMemory ? touchAll<true, kAtomicWrite>(seen)
                             : touchAll<false, kAtomicWrite>(seen);
  }
}

uint32_t RaceDetector::readUnwritten(const Observation& seen) {
  const uint32_t tag = Trace::tagOf(firstSite_ + seen.siteIndex, kindOf(seen.site));
  uint32_t count = 0;
  forEachTouchedLine(seen, [&](uint64_t address, ByteSet bytes) __attribute__((always_inline)) {
    const CommandShadow::Page& page = pageAt(address);
    page.own->markUnwrittenRead(address, bytes, tag, *pool_);
    if (!page.earlier.empty()) blameEarlierWork(seen, page, address, bytes);
    ++count;
  });
  return count;
}

void RaceDetector::blameSimdGroups(const Observation& seen, const GroupLines::Line& line,
                                   uint64_t address, ByteSet bytes) {
  for (uint32_t index = line.lastTouch; index != 0;) {
    const GroupLines::Touch& touch = lines_.touch(index);
    index = touch.previous;
    const AccessKind kind = kindOf(sites_[touch.site]);
    if (touch.simdGroup == seen.simdGroup || (touch.bytes & bytes) == 0 ||
        !conflict(kind, kindOf(seen.site)))
      continue;
    conflicts_.blame(seen, address, touch.bytes & bytes,
                     {firstSite_ + touch.site, kind, touch.simdGroup, /*isInOwnGroup=*/true});
  }
}

void RaceDetector::blameGroups(const Observation& seen, const Trace* traces, uint64_t address,
                               ByteSet bytes) {
  const uint32_t ownTag = Trace::tagOf(firstSite_ + seen.siteIndex, kindOf(seen.site));
  for (const Trace* trace = traces; trace != nullptr; trace = trace->next) {
    if (!conflict(trace->kind(), kindOf(seen.site))) continue;
    const uint32_t actor = trace->actor;
    const bool hasOwnPart = trace->tag == ownTag || isSameGroup(actor, actor_);
    const ByteSet common = (hasOwnPart ? trace->repeated : trace->bytes) & bytes;
    if (common == 0) continue;
    conflicts_.blame(
        seen, address, common,
        {trace->site(), trace->kind(), isSameGroup(actor, actor_) ? Trace::kSeveralActors : actor});
  }
}

void RaceDetector::blameEarlierWork(const Observation& seen, const CommandShadow::Page& page,
                                    uint64_t address, ByteSet bytes) {
  shadow_->forEachRival(page, address, bytes, kindOf(seen.site),
                        [&](const EarlierWork& work, const Trace& trace, ByteSet common) {
                          conflicts_.blame(seen, address, common,
                                           {trace.site(), trace.kind(), trace.actor, false, &work});
                        });
}

// Copies take padding along, so one written byte is enough.
void RaceDetector::findUninitialized(const Observation& seen) {
  if (std::exchange(hasSoughtUninitialized_, true)) return;
  seen.forEachAccess([&](const Action& access) {
    bool isWritten = false;
    forEachLine(access.address, access.bytes, [&](uint64_t address, ByteSet bytes) {
      isWritten |= (lines_.inGroupMemory(address).ofGroup[kWrite] & bytes) != 0;
    });
    if (!isWritten)
      log_.noteAccess("uninitialized-read", access, [] { return ", which nothing has written"; });
  });
}

}  // namespace ingot::runtime
