// Making the inputs of workloads, and checking their results.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "bench/workloads/workload.hpp"

namespace ingot::bench {

using Output = std::span<const std::byte>;

template <class T>
std::span<const T> as(Output bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

template <class T>
Bytes zeros(size_t count) {
  return Bytes(count * sizeof(T));
}

template <class T, class Make>
Bytes generate(size_t count, Make make) {
  Bytes bytes = zeros<T>(count);
  std::generate_n(reinterpret_cast<T*>(bytes.data()), count, make);
  return bytes;
}

inline Bytes randomFloats(size_t count, unsigned seed, float low = -1, float high = 1) {
  std::minstd_rand random(seed);
  std::uniform_real_distribution<float> between(low, high);
  return generate<float>(count, [&] { return between(random); });
}

inline Status expectNear(size_t index, double actual, double expected, double tolerance) {
  if (std::abs(actual - expected) <= tolerance) return {};
  return fail(ErrorKind::Internal, "element {} is {}, and should be {}", index, actual, expected);
}

// Where a whole reference would take long, about this many results are checked, at an odd stride.
inline constexpr size_t kSamples = 1000;
inline size_t sampleStride(size_t count) { return count / kSamples | 1; }

inline uint32_t choose(Scale scale, uint32_t small, uint32_t cpu, uint32_t gpu) {
  return std::array{small, cpu, gpu}[static_cast<size_t>(scale)];
}

}  // namespace ingot::bench
