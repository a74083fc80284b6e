// Finds what the host has changed in mirrored buffers, at a cost that follows the changes.
#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "backends/cuda/memory/shared_buffer.hpp"

namespace ingot::cuda {

// One thread at a time may use it.
class ChangeFinder {
 public:
  // A buffer has its mirror for as long as it is here.
  void add(SharedBuffer& buffer);
  void remove(SharedBuffer& buffer);

  void noteModified(SharedBuffer& buffer, uint64_t offset, uint64_t size);

  // All the buffers that may have changed, with one look at each slab.
  std::vector<SharedPart> suspects();

  // Readies their mirrors' takeChanges.
  void findChanges(std::span<const SharedPart> parts);

 private:
  void forgetSettled();
  void countUntracked(uint64_t bytes);

  // Those in Ingot's own pages, by their offsets.
  std::map<SlabWatch*, std::map<uint64_t, SharedBuffer*>> bySlab_;
  std::set<SharedBuffer*> unsettled_;  // It has all whose mirrors are not settled.
  uint64_t bytesUntilPinSearch_ = 0;
  uint64_t untrackedBytes_ = 0;
};

}  // namespace ingot::cuda
