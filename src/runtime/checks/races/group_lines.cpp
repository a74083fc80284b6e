#include "runtime/checks/races/group_lines.hpp"

#include <utility>

namespace ingot::runtime {

GroupLines::Line& GroupLines::slotFor(uint64_t address) {
  for (size_t slot = slotOf(address);;
       slot = (slot + kLinesTogether + 1) & (deviceLines_.size() - 1)) {
    Line& line = deviceLines_[slot];
    if (line.turn < groupStart_ || line.address == address) return line;
  }
}

GroupLines::Line& GroupLines::search(uint64_t address) {
  if (2 * deviceLinesUsed_ >= deviceLines_.size()) [[unlikely]] {
    for (const Line& line :
         std::exchange(deviceLines_, std::vector<Line>(size_t{1} << ++slotBits_))) {
      if (line.turn >= groupStart_) slotFor(line.address) = line;
    }
  }
  Line& line = slotFor(address);
  deviceLinesUsed_ += line.turn < groupStart_;
  line.address = address;
  return line;
}

void GroupLines::growTouches() { touches_.resize(2 * touches_.size()); }

void GroupLines::shrink() {
  if (slotBits_ == kLeastSlotBits) return;
  slotBits_ = kLeastSlotBits;
  deviceLines_ = std::vector<Line>(size_t{1} << slotBits_);
  touches_ = std::vector<Touch>(1);
  touchCount_ = 1;
}

}  // namespace ingot::runtime
