// The bounds that MSL gives a float's functions in the default math mode. It defines the functions
// that are not listed by formulas of these, with no bound of their own.
#pragma once

#include <map>
#include <numbers>
#include <string_view>

#include "formats.hpp"

namespace ingot::test {

struct FastBound {
  const char* description;
  // The error that is allowed, which is infinite outside the function's domain.
  double (*at)(double x, double y, double exact);
};

inline double ulps(double count, double exact) { return count * kFloat.ulpOf(exact); }

inline double onlyIf(bool isInDomain, double error) { return isInDomain ? error : INFINITY; }

inline bool isWithin(double x, double least, double most) { return x >= least && x <= most; }

#define AT(...)                                                                             \
  []([[maybe_unused]] double x, [[maybe_unused]] double y, [[maybe_unused]] double exact) { \
    return __VA_ARGS__;                                                                     \
  }

inline const std::map<std::string_view, FastBound>& fastBounds() {
  constexpr FastBound kDivision{
      "2.5 ulps", AT(onlyIf(isWithin(std::abs(y), 0x1p-126, 0x1p126), ulps(2.5, exact)))};
  constexpr FastBound kInverse{"5 ulps", AT(onlyIf(std::abs(x) >= 0x1p-125, ulps(5, exact)))};
  constexpr FastBound kExponential{"3 + floor(abs(2x)) ulps",
                                   AT(ulps(3 + std::floor(std::abs(2 * x)), exact))};
  constexpr FastBound kWave{"2^-13 from -π to π",
                            AT(onlyIf(std::abs(x) <= std::numbers::pi, 0x1p-13))};
  constexpr FastBound kHalfTurns{"2^-13 from -1 to 1", AT(onlyIf(std::abs(x) <= 1, 0x1p-13))};
  static const std::map<std::string_view, FastBound> bounds{
      {"x / y", kDivision},
      {"divide", kDivision},
      {"acos", kInverse},
      {"asin", kInverse},
      {"atan", kInverse},
      {"cos", kWave},
      {"sin", kWave},
      {"sincos", kWave},
      {"cospi", kHalfTurns},
      {"sinpi", kHalfTurns},
      {"exp", kExponential},
      {"exp2", kExponential},
      {"log",
       {"2^-21 from 0.5 to 2, else 3 ulps", AT(isWithin(x, 0.5, 2) ? 0x1p-21 : ulps(3, exact))}},
      {"log2",
       {"2^-22 from 0.5 to 2, else 2 ulps", AT(isWithin(x, 0.5, 2) ? 0x1p-22 : ulps(2, exact))}},
      {"rsqrt", {"2 ulps", AT(ulps(2, exact))}},
      {"sqrt", {"3 ulps", AT(ulps(3, exact))}},
  };
  return bounds;
}

#undef AT

}  // namespace ingot::test
