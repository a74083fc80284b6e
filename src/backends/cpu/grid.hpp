#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "abi/host_entry.hpp"
#include "abi/kernel.hpp"

namespace ingot::cpu {

// Threadgroups of one size that fill a box. A grid is one such box, and up to seven more along its
// ragged edges.
struct GroupBox {
  abi::Size3 first;
  abi::Size3 groups;
  abi::Size3 groupSize;

  // Visits groups [begin, end) of the box, counted with x fastest.
  void forEachRun(uint64_t begin, uint64_t end,
                  const std::function<void(const abi::GroupRun&)>& visit) const;
};

// It allocates nothing, since every dispatch needs one.
class GroupBoxes {
 public:
  static constexpr size_t kMost = 8;

  explicit GroupBoxes(const abi::Grid& grid);

  const GroupBox* begin() const { return boxes_.data(); }
  const GroupBox* end() const { return begin() + count_; }

 private:
  std::array<GroupBox, kMost> boxes_;
  size_t count_ = 1;
};

// The code that is worth generating for the box.
abi::Variant variantFor(const abi::Grid& grid, const GroupBox& box);

}  // namespace ingot::cpu
