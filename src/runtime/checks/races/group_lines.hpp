// What the threadgroup that one CPU thread is running has done to each line.
//
// Its work nests in time: the threadgroup holds the intervals between its barriers, and in each of
// those every SIMD-group has one turn. So two accesses race if they are in different turns of one
// interval, whatever order the SIMD-groups would really run in.
#pragma once

#include <vector>

#include "runtime/checks/races/byte_sets.hpp"

namespace ingot::runtime {

class GroupLines {
 public:
  struct alignas(64) Line {
    uint64_t turn = 0;  // The last one that touched it.
    uint64_t address = 0;
    BytesByKind ofRivals;  // From the interval's earlier turns.
    BytesByKind ofInterval;
    BytesByKind ofGroup;
    uint32_t lastTouch;  // An index into the interval's touches, where 0 is none.
  };

  // An access that added bytes to Line::ofInterval.
  struct Touch {
    ByteSet bytes;
    uint32_t previous;
    uint32_t site : 27;
    uint32_t simdGroup : 5;
  };

  void beginGroup() {
    deviceLinesUsed_ = 0;
    beginInterval();
    groupStart_ = turn_;
  }
  void beginInterval() {
    touchCount_ = 1;
    intervalStart_ = ++turn_;
  }
  void beginTurn() { ++turn_; }

  // A reference lasts until the next call of either.
  [[gnu::always_inline]] Line& inGroupMemory(uint64_t address) {
    return refreshed(groupLines_[address / kLineBytes % kGroupLines]);
  }
  [[gnu::always_inline]] Line& inDeviceMemory(uint64_t address) {
    Line& line = deviceLines_[slotOf(address)];
    return refreshed(line.address == address && line.turn >= groupStart_ ? line : search(address));
  }

  [[gnu::always_inline]] void addTouch(Line& line, ByteSet bytes, uint32_t site,
                                       uint32_t simdGroup) {
    if (line.lastTouch != 0) {
      if (Touch& last = touches_[line.lastTouch];
          last.site == site && last.simdGroup == simdGroup) {
        last.bytes |= bytes;
        return;
      }
    }
    if (touchCount_ == touches_.size()) [[unlikely]]
      growTouches();
    touches_[touchCount_] = {bytes, line.lastTouch, site, simdGroup};
    line.lastTouch = touchCount_++;
  }
  const Touch& touch(uint32_t index) const { return touches_[index]; }

  // Gives back the memory that a large threadgroup has needed.
  void shrink();

 private:
  // Threadgroup memory is one block, of at most half this.
  static constexpr size_t kGroupLines = 1024;
  static constexpr unsigned kLeastSlotBits = 8;
  // So many neighbouring lines get neighbouring slots, which the processor fetches ahead.
  static constexpr uint64_t kLinesTogether = 8;

  size_t slotOf(uint64_t address) const {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    const uint64_t line = address / kLineBytes;
    return (line / kLinesTogether * kGoldenRatio >> (64 - slotBits_)) ^ line % kLinesTogether;
  }

  [[gnu::always_inline]] Line& refreshed(Line& line) const {
    if (line.turn == turn_) return line;
    if (line.turn < intervalStart_) {
      line.ofRivals = {};
      line.ofInterval = {};
      line.lastTouch = 0;
      if (line.turn < groupStart_) line.ofGroup = {};
    } else {
      line.ofRivals = line.ofInterval;
    }
    line.turn = turn_;
    return line;
  }

  void growTouches();
  Line& search(uint64_t address);
  Line& slotFor(uint64_t address);

  uint64_t turn_ = 0;
  uint64_t intervalStart_ = 0;
  uint64_t groupStart_ = 0;
  std::vector<Line> groupLines_{kGroupLines};
  // This is a hash table, in which the lines of earlier threadgroups count as empty.
  unsigned slotBits_ = kLeastSlotBits;
  std::vector<Line> deviceLines_{size_t{1} << kLeastSlotBits};
  size_t deviceLinesUsed_ = 0;
  std::vector<Touch> touches_{1};
  uint32_t touchCount_ = 1;  // How many of those are in use.
};

}  // namespace ingot::runtime
