#include "runtime/checks/thread_observer.hpp"

#include <utility>

#include "support/math.hpp"

namespace ingot::runtime {
namespace {

using Kind = abi::Site::Kind;

// The reads of a buffer that nothing writes meanwhile matter only to the host and to other passes.
// A kernel may read one over and over, so they are followed for only so many lines.
constexpr int64_t kLeastUnwrittenLines = 4096;
constexpr int64_t kUnwrittenRounds = 2;

struct Spares {
  Mutex mutex;
  std::vector<ThreadObserver*> observers;
};

Spares& spares() {
  static auto& spares = *new Spares;
  return spares;
}

// These are all that a loop may report while it makes writes that were observed together.
bool mayComeAmidWrites(Kind kind) {
  return kind != Kind::Access && kind != Kind::Barrier && kind != Kind::Fence && kind != Kind::Exit;
}

}  // namespace

ThreadObserver::ThreadObserver()
    : Observer{observeLanes}, conflicts_(log_, !Config::initial().checksStrictly) {
  if (Config::initial().checksStrictly) strict_.emplace(log_);
}

ThreadObserver& ThreadObserver::acquire(const ObservedDispatch& dispatch) {
  ThreadObserver* observer = nullptr;
  if (const Lock lock(spares().mutex); !spares().observers.empty()) {
    observer = spares().observers.back();
    spares().observers.pop_back();
  }
  if (observer == nullptr) observer = new ThreadObserver;
  observer->begin(dispatch);
  return *observer;
}

void ThreadObserver::begin(const ObservedDispatch& dispatch) {
  const abi::Checks& checks = dispatch.checked.pipeline().usage().checks;
  dispatch_ = &dispatch;
  sites_ = checks.sites.data();
  group_ = {&dispatch.checked.arguments()};
  turn_ = kNoTurn;
  unwrittenSlots_ = dispatch.unwrittenSlots;
  ignoredSlots = 0;
  beginsPack = false;
  for (uint32_t slot = 0; slot < abi::kBufferSlots; ++slot) {
    const Buffer* buffer = group_.arguments->buffer(slot);
    if (buffer == nullptr) ignoredSlots |= unwrittenSlots_ & 1U << slot;
    unwrittenBudgets_[slot] =
        kLeastUnwrittenLines +
        (buffer != nullptr ? kUnwrittenRounds * buffer->size() / kLineBytes : 0);
  }
  conflicts_.beginDispatch(dispatch.groups);
  races_.beginDispatch(dispatch.shadow, checks.sites, dispatch.firstSite,
                       dispatch.fenced == nullptr);
  barriers_.beginGroup(0);
  if (dispatch.fenced != nullptr) fenced_.emplace(*dispatch.fenced, conflicts_, dispatch.firstSite);
  if (!checks.coverage.empty()) counts_.resize(checks.sites.size());
}

ThreadReport ThreadObserver::release() {
  barriers_.finishGroup();
  races_.endDispatch();
  conflicts_.setPending({});
  fenced_.reset();
  ThreadReport report{log_.take(), lesserLog_.take(), std::exchange(counts_, {})};
  const Lock lock(spares().mutex);
  spares().observers.push_back(this);
  return report;
}

void ThreadObserver::observeLanes(Observer* observer, const abi::GroupRun* run, uint32_t groupX,
                                  uint32_t simdGroup, const abi::Footprint* footprint,
                                  uint32_t lanes, const uint64_t* addresses,
                                  const uint64_t* sizes) {
  auto& self = *static_cast<ThreadObserver*>(observer);
  const abi::Site& site = self.sites_[footprint->site];
  if (!mayComeAmidWrites(site.kind)) self.conflicts_.settle();
  if (self.fenced_) self.fenced_->settle();
  if (self.turn_ != (uint64_t{groupX} << 32 | simdGroup)) self.beginTurn(*run, groupX, simdGroup);
  const Observation seen{site,
                         footprint->site,
                         simdGroup,
                         lanes,
                         addresses,
                         footprint->offsets(),
                         footprint->runs(),
                         sizes,
                         footprint->laneBytes};
  if (seen.site.kind == Kind::Access) {
    self.observeAccess(seen, footprint->slot);
  } else {
    self.observeEvent(seen);
  }
  if (self.strict_) self.strict_->observe(seen);
}

void ThreadObserver::beginTurn(const abi::GroupRun& run, uint32_t groupX, uint32_t simdGroup) {
  turn_ = uint64_t{groupX} << 32 | simdGroup;
  const abi::Size3& position = group_.position;
  const bool isNewGroup = group_.size[0] == 0 || groupX != position[0] ||
                          run.first[1] != position[1] || run.first[2] != position[2];
  if (isNewGroup) beginGroup(run, groupX);
  const size_t interval = barriers_.barriersPassedBy(simdGroup);
  const bool beginsInterval = std::exchange(interval_, interval) != interval;
  // Some lanes of a SIMD-group may go on after others have returned.
  if (std::exchange(simdGroup_, simdGroup) == simdGroup && !isNewGroup && !beginsInterval) return;
  races_.beginTurn(simdGroup, beginsInterval);
  if (fenced_) fenced_->beginTurn(simdGroup, beginsInterval);
}

void ThreadObserver::beginGroup(const abi::GroupRun& run, uint32_t groupX) {
  barriers_.finishGroup();
  group_.position = {groupX, run.first[1], run.first[2]};
  group_.size = run.size;
  interval_ = 0;
  const abi::Size3& groups = dispatch_->groups;
  const uint64_t index = (uint64_t{run.first[2]} * groups[1] + run.first[1]) * groups[0] + groupX;
  const uint32_t simdGroups = divideRoundingUp(abi::volume(run.size), abi::kSimdWidth);
  if (std::exchange(beginsPack, false)) {
    races_.beginPack(index, abi::volume(run.size));
  } else {
    races_.beginGroup(index, simdGroups);
  }
  barriers_.beginGroup(simdGroups);
  if (fenced_) fenced_->beginGroup(index, simdGroups);
  if (strict_) strict_->beginGroup();
}

void ThreadObserver::observeAccess(const Observation& seen, uint32_t slot) {
  if (seen.sizes != nullptr) checkAlignment(seen);
  if ((unwrittenSlots_ >> slot & 1) != 0) {
    unwrittenBudgets_[slot] -= races_.readUnwritten(seen);
    if (unwrittenBudgets_[slot] < 0) ignoredSlots |= 1U << slot;
    return;
  }
  barriers_.access(seen);
  races_.access(seen);
  if (fenced_) fenced_->access(seen);
}

void ThreadObserver::observeEvent(const Observation& seen) {
  const auto actionOf = [&](uint32_t lane) {
    return Action{&seen.site, seen.simdGroup * abi::kSimdWidth + lane};
  };
  switch (seen.site.kind) {
    case Kind::Barrier: barriers_.barrier(seen); [[fallthrough]];
    case Kind::Exit: turn_ = kNoTurn; break;
    case Kind::Fence: fenced_->fence(seen.site); break;
    case Kind::Counter: counts_[seen.siteIndex] += std::popcount(seen.lanes); break;
    case Kind::UndefinedUse: observeUndefinedUse(seen); break;
    case Kind::Assertion:
      seen.forEachLane([&](uint32_t lane) { log_.noteFalseAssertion(actionOf(lane)); });
      break;
    case Kind::Refusal:
      seen.forEachLane([&](uint32_t lane) {
        const auto [thread, group] = group_.placeOf(actionOf(lane).thread);
        dispatch_->checked.noteBadAccess(seen.siteIndex,
                                         {.target = static_cast<uint32_t>(seen.sizes[lane] >> 32),
                                          .offset = static_cast<int64_t>(seen.addresses[lane]),
                                          .bytes = seen.sizes[lane] & UINT32_MAX,
                                          .thread = thread,
                                          .group = group});
      });
      break;
    case Kind::NonFinite:
      log_.note("nan", seen.first(), "makes an infinity or a NaN of finite numbers");
      break;
    case Kind::NanFromInfinity:
      lesserLog_.note("nan", seen.first(), "makes a NaN of infinities");
      break;
    case Kind::Subnormal:
      log_.note("subnormal", seen.first(), seen.site.text,
                [] { return ", where Apple's GPUs would have zero"; });
      break;
    case Kind::LargeTanh:
      log_.note(
          "large-tanh", seen.first(),
          "takes fast::tanh of a number over 44, which is NaN on Apple's GPUs: use precise::tanh");
      break;
    default: break;
  }
}

void ThreadObserver::observeUndefinedUse(const Observation& seen) {
  constexpr const char* kUnset = "reads a private variable that nothing has written";
  const Action use = seen.first();
  const uint64_t origin = seen.addresses[std::countr_zero(seen.lanes)];
  if (origin == abi::kInactiveLaneOrigin) {
    log_.note("inactive-lane", use, "uses a value that was shuffled from an inactive lane");
  } else if (origin == abi::kUnsetOrigin) {
    log_.note("uninitialized-read", use, kUnset);
  } else {
    log_.note("uninitialized-read", {&sites_[origin - abi::kFirstSiteOrigin], use.thread}, kUnset,
              [&] { return "\n  and uses the result" + describeFrames(seen.site); });
  }
}

void ThreadObserver::checkAlignment(const Observation& seen) {
  seen.forEachStretch([&](const Action& access) {
    if (access.address % seen.site.alignment != 0) log_.noteMisaligned(access);
  });
}

}  // namespace ingot::runtime
