// Workloads that do much with each byte.
#include "bench/workloads/inputs.hpp"

namespace ingot::bench {

namespace {

uint32_t escapeTime(double cx, double cy, uint32_t limit) {
  uint32_t count = 0;
  for (double x = 0, y = 0; count < limit && x * x + y * y <= 4; ++count) {
    const double next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  return count;
}

// Sixteenths from -1 to 1, which halves and bfloats both hold exactly.
int sixteenths(size_t index, unsigned seed) {
  return static_cast<int>((index * 2654435761U + seed) >> 13 & 31) - 16;
}

uint16_t encode(float value, bool isBFloat) {
  const auto bits = std::bit_cast<uint32_t>(value);
  if (isBFloat || value == 0) return bits >> 16;
  return (bits >> 16 & 0x8000) | ((bits & 0x7FFFFFFF) - (112 << 23)) >> 13;
}

Workload narrowProduct(Scale scale, bool isBFloat) {
  const uint32_t n = choose(scale, 128, 512, 4096);
  const size_t count = size_t{n} * n;
  const auto matrix = [&](unsigned seed) {
    size_t index = 0;
    return generate<uint16_t>(count, [&] {
      return encode(static_cast<float>(sixteenths(index++, seed)) / 16, isBFloat);
    });
  };
  return {.prelude = isBFloat ? "#define ELEMENT bfloat\n" : "",
          .buffers = {matrix(1), matrix(1 << 15), zeros<float>(count)},
          .scalars = {n},
          .threads = {n / 128 * 256, n / 128},
          .groupSize = {256, 1},
          .output = 2,
          .check = [n, count](const Workload& /*self*/, Output output) -> Status {
            for (size_t i = 0; i < count; i += sampleStride(count)) {
              int sum = 0;
              for (size_t k = 0; k < n; ++k)
                sum += sixteenths(i / n * n + k, 1) * sixteenths(k * n + i % n, 1 << 15);
              INGOT_TRY(expectNear(i, as<float>(output)[i], sum / 256.0, 0));
            }
            return {};
          }};
}

}  // namespace

Workload matmul(Scale scale) { return narrowProduct(scale, false); }
Workload bfloatMatmul(Scale scale) { return narrowProduct(scale, true); }

Workload sgemm(Scale scale) {
  const uint32_t n = choose(scale, 64, 512, 2048);
  const size_t count = size_t{n} * n;
  return {.buffers = {randomFloats(count, 1), randomFloats(count, 2), zeros<float>(count)},
          .scalars = {n},
          .threads = {n, n},
          .groupSize = {16, 16},
          .output = 2,
          .check = [n, count](const Workload& self, Output output) -> Status {
            const auto a = as<float>(self.buffers[0]);
            const auto b = as<float>(self.buffers[1]);
            for (size_t i = 0; i < count; i += sampleStride(count)) {
              double sum = 0;
              for (size_t k = 0; k < n; ++k) sum += double{a[i / n * n + k]} * b[k * n + i % n];
              INGOT_TRY(expectNear(i, as<float>(output)[i], sum, 1e-3));
            }
            return {};
          }};
}

Workload mandelbrot(Scale scale) {
  constexpr uint32_t kLimit = 256;
  const uint32_t side = choose(scale, 64, 1024, 4096);
  const size_t count = size_t{side} * side;
  return {.buffers = {zeros<uint32_t>(count)},
          .scalars = {side, kLimit},
          .threads = {side, side},
          .groupSize = {16, 16},
          .check = [side, count](const Workload& /*self*/, Output output) -> Status {
            size_t different = 0;
            for (size_t i = 0; i < count; i += sampleStride(count)) {
              const size_t row = i / side;
              const size_t column = i % side;
              different += as<uint32_t>(output)[i] !=
                           escapeTime(3.0 * column / side - 2, 3.0 * row / side - 1.5, kLimit);
            }
            // Rounding decides the points closest to the set's edge.
            if (different <= kSamples / 100) return {};
            return fail(ErrorKind::Internal, "{} of {} pixels are wrong", different, kSamples);
          }};
}

Workload nbody(Scale scale) {
  using Body = std::array<float, 4>;
  constexpr float kSoftening = 0.01F;
  const uint32_t n = choose(scale, 256, 4096, 65536);
  return {.buffers = {randomFloats(size_t{n} * 4, 1, 0, 1), zeros<Body>(n)},
          .scalars = {n, std::bit_cast<uint32_t>(kSoftening)},
          .threads = {n, 1},
          .groupSize = {256, 1},
          .output = 1,
          .check = [n](const Workload& self, Output output) -> Status {
            const auto bodies = as<Body>(self.buffers[0]);
            for (size_t i = 0; i < n; i += sampleStride(n)) {
              std::array<double, 3> pull{};
              for (const Body& other : bodies) {
                std::array<double, 3> d{};
                for (size_t axis = 0; axis < 3; ++axis) d[axis] = other[axis] - bodies[i][axis];
                const double squared =
                    std::inner_product(d.begin(), d.end(), d.begin(), 0.0) + kSoftening;
                const double strength = other[3] / (squared * std::sqrt(squared));
                for (size_t axis = 0; axis < 3; ++axis) pull[axis] += d[axis] * strength;
              }
              for (size_t axis = 0; axis < 3; ++axis) {
                INGOT_TRY(expectNear(i, as<Body>(output)[i][axis], pull[axis], n * 5e-5));
              }
            }
            return {};
          }};
}

}  // namespace ingot::bench
