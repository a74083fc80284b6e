#include "runtime/checks/watcher.hpp"

namespace ingot::runtime {

Watcher::Watcher() : races_(group_, log_, /*forgivesSameValue=*/!isStrict()) {
  if (isStrict()) strict_.emplace(log_);
}

void Watcher::observe(const WatchedDispatch& dispatch, const abi::GroupRun& run, uint32_t groupX,
                      const Observation& seen) {
  races_.settle();
  const abi::Size3& position = group_.position;
  if (&dispatch != dispatch_ || groupX != position[0] || run.first[1] != position[1] ||
      run.first[2] != position[2])
    beginGroup(dispatch, run, groupX);
  if (seen.simdGroup != simdGroup_) {
    simdGroup_ = seen.simdGroup;
    const size_t interval = barriers_.barriersPassedBy(simdGroup_);
    races_.beginTurn(simdGroup_, std::exchange(interval_, interval) != interval);
  }
  switch (seen.site.kind) {
    case abi::Site::Kind::Access:
      if (seen.sizes != nullptr) checkAlignment(seen);
      barriers_.access(seen);
      races_.access(seen);
      break;
    case abi::Site::Kind::Barrier:
      barriers_.barrier(seen);
      simdGroup_ = kNone;
      break;
    case abi::Site::Kind::InactiveLane:
      log_.note("inactive-lane", seen.first(),
                "uses a value that was shuffled from an inactive lane");
      break;
    case abi::Site::Kind::LargeTanh:
      log_.note(
          kLargeTanh, seen.first(),
          "takes fast::tanh of a number over 44, which is NaN on Apple's GPUs: use precise::tanh");
      break;
    default: break;
  }
  if (strict_) strict_->observe(seen);
}

void Watcher::beginPhase(const Phase& phase) {
  races_.beginPhase();
  for (const hal::Command& command : phase.commands) {
    if (const auto* fill = std::get_if<hal::Fill>(&command))
      races_.transfer(fill->destination, fill->size, true);
    const auto* copy = std::get_if<hal::Copy>(&command);
    for (uint64_t row = 0; copy != nullptr && row < copy->rows; ++row) {
      races_.transfer(copy->source + row * copy->sourceStride, copy->size, false);
      races_.transfer(copy->destination + row * copy->destinationStride, copy->size, true);
    }
  }
}

void Watcher::beginGroup(const WatchedDispatch& dispatch, const abi::GroupRun& run,
                         uint32_t groupX) {
  barriers_.finishGroup();
  group_ = {dispatch.pipeline, {groupX, run.first[1], run.first[2]}, run.size};
  if (dispatch_ == nullptr || dispatch_->phase != dispatch.phase) beginPhase(*dispatch.phase);
  if (std::exchange(dispatch_, &dispatch) != &dispatch) races_.beginDispatch(dispatch.grid);
  races_.beginGroup();
  barriers_.beginGroup();
  if (strict_) strict_->beginGroup();
  simdGroup_ = kNone;
  interval_ = 0;
}

void Watcher::checkAlignment(const Observation& seen) {
  seen.forEachAccess([&](const Action& access) {
    if (access.address % seen.site.alignment == 0) return;
    log_.noteAccess("misaligned", access, [&] {
      return fmt::format(", which is no multiple of {}", seen.site.alignment);
    });
  });
}

void Watcher::report() {
  barriers_.finishGroup();
  log_.report();
}

}  // namespace ingot::runtime
