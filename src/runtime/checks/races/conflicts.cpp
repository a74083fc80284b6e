#include "runtime/checks/races/conflicts.hpp"

#include <fmt/ranges.h>

#include <cstring>
#include <thread>

#include "runtime/checks/races/site_table.hpp"
#include "support/clock.hpp"

namespace ingot::runtime {

Conflicts::Conflicts(FindingLog& log, bool forgivesSameValue)
    : log_(log), forgivesSameValue_(forgivesSameValue) {
  while (!first_.compare_exchange_weak(next_, this)) {
  }
}

void Conflicts::beginDispatch(const abi::Size3& groups) {
  groups_ = groups;
  possibleRaces_.clear();  // A fault may have left some.
}

// Returns false if some write is still pending. Its thread may be waiting for this one.
bool Conflicts::awaitOthersWrites(uint64_t line) const {
  constexpr uint64_t kPatienceNanoseconds = 200'000;
  std::optional<uint64_t> deadline;
  for (const Conflicts* other = first_; other != nullptr; other = other->next_) {
    const uint64_t settlings = other->settlings_;
    const auto isPending = [&] {
      const auto [begin, end] = other->pending();
      return line >= begin && line < end && other->settlings_ == settlings;
    };
    while (other != this && isPending()) {
      if (!deadline) deadline = hostNanoseconds() + kPatienceNanoseconds;
      if (hostNanoseconds() > *deadline) return false;
      std::this_thread::yield();
    }
  }
  return true;
}

// An atomic update within the dispatch races with a write whichever is first, and its result may
// not be in memory yet.
bool Conflicts::mayBeHarmless(const abi::Site& site, const Rival& rival) const {
  return forgivesSameValue_ && kindOf(site) == kWrite && writes(rival.kind) &&
         (rival.kind == kWrite || rival.work != nullptr || !siteNumbered(rival.site).site.isUpdate);
}

void Conflicts::blame(const Observation& seen, uint64_t line, ByteSet bytes, const Rival& rival) {
  const bool isUndecided = mayBeHarmless(seen.site, rival);
  if (isUndecided && !rival.isInOwnGroup && rival.work == nullptr && !awaitOthersWrites(line))
    return;
  const auto blameOne = [&](const Action& access) {
    const ByteSet common = bytesIn(line, access.address, access.bytes) & bytes;
    if (common == 0) return;
    if (!isUndecided) return note(access, rival);
    PossibleRace& race = possibleRaces_.emplace_back(PossibleRace{access, rival, line, common});
    const int first = std::countr_zero(common);
    std::memcpy(&race.before[first], reinterpret_cast<const void*>(line + first),
                std::bit_width(common) - first);
  };
  seen.forEachAccess(blameOne, line, line + kLineBytes);
}

void Conflicts::settlePossibleRaces() {
  for (const PossibleRace& race : possibleRaces_) {
    const auto* now = reinterpret_cast<const std::byte*>(race.line);
    for (ByteSet left = race.bytes; left != 0; left &= left - 1) {
      if (now[std::countr_zero(left)] == race.before[std::countr_zero(left)]) continue;
      note(race.access, race.rival);
      break;
    }
  }
  possibleRaces_.clear();
}

void Conflicts::note(const Action& access, const Rival& rival) {
  log_.noteConflict(rival.work != nullptr ? "missing-barrier" : "data-race", access,
                    siteNumbered(rival.site).site, [&] {
                      return describe(rival) + (rival.actor == Trace::kSeveralSites
                                                    ? " (here or at another place)"
                                                    : "");
                    });
}

std::string Conflicts::describe(const Rival& rival) const {
  if (rival.work != nullptr) return rival.work->describe(rival.site);
  const std::string start = "with no barrier between, ";
  if (rival.actor >= Trace::kSeveralActors || rival.actor % kSimdGroupsPerActor == kPackedGroups)
    return start + "another threadgroup";
  const std::string simdGroup = fmt::format("SIMD-group {}", rival.actor % kSimdGroupsPerActor);
  if (rival.isInOwnGroup) return start + simdGroup;
  return fmt::format("{}{} of threadgroup ({})", start, simdGroup,
                     fmt::join(positionOf(rival.actor / kSimdGroupsPerActor, groups_), ", "));
}

}  // namespace ingot::runtime
