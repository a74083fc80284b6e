// Looks for pages that the process has pinned for the long term, as io_uring and RDMA do. What is
// written through such a pin leaves no mark in the page tables.
#pragma once

#include <cstddef>

namespace ingot::cuda {

struct PinSearch {
  bool mayHavePins = true;
  size_t descriptors = 0;  // How many it looked at, which is what its time goes on.
};

PinSearch searchForPins();

}  // namespace ingot::cuda
