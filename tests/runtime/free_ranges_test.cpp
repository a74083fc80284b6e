#include "runtime/memory/free_ranges.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

namespace ingot::runtime {
namespace {

TEST(FreeRanges, AgreeWithAMapOfEveryByte) {
  std::mt19937 random(1);
  std::string bytes(2000, '.');
  FreeRanges ranges(bytes.size());
  std::vector<std::pair<size_t, size_t>> taken;
  for (int step = 0; step < 3000; ++step) {
    if (random() % 5 < 3 || taken.empty()) {
      const size_t size = 1 + random() % 30;
      const size_t start = bytes.find(std::string(size, '.'));
      ASSERT_EQ(ranges.take(size).value_or(std::string::npos), start);
      if (start == std::string::npos) continue;
      bytes.replace(start, size, size, 'x');
      taken.emplace_back(start, size);
    } else {
      std::swap(taken[random() % taken.size()], taken.back());
      const auto [start, size] = taken.back();
      taken.pop_back();
      ranges.giveBack(start, size);
      bytes.replace(start, size, size, '.');
    }
    size_t largest = 0;
    for (size_t at = 0; at < bytes.size(); at += 8)
      largest = std::max(largest, std::min(bytes.find('x', at), bytes.size()) - at);
    ASSERT_EQ(ranges.largest(8), largest);
  }
}

}  // namespace
}  // namespace ingot::runtime
