// Finds the pages of a shared mapping that the process may have written, where there is no
// WriteTracker. A page that is taken out of the page tables keeps its bytes, and comes back at the
// first access, by a system call or a pin too. So one that is still out has not been written.
//
// Nothing else may take pages out, or a write would leave no trace. Locking them in memory sees to
// that: Linux then neither reclaims them nor follows advice to drop them.
#pragma once

#include <memory>

#include "backends/cuda/memory/page_map.hpp"

namespace ingot::cuda {

// One thread at a time may use it.
class TouchWatch {
 public:
  // Null if the process may not lock the pages, or cannot see its page tables. The pages are new.
  static std::unique_ptr<TouchWatch> start(std::span<std::byte> pages);

  // Of some of the pages, those that were read or written since they were last forgotten.
  std::optional<RangeSet> findTouched(PageMap::Range part) const {
    return isLocked_ ? PageMap::instance().findMapped(part) : std::nullopt;
  }

  // The caller reads these pages afterwards, through another mapping. Their next access faults.
  void forget(std::span<std::byte> part);

 private:
  bool isLocked_ = true;
};

}  // namespace ingot::cuda
