#pragma once

#include "support/processor/processor.hpp"

namespace ingot {

// While one lives, its thread rounds to nearest, keeps subnormals and traps on nothing, whatever
// the program has chosen. The program's modes and exception flags then come back as they were.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() { saved_.leaveForDefaultModes(); }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint() { saved_.restore(); }

 private:
  FloatingPointState saved_;
};

}  // namespace ingot
