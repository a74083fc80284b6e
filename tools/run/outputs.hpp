#pragma once

#include <optional>

#include "options.hpp"
#include "values.hpp"

namespace ingot::tools {

enum class Length { Whole, Abridged };

// "name: 1 2 3\n"
std::string formatValues(const std::string& name, const Values& values, Length length);

struct Difference {
  uint64_t first;
  uint64_t count;
};

// The two have as many numbers. NaNs count as equal.
std::optional<Difference> compare(const Values& got, const Values& wanted, Tolerance tolerance);

}  // namespace ingot::tools
