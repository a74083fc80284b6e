#include "runtime/memory/free_ranges.hpp"

#include <algorithm>
#include <ext/pb_ds/assoc_container.hpp>

#include "support/math.hpp"

namespace ingot::runtime {
namespace {

using Range = std::pair<uint64_t, uint64_t>;  // Its start and its end.

// Each node knows the size of the largest range at or below it.
template <class ConstNode, class Node, class /*Compare*/, class /*Allocator*/>
struct LargestBelow {
  using metadata_type = uint64_t;  // NOLINT(readability-identifier-naming): the library's name.

  void operator()(Node node, ConstNode none) const {
    uint64_t largest = (*node)->second - (*node)->first;
    for (const Node child : {node.get_l_child(), node.get_r_child()}) {
      if (child != none) largest = std::max(largest, child.get_metadata());
    }
    const_cast<uint64_t&>(node.get_metadata()) = largest;
  }
};

}  // namespace

// No two ranges touch.
struct FreeRanges::Tree : __gnu_pbds::tree<Range, __gnu_pbds::null_type, std::less<>,
                                           __gnu_pbds::rb_tree_tag, LargestBelow> {
  bool hasRoom(node_const_iterator node, uint64_t size) const {
    return node != node_end() && node.get_metadata() >= size;
  }

  void findLargest(node_const_iterator node, uint64_t alignment, uint64_t& largest) const {
    if (!hasRoom(node, largest + 1)) return;
    const auto [start, end] = **node;
    largest = std::max(largest, end - std::min(end, alignUp(start, alignment)));
    findLargest(node.get_r_child(), alignment, largest);
    findLargest(node.get_l_child(), alignment, largest);
  }
};

FreeRanges::FreeRanges(uint64_t size) : tree_(std::make_unique<Tree>()) { giveBack(0, size); }
FreeRanges::~FreeRanges() = default;

std::optional<uint64_t> FreeRanges::take(uint64_t size) {
  auto node = tree_->node_begin();
  if (!tree_->hasRoom(node, size)) return std::nullopt;
  for (;;) {
    const auto [start, end] = **node;
    if (tree_->hasRoom(node.get_l_child(), size)) {
      node = node.get_l_child();
    } else if (end - start < size) {
      node = node.get_r_child();
    } else {
      tree_->erase(*node);
      if (start + size != end) tree_->insert({start + size, end});
      return start;
    }
  }
}

void FreeRanges::giveBack(uint64_t start, uint64_t size) {
  Range range{start, start + size};
  auto next = tree_->lower_bound(range);
  if (next != tree_->end() && next->first == range.second) {
    range.second = next->second;
    next = tree_->erase(next);
  }
  if (next != tree_->begin()) --next;
  if (next != tree_->end() && next->second == start) {
    range.first = next->first;
    tree_->erase(next);
  }
  tree_->insert(range);
}

uint64_t FreeRanges::largest(uint64_t alignment) const {
  uint64_t largest = 0;
  tree_->findLargest(tree_->node_begin(), std::max<uint64_t>(alignment, 1), largest);
  return largest;
}

}  // namespace ingot::runtime
