// MSL's scalar types, in memory and as text.
#pragma once

#include <span>
#include <string>

#include "abi/data_type.hpp"
#include "support/result.hpp"

namespace ingot::calls {

// It holds every value of every type exactly.
using Number = long double;

struct ScalarType {
  abi::DataType dataType;
  std::string_view numpyCode;  // Empty for bfloat, which NumPy lacks.
  std::string_view numpyName;
  uint32_t size;
  Number least;  // These two are 0 for a floating-point type.
  Number greatest;
  Number (*load)(const std::byte*);
  void (*store)(std::byte*, Number);

  bool isInteger() const { return greatest != 0; }
  std::string name() const;
  std::string format(Number value) const;
  // A floating-point type holds any number that does not round to an infinity.
  bool holds(Number value) const;
  // The error for a number that it does not hold, which the user gave as this text.
  tl::unexpected<Error> refuse(std::string_view text) const;
  // Refuses what an integer type cannot hold.
  Result<Number> parse(const std::string& text) const;
};

// MSL's, and NumPy's float64 as DataType::None.
std::span<const ScalarType> scalarTypes();

// NumPy's longdouble, which is a Number. Its place in memory must be aligned.
const ScalarType& exactType();

// A double may be the rounded value of an integer that is larger than this.
inline constexpr Number kGreatestExactDouble = 0x1p53 - 1;

const ScalarType& scalarType(abi::DataType scalar);

}  // namespace ingot::calls
