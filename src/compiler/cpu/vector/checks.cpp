#include "compiler/cpu/vector/checks.hpp"

#include <llvm/IR/Module.h>

#include "abi/validation.hpp"
#include "compiler/cpu/checker_calls.hpp"
#include "compiler/cpu/inputs.hpp"
#include "compiler/cpu/vector/lane_addresses.hpp"
#include "compiler/cpu/vector/lane_loop.hpp"

namespace ingot::compiler {

using namespace llvm;

namespace {

using Values = LaneBuilder::Values;
using Run = abi::Footprint::Run;
using enum CheckedPointer::Operand;

// With more, testing each leader takes longer than testing the vector.
constexpr size_t kMaxTestedLeaders = 4;
constexpr int32_t kRunBytes = 64;

Constant* makeFootprint(LaneBuilder& builder, uint32_t site, uint32_t slot, uint32_t laneBytes,
                        ArrayRef<int64_t> offsets, ArrayRef<Run> runs) {
  SmallVector<uint32_t> words{site, slot, laneBytes, uint32_t(offsets.size()),
                              uint32_t(runs.size())};
  append_range(words, offsets);
  for (const auto [lane, offset, bytes] : runs)
    append_values(words, lane, offset, Lo_32(bytes), Hi_32(bytes));
  Constant* value = ConstantDataArray::get(builder.getContext(), words);
  return new GlobalVariable(*builder.GetInsertBlock()->getModule(), value->getType(),
                            /*isConstant=*/true, GlobalValue::PrivateLinkage, value);
}

Value* spill(LaneBuilder& builder, Value* source, unsigned slot) {
  if (isa<PoisonValue>(source)) return ConstantPointerNull::get(builder.getPtrTy());
  builder.CreateAlignedStore(builder.wide(source), builder.stackSlot(slot), Align(64));
  return builder.stackSlot(slot);
}

void observe(LaneBuilder& builder, Value* footprint, Value* lanes, Value* addresses, Value* sizes) {
  callObserver(builder, {input(builder, kSimdGroup), footprint, lanes, addresses, sizes});
}

// Checks that are akin, at fixed distances from one pointer.
class CheckSet {
 public:
  CheckSet(LaneBuilder& builder, CheckedPointer model, Value* anchor)
      : builder_(builder), model_(model), anchor_(anchor), addresses_(builder, anchor) {}

  void add(CheckedPointer check, int64_t offset) {
    if (!is_contained(offsets_, offset)) offsets_.push_back(offset);
    low_ = std::min(low_, offset);
    high_ = std::max<int64_t>(high_, offset + check.constant(kBytes));
  }

  // What `vet` needs of each lane.
  Values inputs() const { return {anchor_, model_[kStart], model_[kLimit], model_[kTarget]}; }

  // `sound` runs if every active lane passes, and has been observed.
  Values choose(function_ref<Values()> sound, function_ref<Values()> suspect) {
    holds_ = addresses_.testPattern();
    const auto passes = builder_.choose(
        testLeaders(), [&] { return Values{builder_.getTrue()}; },
        [&] { return Values{testLanes()}; });
    const auto observed = [&] {
      if (model_.constant(kIsObserved) != 0)
        builder_.unless(isIgnored(builder_, slotOf(model_)), [&] { observeAll(); });
      return sound();
    };
    return builder_.choose(passes.front(), observed, suspect);
  }

 private:
  bool isAligned(int64_t distance) const {
    return distance % int64_t(model_.constant(kAlignment)) == 0;
  }

  // Whether the checks pass at `pointer` plus anything from `least` to `greatest`.
  Value* test(Value* pointer, int64_t least, int64_t greatest, OperandMap valueOf) {
    return testBounds(builder_, model_, pointer, least + low_, greatest - least + high_ - low_,
                      valueOf);
  }

  bool areOffsetsAligned() const {
    return all_of(offsets_, [&](int64_t offset) { return isAligned(offset - low_); });
  }

  // True only if all lanes pass, active or not.
  Value* testLeaders() {
    if (!areOffsetsAligned() || !builder_.isUniform(model_[kStart]) ||
        !builder_.isUniform(model_[kLimit]))
      return builder_.getFalse();
    const auto scalar = [&](Value* source) { return builder_.scalar(source); };
    if (builder_.isUniform(anchor_)) return test(scalar(anchor_), 0, 0, scalar);
    if (!hasNarrowPattern()) return builder_.getFalse();
    const LanePattern& pattern = *addresses_.pattern();
    if (pattern.leaders().size() > kMaxTestedLeaders ||
        !all_of(pattern.offset, [&](int64_t offset) { return isAligned(offset); }))
      return builder_.getFalse();
    Value* passes = holds_;
    for (const unsigned leader : pattern.leaders()) {
      const auto [least, greatest] = pattern.offsetRange(leader);
      passes = builder_.CreateAnd(test(addresses_.at(leader, 0), least, greatest, scalar), passes);
    }
    return builder_.CreateFreeze(passes);
  }

  Value* testLanes() {
    if (!areOffsetsAligned()) return builder_.getFalse();
    const auto wide = [&](Value* source) { return builder_.wide(source); };
    Value* passing = builder_.toMask(test(wide(anchor_), 0, 0, wide));
    return builder_.CreateIsNull(builder_.CreateAnd(builder_.CreateNot(passing), builder_.mask()));
  }

  bool hasNarrowPattern() const {
    const LanePattern* pattern = addresses_.pattern();
    return pattern != nullptr && all_of(pattern->offset, isInt<30>);
  }

  // The bytes that each lane touches from its lowest offset on, or zero if they have a gap.
  uint32_t laneBytes(ArrayRef<int64_t> sortedOffsets) const {
    const auto leavesGap = [&](int64_t offset, int64_t next) {
      return next - offset > int64_t(model_.constant(kBytes));
    };
    return std::ranges::adjacent_find(sortedOffsets, leavesGap) == sortedOffsets.end()
               ? high_ - low_
               : 0;
  }

  SmallVector<Run> findRuns() const {
    const bool isUniform = builder_.isUniform(anchor_);
    if (!isUniform && !hasNarrowPattern()) return {};
    const LanePattern pattern = isUniform ? LanePattern{} : *addresses_.pattern();
    SmallVector<std::pair<int32_t, int32_t>> starts;
    for (const auto [leader, own] : zip(pattern.leader, pattern.offset)) {
      for (const int64_t offset : offsets_) starts.emplace_back(leader, own + offset);
    }
    sort(starts);
    SmallVector<Run> runs;
    for (const auto& [leader, start] : starts) {
      const int32_t end = start + int32_t(model_.constant(kBytes));
      for (int32_t next = start; next < end;) {
        if (runs.empty() || runs.back().lane != leader || next < runs.back().offset ||
            int64_t{next} - runs.back().offset >= kRunBytes)
          runs.push_back({leader, next});
        const int32_t skipped = next - runs.back().offset;
        const int32_t count = std::min(end - next, kRunBytes - skipped);
        runs.back().bytes |= maskTrailingOnes<uint64_t>(count) << skipped;
        next += count;
      }
    }
    return runs;
  }

  void observeAll() {
    sort(offsets_);
    const auto footprint = [&](ArrayRef<Run> runs) {
      return makeFootprint(builder_, model_.constant(kSite), slotOf(model_), laneBytes(offsets_),
                           offsets_, runs);
    };
    Value* isWhole = builder_.CreateAnd(builder_.allLanesAreOn(), holds_);
    observe(builder_, builder_.CreateSelect(isWhole, footprint(findRuns()), footprint({})),
            builder_.mask(), spill(builder_, anchor_, 0),
            ConstantPointerNull::get(builder_.getPtrTy()));
  }

  LaneBuilder& builder_;
  CheckedPointer model_;
  Value* anchor_;
  LaneAddresses addresses_;
  Value* holds_ = nullptr;
  SmallVector<int64_t> offsets_;
  int64_t low_ = INT64_MAX;
  int64_t high_ = INT64_MIN;
};

}  // namespace

Values guardAccessGroup(LaneBuilder& builder, const AccessGroup& group,
                        function_ref<Values()> perform) {
  Value* anchor = getLoadStorePointerOperand(group.anchor);
  CheckSet checks(builder, group.members.front().guard->check, anchor);
  for (const Access& member : group.members)
    checks.add(member.guard->check, member.offset - member.guard->offset);

  DenseMap<const CallInst*, Value*> vetted;
  const auto addressOf = [&](const Access& member, const Lane& lane) {
    const auto [check, offset] = *member.guard;
    Value*& start = vetted[&check.call()];
    if (start == nullptr) {
      Value* own =
          builder.CreatePtrAdd(lane.valueOf(anchor), builder.getInt64(member.offset - offset));
      start = vet(builder, check, own, lane.index, lane.valueOf);
    }
    return builder.CreatePtrAdd(start, builder.getInt64(offset));
  };
  return checks.choose(
      perform, [&] { return runLaneByLane(builder, group.members, checks.inputs(), addressOf); });
}

Value* widenCheckedPointer(LaneBuilder& builder, CheckedPointer check) {
  Value* pointer = check[kPointer];
  const bool isUniform = builder.isUniform(&check.call());
  CheckSet checks(builder, check, pointer);
  checks.add(check, 0);
  const auto sound = [&] {
    return Values{isUniform ? builder.scalar(pointer) : builder.wide(pointer)};
  };
  const auto suspect = [&] {
    Values vetted = forEachLane(builder, checks.inputs(), [&](const Lane& lane) {
      return Values{vet(builder, check, lane.valueOf(pointer), lane.index, lane.valueOf)};
    });
    if (!isUniform) return vetted;
    Value* first =
        builder.CreateBinaryIntrinsic(Intrinsic::cttz, builder.mask(), builder.getTrue());
    return Values{builder.CreateExtractElement(vetted.front(), first)};
  };
  return checks.choose(sound, suspect).front();
}

void widenObservation(LaneBuilder& builder, CallInst& source) {
  Value* applies = source.getArgOperand(1);
  Value* lanes = builder.CreateAnd(builder.mask(), builder.toMask(builder.wide(applies)));
  const uint32_t slot = slotObservedBy(source).value_or(abi::kBufferSlots);
  builder.unless(builder.CreateOr(builder.CreateIsNull(lanes), isIgnored(builder, slot)), [&] {
    observe(builder, makeFootprint(builder, selectorOf(source), slot, 0, {0}, {}), lanes,
            spill(builder, source.getArgOperand(2), 0), spill(builder, source.getArgOperand(3), 1));
  });
}

}  // namespace ingot::compiler
