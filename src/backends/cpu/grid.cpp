#include "backends/cpu/grid.hpp"

#include <algorithm>
#include <span>

#include "support/config.hpp"

namespace ingot::cpu {
namespace {

constexpr uint64_t kLargeDispatch = uint64_t{1} << 16;

}  // namespace

void GroupBox::forEachRun(uint64_t begin, uint64_t end,
                          const std::function<void(const abi::GroupRun&)>& visit) const {
  while (begin < end) {
    const uint64_t row = begin / groups[0];
    const auto x = uint32_t(begin % groups[0]);
    const auto count = uint32_t(std::min<uint64_t>(groups[0] - x, end - begin));
    visit(
        {{first[0] + x, first[1] + uint32_t(row % groups[1]), first[2] + uint32_t(row / groups[1])},
         count,
         groupSize});
    begin += count;
  }
}

GroupBoxes::GroupBoxes(const abi::Grid& grid) {
  boxes_[0] = {{0, 0, 0}, grid.groups, grid.groupSize};
  for (size_t axis = 0; axis < 3; ++axis) {
    const uint32_t edgeSize = grid.threads[axis] % grid.groupSize[axis];
    if (edgeSize == 0) continue;
    for (GroupBox& inner : std::span(boxes_).first(count_)) {
      GroupBox& edge = boxes_[count_++] = inner;
      edge.first[axis] = --inner.groups[axis];
      edge.groups[axis] = 1;
      edge.groupSize[axis] = edgeSize;
    }
  }
  const auto isEmpty = [](const GroupBox& box) { return abi::volume(box.groups) == 0; };
  count_ -= std::ranges::remove_if(std::span(boxes_).first(count_), isEmpty).size();
}

hal::CodeChoice GroupBoxes::chooseCode(const abi::Grid& grid, const GroupBox& box) const {
  using Gain = hal::CodeChoice::Gain;
  const uint64_t threads = abi::volume(box.groupSize);
  const uint32_t together = threads > abi::kSimdWidth / 2 ? 1 : abi::kSimdWidth / threads;
  // The strict checks follow one threadgroup at a time.
  const bool mayPack = together > 1 && !Config::initial().checksStrictly;
  hal::CodeChoice choice{.own = {.groupSize = box.groupSize,
                                 .clipped = box.groupSize != grid.groupSize,
                                 .isPacked = mayPack && box.groups[0] >= together},
                         .general = {.isInRows = box.groupSize[0] % abi::kSimdWidth == 0 ||
                                                 box.groupSize[0] == threads}};
  if (std::min(abi::volume(box.groups), kLargeDispatch) * threads >= kLargeDispatch) {
    choice.gain = Gain::Large;
  } else if (!choice.own.clipped && (count_ == 1 || !choice.general.isInRows)) {
    // Edges come in every size. If the code for them is quick, it serves the whole grid.
    choice.gain = Gain::Small;
  }
  return choice;
}

}  // namespace ingot::cpu
