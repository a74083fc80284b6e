// Workloads whose threads combine their values.
#include "bench/workloads/inputs.hpp"

namespace ingot::bench {

Workload reduction(Scale scale) {
  constexpr size_t kGroup = 256;
  const size_t n = choose(scale, 1 << 14, 1 << 22, 1 << 26);
  return {.buffers = {randomFloats(n, 1), zeros<float>(n / kGroup)},
          .threads = {n, 1},
          .groupSize = {kGroup, 1},
          .output = 1,
          .check = [n](const Workload& self, Output output) -> Status {
            for (size_t group = 0; group < n / kGroup; ++group) {
              const auto values = as<float>(self.buffers[0]).subspan(group * kGroup, kGroup);
              const double sum = std::accumulate(values.begin(), values.end(), 0.0);
              INGOT_TRY(expectNear(group, as<float>(output)[group], sum, 1e-4));
            }
            return {};
          }};
}

Workload scan(Scale scale) {
  constexpr size_t kGroup = 256;
  const size_t n = choose(scale, 1 << 14, 1 << 22, 1 << 26);
  std::minstd_rand random(1);
  return {.buffers = {generate<uint32_t>(n, random), zeros<uint32_t>(n)},
          .threads = {n, 1},
          .groupSize = {kGroup, 1},
          .output = 1,
          .check = [n](const Workload& self, Output output) -> Status {
            uint32_t total = 0;
            for (size_t i = 0; i < n; ++i) {
              total = (i % kGroup != 0 ? total : 0) + as<uint32_t>(self.buffers[0])[i];
              INGOT_TRY(expectNear(i, as<uint32_t>(output)[i], total, 0));
            }
            return {};
          }};
}

Workload softmax(Scale scale) {
  constexpr uint32_t kColumns = 4096;
  const size_t rows = choose(scale, 4, 1024, 8192);
  return {.buffers = {randomFloats(rows * kColumns, 1, -8, 8), zeros<float>(rows * kColumns)},
          .scalars = {kColumns},
          .threads = {rows * 256, 1},
          .groupSize = {256, 1},
          .output = 1,
          .check = [rows](const Workload& self, Output output) -> Status {
            const auto logits = as<float>(self.buffers[0]);
            for (size_t row = 0; row < rows; row += sampleStride(rows)) {
              const size_t first = row * kColumns;
              double sum = 0;
              for (const double logit : logits.subspan(first, kColumns)) sum += std::exp(logit);
              for (size_t i = first; i < first + kColumns; ++i) {
                const double expected = std::exp(double{logits[i]}) / sum;
                INGOT_TRY(expectNear(i, as<float>(output)[i], expected, expected * 2e-5));
              }
            }
            return {};
          }};
}

Workload histogram(Scale scale) {
  constexpr size_t kBins = 256;
  const uint32_t size = choose(scale, 1 << 16, 1 << 23, 1 << 27);
  std::minstd_rand random(1);
  return {
      .buffers = {generate<uint8_t>(size, [&] { return random() >> 8; }), zeros<uint32_t>(kBins)},
      .scalars = {size},
      .threads = {size / 32, 1},
      .groupSize = {kBins, 1},
      .output = 1,
      .check = [](const Workload& self, Output output) -> Status {
        std::array<uint32_t, kBins> counts{};
        for (const uint8_t byte : as<uint8_t>(self.buffers[0])) ++counts[byte];
        for (size_t bin = 0; bin < kBins; ++bin) {
          INGOT_TRY(expectNear(bin, as<uint32_t>(output)[bin], counts[bin], 0));
        }
        return {};
      }};
}

Workload matvec4(Scale scale) {
  struct Block {
    float scale;
    std::array<uint8_t, 16> nibbles;
  };
  constexpr uint32_t kBlocksPerRow = 128;
  const size_t rows = choose(scale, 16, 8192, 65536);
  std::minstd_rand random(1);
  const auto randomBlock = [&] {
    Block block{std::uniform_real_distribution<float>(0, 0.125F)(random)};
    std::ranges::generate(block.nibbles, [&] { return random() >> 8; });
    return block;
  };
  return {.buffers = {generate<Block>(rows * kBlocksPerRow, randomBlock),
                      randomFloats(kBlocksPerRow * 32, 2), zeros<float>(rows)},
          .scalars = {kBlocksPerRow},
          .threads = {rows * 32, 1},
          .groupSize = {32, 1},
          .output = 2,
          .check = [rows](const Workload& self, Output output) -> Status {
            const auto x = as<float>(self.buffers[1]);
            for (size_t row = 0; row < rows; row += sampleStride(rows)) {
              double sum = 0;
              for (size_t i = 0; i < x.size(); ++i) {
                const Block& block = as<Block>(self.buffers[0])[row * kBlocksPerRow + i / 32];
                const int nibble = block.nibbles[i % 16] >> (i % 32 < 16 ? 0 : 4) & 15;
                sum += double{block.scale} * (nibble - 8) * x[i];
              }
              INGOT_TRY(expectNear(row, as<float>(output)[row], sum, 1e-3));
            }
            return {};
          }};
}

}  // namespace ingot::bench
