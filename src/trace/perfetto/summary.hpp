#pragma once

#include <string>
#include <vector>

#include "support/result.hpp"

namespace ingot::trace {

// The slices of one name. Times are in nanoseconds.
struct Statistics {
  std::string name;
  std::string domain;  // Empty for the global domain, and for work on a device.
  uint64_t count = 0;
  uint64_t total = 0;
  uint64_t median = 0;
  uint64_t maximum = 0;
};

// Where a program's time went, in nanoseconds. Work that overlaps counts in full.
struct Totals {
  uint64_t kernels = 0;
  uint64_t transfers = 0;
  uint64_t idle = 0;  // Between one command buffer of a queue and its next.
  uint64_t compiling = 0;
  uint64_t commits = 0;
};

// Each list has the largest total first.
struct Summary {
  std::vector<Statistics> ranges;
  std::vector<Statistics> kernels;
  std::vector<Statistics> transfers;
  Totals totals;
  bool isCutShort = false;  // The file ends inside a packet.
};

// Reads a trace that PerfettoWriter wrote, a packet at a time.
Result<Summary> summarize(const std::string& path);

}  // namespace ingot::trace
