// Workloads that do little with each byte.
#include "bench/workloads/inputs.hpp"

namespace ingot::bench {

Workload saxpy(Scale scale) {
  constexpr float kFactor = 1.5F;
  const size_t n = choose(scale, 1 << 16, 1 << 23, 1 << 27);
  return {.buffers = {randomFloats(n, 1), randomFloats(n, 2)},
          .scalars = {std::bit_cast<uint32_t>(kFactor)},
          .threads = {n, 1},
          .groupSize = {256, 1},
          .output = 1,
          .check = [n](const Workload& self, Output output) -> Status {
            const auto x = as<float>(self.buffers[0]);
            const auto y = as<float>(self.buffers[1]);
            for (size_t i = 0; i < n; ++i) {
              INGOT_TRY(expectNear(i, as<float>(output)[i], double{kFactor} * x[i] + y[i], 1e-6));
            }
            return {};
          }};
}

Workload transpose(Scale scale) {
  const uint32_t n = choose(scale, 256, 2048, 8192);
  const size_t count = size_t{n} * n;
  return {.buffers = {randomFloats(count, 1), zeros<float>(count)},
          .scalars = {n},
          .threads = {n, n / 4},
          .groupSize = {32, 8},
          .output = 1,
          .check = [n, count](const Workload& self, Output output) -> Status {
            for (size_t i = 0; i < count; i += sampleStride(count))
              INGOT_TRY(expectNear(i, as<float>(output)[i],
                                   as<float>(self.buffers[0])[i % n * n + i / n], 0));
            return {};
          }};
}

Workload stencil(Scale scale) {
  const uint32_t n = choose(scale, 128, 2048, 8192);
  const size_t count = size_t{n} * n;
  return {.buffers = {randomFloats(count, 1), zeros<float>(count)},
          .scalars = {n},
          .threads = {n, n},
          .groupSize = {32, 8},
          .output = 1,
          .check = [n, count](const Workload& self, Output output) -> Status {
            const auto at = [&](int64_t x, int64_t y) -> double {
              const auto inside = [&](int64_t place) {
                return std::clamp<int64_t>(place, 0, n - 1);
              };
              return as<float>(self.buffers[0])[inside(y) * n + inside(x)];
            };
            for (size_t i = 0; i < count; ++i) {
              const auto [y, x] = std::div(static_cast<int64_t>(i), int64_t{n});
              const double around = at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1);
              INGOT_TRY(expectNear(i, as<float>(output)[i], at(x, y) / 2 + around / 8, 1e-6));
            }
            return {};
          }};
}

Workload empty(Scale /*scale*/) {
  return {.buffers = {zeros<uint32_t>(1)},
          .threads = {32, 1},
          .groupSize = {32, 1},
          .check = [](const Workload& /*self*/, Output output) {
            return expectNear(0, as<uint32_t>(output)[0], 0, 0);
          }};
}

}  // namespace ingot::bench
