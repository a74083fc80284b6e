// Products of 16-bit matrices, in the shapes that decide how they reach a GPU's tensor cores.
#include <fmt/format.h>

#include <random>

#include "harness.hpp"

namespace ingot::test {
namespace {

// Small whole numbers, which even bfloats hold exactly.
std::vector<float> randomMatrix(size_t count, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(static_cast<int>(random() % 9) - 4);
  return values;
}

// Each of two SIMD-groups multiplies `rows` by `depth` tiles with `depth` by `columns` tiles.
struct Shape {
  const char* name;
  uint32_t rows = 2, columns = 2, depth = 2;
  const char* element = "half";
  const char* factor = "ELEMENT";  // What the elements are converted to.
  const char* sum = "float";
  bool transposesA = false, transposesB = false;
  uint32_t padding = 8;  // Elements after each line in threadgroup memory.
  uint32_t skew = 0;     // And before the first.
};

void PrintTo(const Shape& shape, std::ostream* out) { *out << shape.name; }

constexpr std::string_view kProduct = R"(
  constant uint M = 16 * ROWS, N = 8 * COLUMNS, K = 8 * DEPTH;
  constant uint lineA = (TRANSPOSES_A ? M : K) + PADDING, lineB = (TRANSPOSES_B ? K : N) + PADDING;

  simdgroup_matrix<FACTOR, 8, 8> tile(threadgroup ELEMENT* from, uint line, ulong2 at, bool transposed) {
    simdgroup_matrix<ELEMENT, 8, 8> loaded;
    simdgroup_load(loaded, from + SKEW, line, transposed ? at.yx * 8 : at * 8, transposed);
    simdgroup_matrix<FACTOR, 8, 8> converted;
    for (int i = 0; i < 2; ++i) converted.thread_elements()[i] = FACTOR(loaded.thread_elements()[i]);
    return converted;
  }

  kernel void k(device const float* a, device const float* b, device float* c, constant uint& rounds,
                uint t [[thread_index_in_threadgroup]], uint s [[simdgroup_index_in_threadgroup]]) {
    threadgroup ELEMENT sharedA[2048], sharedB[2048];
    simdgroup_matrix<SUM, 8, 8> sums[ROWS][COLUMNS];
    for (uint i = 0; i < ROWS; ++i)
      for (uint j = 0; j < COLUMNS; ++j) sums[i][j] = make_filled_simdgroup_matrix<SUM, 8>(i + 2 * j);
    for (uint round = 0; round < rounds; ++round, a += M * K, b += K * N) {
      for (uint i = t; i < M * K; i += 64)
        sharedA[SKEW + (TRANSPOSES_A ? i % K * lineA + i / K : i / K * lineA + i % K)] = ELEMENT(a[i]);
      for (uint i = t; i < K * N; i += 64)
        sharedB[SKEW + (TRANSPOSES_B ? i % N * lineB + i / N : i / N * lineB + i % N)] = ELEMENT(b[i]);
      threadgroup_barrier(mem_flags::mem_threadgroup);
      #pragma unroll
      for (uint step = 0; step < DEPTH * ROWS * COLUMNS; ++step) {
        uint k = step / COLUMNS / ROWS, i = step / COLUMNS % ROWS, j = step % COLUMNS;
        simdgroup_multiply_accumulate(sums[i][j], tile(sharedA, lineA, ulong2(k, s * ROWS + i), TRANSPOSES_A),
                                      tile(sharedB, lineB, ulong2(j, k), TRANSPOSES_B), sums[i][j]);
      }
      threadgroup_barrier(mem_flags::mem_threadgroup);
    }
    for (uint i = 0; i < ROWS; ++i) {
      for (uint j = 0; j < COLUMNS; ++j) {
        simdgroup_float8x8 wide;
        wide.thread_elements() = float2(sums[i][j].thread_elements());
        simdgroup_store(wide, c, N, ulong2(j, s * ROWS + i) * 8);
      }
    }
  })";

class MatrixTiles : public testing::TestWithParam<Shape> {};

TEST_P(MatrixTiles, GiveTheProduct) {
  const Shape& shape = GetParam();
  constexpr uint32_t kRounds = 2;
  const size_t m = 16 * size_t{shape.rows};
  const size_t n = 8 * size_t{shape.columns};
  const size_t k = 8 * size_t{shape.depth};
  const std::vector<float> a = randomMatrix(kRounds * m * k, 1);
  const std::vector<float> b = randomMatrix(kRounds * k * n, 2);
  std::vector<float> c(m * n);
  const std::string macros = fmt::format(
      "#define ROWS {}\n#define COLUMNS {}\n#define DEPTH {}\n#define ELEMENT {}\n"
      "#define FACTOR {}\n#define SUM {}\n#define TRANSPOSES_A {}\n#define TRANSPOSES_B {}\n"
      "#define PADDING {}\n#define SKEW {}\n",
      shape.rows, shape.columns, shape.depth, shape.element, shape.factor, shape.sum,
      shape.transposesA, shape.transposesB, shape.padding, shape.skew);
  ASSERT_TRUE(run(macros + std::string(kProduct), "k", groups(1, 64), a, b, c, kRounds));

  for (size_t at = 0; at < c.size(); ++at) {
    const size_t row = at / n;
    const size_t column = at % n;
    const size_t start = row / 8 % shape.rows + column / 8 * 2;
    auto expected = static_cast<float>(start);
    for (size_t i = 0; i < kRounds * k; ++i)
      expected += a[i / k * m * k + row * k + i % k] * b[i * n + column];
    ASSERT_EQ(c[at], expected) << row << ", " << column;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Shapes, MatrixTiles,
    testing::Values(Shape{.name = "Even"},
                    Shape{.name = "One", .rows = 1, .columns = 1, .depth = 1},
                    Shape{.name = "Odd", .rows = 3, .depth = 3},
                    Shape{.name = "Bfloat", .depth = 3, .element = "bfloat"},
                    Shape{.name = "Widened", .factor = "float"},
                    Shape{.name = "HalfSums", .sum = "half"},
                    Shape{.name = "TransposedA", .rows = 3, .transposesA = true},
                    Shape{.name = "TransposedB", .depth = 3, .transposesB = true},
                    Shape{.name = "OddLines", .padding = 3}, Shape{.name = "Skewed", .skew = 2}),
    testing::PrintToStringParamName());

TEST(MatrixKernel, KeepsItsLaneNumbersAndAFloatProductsAccuracy) {
  const std::vector<float> a = randomMatrix(64, 3);
  std::vector<float> products(128);
  std::vector<uint32_t> lanes(size_t{64} * 4);
  ASSERT_TRUE(run(R"(
    kernel void k(device const float* a, device float* products, device uint4* lanes,
                  uint2 at [[thread_position_in_threadgroup]], uint t [[thread_index_in_threadgroup]],
                  uint lane [[thread_index_in_simdgroup]]) {
      simdgroup_float8x8 wide, product;
      simdgroup_load(wide, a);
      simdgroup_half8x8 narrow;
      narrow.thread_elements() = half2(wide.thread_elements());
      simdgroup_multiply(product, narrow, narrow);
      simdgroup_store(product, products);
      simdgroup_multiply(product, product, simdgroup_float8x8(1 + 0x1p-14f));
      simdgroup_store(product, products + 64);
      uint voters = 0;
      if (lane % 3 == 0) voters = uint(simd_vote::vote_t(simd_ballot(lane < 20)));
      lanes[t] = uint4(at.y * 16 + at.x, simd_shuffle_xor(t, 6), quad_sum(lane), voters);
    })",
                  "k", groups(1, {16, 4}), a, products, lanes));
  for (size_t i = 0; i < 64; ++i) {
    float expected = 0;
    for (size_t k = 0; k < 8; ++k) expected += a[i / 8 * 8 + k] * a[k * 8 + i % 8];
    EXPECT_EQ(products[i], expected) << i;
    EXPECT_EQ(products[64 + i], expected * (1 + 0x1p-14F)) << i;
    const size_t lane = i % 32;
    EXPECT_THAT(std::span(lanes).subspan(4 * i, 4),
                ElementsAre(i, i ^ 6, lane / 4 * 16 + 6, lane % 3 == 0 ? 01111111 : 0));
  }
}

TEST(MatrixKernel, FillsItsTilesAVectorToALane) {
  constexpr uint32_t kRounds = 3;
  const std::vector<float> a = randomMatrix(size_t{kRounds} * 128, 5);
  std::vector<float> out(64);
  ASSERT_TRUE(run(R"(
    kernel void k(device const float4* a, device float* out, constant uint& rounds,
                  uint t [[thread_index_in_threadgroup]]) {
      threadgroup float4 tile[32];
      simdgroup_float8x8 sum(0), wide;
      simdgroup_half8x8 narrow;
      a += 31 - t;
      for (uint round = 0; round < rounds; ++round, a += 32) {
        threadgroup_barrier(mem_flags::mem_threadgroup);
        tile[31 - t] = *a;
        threadgroup_barrier(mem_flags::mem_threadgroup);
        simdgroup_load(wide, (threadgroup float*)tile, 16, ulong2(round, 0));
        narrow.thread_elements() = half2(wide.thread_elements());
        simdgroup_multiply_accumulate(sum, narrow, simdgroup_half8x8(1), sum);
      }
      simdgroup_store(sum, out);
    })",
                  "k", groups(1, 32), a, out, kRounds));
  for (size_t i = 0; i < 64; ++i) {
    const size_t at = i / 8 * 16 + i % 8;
    EXPECT_EQ(out[i], a[at] + a[at + 129] + a[at + 258]) << i;
  }
}

// Each lane fills a row of the tile, or puts `OUTSIDE` there if the matrix has no such row.
constexpr std::string_view kRaggedProduct = R"(
  kernel void k(device const float* wide, device half* a, device float* c, constant uint& rows,
                constant uint& stride, constant uint& rounds, uint t [[thread_index_in_threadgroup]]) {
    alignas(16) threadgroup half tile[32 * 24];
    for (uint i = t; i < rows * stride; i += 32) a[i] = wide[i];
    threadgroup_barrier(mem_flags::mem_device);
    simdgroup_float8x8 sums[4] = {};
    device const half* source = a + t * stride;
    for (uint round = 0; round < rounds; ++round, source += 16) {
      threadgroup_barrier(mem_flags::mem_threadgroup);
      half row[16];
      for (uint j = 0; j < 16; ++j) row[j] = OUTSIDE;
      if (t < rows)
        for (uint j = 0; j < 16; ++j) row[j] = source[j];
      for (uint j = 0; j < 16; ++j) tile[t * 24 + j] = row[j];
      threadgroup_barrier(mem_flags::mem_threadgroup);
      #pragma unroll
      for (uint step = 0; step < 8; ++step) {
        simdgroup_half8x8 part;
        simdgroup_load(part, tile, 24, ulong2(step % 2, step / 2) * 8);
        simdgroup_multiply_accumulate(sums[step / 2], part, simdgroup_half8x8(1), sums[step / 2]);
      }
    }
    for (uint i = 0; i < 4; ++i) simdgroup_store(sums[i], c + i * 64);
  })";

TEST(MatrixKernel, FillsTheRowsPastAMatrixsEdge) {
  struct Size {
    uint32_t rows, stride, rounds;
  };
  for (const int outside : {0, 3}) {
    const std::string source = fmt::format("#define OUTSIDE {}\n{}", outside, kRaggedProduct);
    for (const auto [rows, stride, rounds] :
         {Size{21, 208, 13}, {1, 160, 10}, {32, 144, 9}, {21, 211, 13}, {7, 32, 2}}) {
      const std::vector<float> a = randomMatrix(size_t{rows} * stride, rows);
      std::vector<uint16_t> halves(a.size());
      std::vector<float> c(size_t{32} * 8);
      ASSERT_TRUE(run(source, "k", groups(1, 32), a, halves, c, rows, stride, rounds));
      for (size_t at = 0; at < c.size(); ++at) {
        const size_t row = at / 8;
        float expected = 0;
        for (size_t column = at % 8; column < size_t{16} * rounds; column += 8)
          expected += row < rows ? a[row * stride + column] : static_cast<float>(outside);
        ASSERT_EQ(c[at], expected) << rows << " rows of " << stride << ", at " << at;
      }
    }
  }
}

TEST(MatrixKernel, MultipliesWhatATileHeldWhenItWasLoaded) {
  const std::vector<float> a = randomMatrix(64, 4);
  std::vector<float> out(64);
  ASSERT_TRUE(run(R"(
    kernel void k(device const float* a, device float* out, constant uint& zero,
                  uint t [[thread_index_in_threadgroup]]) {
      threadgroup half tile[64];
      simdgroup_half8x8 loaded[2];
      for (uint i = 0; i < 2; ++i) {
        for (uint j = t; j < 64; j += 32) tile[j + zero] = a[j] + i;
        threadgroup_barrier(mem_flags::mem_threadgroup);
        simdgroup_load(loaded[i], tile);
        threadgroup_barrier(mem_flags::mem_threadgroup);
      }
      simdgroup_float8x8 sum(0);
      for (uint i = 0; i < 2; ++i) simdgroup_multiply_accumulate(sum, loaded[i], simdgroup_half8x8(i + 1), sum);
      simdgroup_store(sum, out);
    })",
                  "k", groups(1, 32), a, out, 0U));
  for (size_t i = 0; i < 64; ++i) EXPECT_EQ(out[i], a[i] + 2 * (a[i] + 1)) << i;
}

}  // namespace
}  // namespace ingot::test
