// simdgroup_matrix.
#include "harness.hpp"

#include <bit>

namespace ingot::test {
namespace {

using Matrix = std::vector<float>;

// Small whole numbers, whose products and sums are exact even as halves.
Matrix pattern(size_t count, int seed) {
  Matrix values(count);
  for (size_t i = 0; i < count; ++i) {
    values[i] = static_cast<float>(static_cast<int>((i * i + i * seed) % 13) - 6);
  }
  return values;
}

// a * b + c, for square matrices.
Matrix multiplyAdd(const Matrix& a, const Matrix& b, Matrix c, size_t n) {
  for (size_t i = 0; i < n * n; ++i) {
    for (size_t k = 0; k < n; ++k) c[i] += a[i / n * n + k] * b[k * n + i % n];
  }
  return c;
}

TEST(SimdMatrix, LanesHoldTheElementsThatApplesDo) {
  const Matrix in = pattern(64, 1);
  Matrix held(64);
  Matrix stored(64);
  ASSERT_TRUE(run(R"(
    kernel void k(device const float* in, device float* held, device float* stored,
                  uint lane [[thread_index_in_simdgroup]]) {
      simdgroup_float8x8 m;
      simdgroup_load(m, in);
      for (int j = 0; j < 2; ++j) {
        held[2 * lane + j] = m.thread_elements()[j];
        m.thread_elements()[j] = 2 * lane + j;
      }
      simdgroup_store(m, stored);
    })",
                  "k", groups(1, 32), in, held, stored));
  for (uint32_t slot = 0; slot < 64; ++slot) {
    const uint32_t lane = slot / 2;
    const uint32_t row = (lane >> 4 & 1) * 4 + (lane >> 1 & 3);
    const uint32_t column = (lane >> 3 & 1) * 4 + (lane & 1) * 2 + slot % 2;
    EXPECT_EQ(held[slot], in[row * 8 + column]) << slot;
    EXPECT_EQ(stored[row * 8 + column], slot);
  }
}

TEST(SimdMatrix, LoadsAndStoresTakeAStrideAnOriginAndATranspose) {
  const Matrix in = pattern(12 * 11, 2);
  Matrix out(10 * 10, 99);
  Matrix expected = out;
  ASSERT_TRUE(run(R"(
    kernel void k(device const float* in, device float* out) {
      simdgroup_float8x8 m;
      simdgroup_load(m, in, 12, ulong2(3, 2), true);
      simdgroup_store(m, out, 10, ulong2(1, 2));
    })",
                  "k", groups(1, 32), in, out));
  for (size_t row = 0; row < 8; ++row) {
    for (size_t column = 0; column < 8; ++column) {
      expected[(row + 2) * 10 + column + 1] = in[(column + 2) * 12 + row + 3];
    }
  }
  EXPECT_EQ(out, expected);
}

TEST(SimdMatrix, IsBuiltDiagonalOrFilled) {
  Matrix out(128);
  ASSERT_TRUE(run(R"(
    kernel void k(device float* out) {
      simdgroup_store(simdgroup_float8x8(3.0f), out);
      simdgroup_store(make_filled_simdgroup_matrix<float, 8, 8>(5.0f), out + 64);
    })",
                  "k", groups(1, 32), out));
  for (size_t i = 0; i < 64; ++i) {
    EXPECT_EQ(out[i], i / 8 == i % 8 ? 3 : 0) << i;
    EXPECT_EQ(out[64 + i], 5) << i;
  }
}

TEST(SimdMatrix, MultipliesAtTheFullAccuracyOfFloats) {
  Matrix a = pattern(64, 1);
  for (float& value : a) value += 0x1p-14F;
  const Matrix b = pattern(64, 2);
  const Matrix c = pattern(64, 3);
  Matrix product(64);
  Matrix sum(64);
  ASSERT_TRUE(run(R"(
    kernel void k(device const float* a, device const float* b, device const float* c,
                  device float* product, device float* sum) {
      simdgroup_float8x8 ma, mb, mc, result;
      simdgroup_load(ma, a);
      simdgroup_load(mb, b);
      simdgroup_load(mc, c);
      simdgroup_multiply(result, ma, mb);
      simdgroup_store(result, product);
      simdgroup_multiply_accumulate(result, ma, mb, mc);
      simdgroup_store(result, sum);
    })",
                  "k", groups(1, 32), a, b, c, product, sum));
  EXPECT_EQ(product, multiplyAdd(a, b, Matrix(64), 8));
  EXPECT_EQ(sum, multiplyAdd(a, b, c, 8));
}

TEST(SimdMatrix, SimdGroupsMultiplyTilesOfHalvesFromGroupMemory) {
  const Matrix a = pattern(32 * 32, 4);
  const Matrix b = pattern(32 * 32, 5);
  Matrix c = pattern(32 * 32, 6);
  const Matrix expected = multiplyAdd(a, b, c, 32);
  ASSERT_TRUE(run(R"(
    kernel void k(device const float* a, device const float* b, device float* c,
                  uint t [[thread_index_in_threadgroup]], uint s [[simdgroup_index_in_threadgroup]]) {
      threadgroup half tileA[32 * 32], tileB[32 * 32];
      for (uint i = t; i < 32 * 32; i += 128) { tileA[i] = a[i]; tileB[i] = b[i]; }
      threadgroup_barrier(mem_flags::mem_threadgroup);
      simdgroup_float8x8 sums[4];
      for (uint j = 0; j < 4; ++j) simdgroup_load(sums[j], c + s * 256 + j * 8, 32);
      for (uint k = 0; k < 4; ++k) {
        simdgroup_half8x8 left, right;
        simdgroup_load(left, tileA + s * 256 + k * 8, 32);
        for (uint j = 0; j < 4; ++j) {
          simdgroup_load(right, tileB + k * 256 + j * 8, 32);
          simdgroup_multiply_accumulate(sums[j], left, right, sums[j]);
        }
      }
      for (uint j = 0; j < 4; ++j) simdgroup_store(sums[j], c + s * 256 + j * 8, 32);
    })",
                  "k", groups(1, 128), a, b, c));
  EXPECT_EQ(c, expected);
}

constexpr std::string_view kProduct = R"(
  kernel void k(device const float* a, device const float* b, device float* c) {
    simdgroup_float8x8 left, right;
    simdgroup_load(left, a);
    simdgroup_load(right, b);
    simdgroup_store(left * right, c);
  })";

TEST(SimdMatrix, TheIdentityKeepsEveryBit) {
  Matrix identity(64);
  Matrix values(64);
  for (uint32_t i = 0; i < 64; ++i) {
    identity[i] = i % 9 == 0 ? 1 : 0;
    values[i] = std::bit_cast<float>(0x2000'0000 + (i * 0x9e37'79b1 >> 2) + (i << 31));
  }
  values[5] = std::numeric_limits<float>::max();
  Matrix out(64);
  ASSERT_TRUE(run(kProduct, "k", groups(1, 32), identity, values, out));
  EXPECT_EQ(out, values);
  ASSERT_TRUE(run(kProduct, "k", groups(1, 32), values, identity, out));
  EXPECT_EQ(out, values);
}

TEST(SimdMatrix, InfinitiesAndNansSpreadAsInScalarProducts) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  Matrix left(64, 1);
  left[0] = kInfinity;
  left[8] = -kInfinity;
  left[16] = std::numeric_limits<float>::quiet_NaN();
  const Matrix right(64, 2);
  Matrix out(64);
  ASSERT_TRUE(run(kProduct, "k", groups(1, 32), left, right, out, MTL::MathModeSafe));
  EXPECT_THAT((Matrix{out[3], out[11], out[19], out[27]}),
              ElementsAre(kInfinity, -kInfinity, testing::IsNan(), 16));
}

TEST(SimdMatrix, SharesAKernelWithScansAndPartialSimdGroups) {
  const Matrix in = pattern(64, 2);
  for (const auto [count, groupSize] : {std::pair(64U, 64U), {45U, 45U}, {107U, 64U}}) {
    Matrix square(size_t{2} * 64);
    std::vector<uint32_t> scans(size_t{2} * count);
    ASSERT_TRUE(run(R"(
      kernel void k(device const float* in, device float* square, device uint2* scans,
                    uint t [[thread_position_in_grid]], uint group [[threadgroup_position_in_grid]],
                    uint simdgroup [[simdgroup_index_in_threadgroup]]) {
        if (simdgroup == 0) {
          simdgroup_float8x8 m;
          simdgroup_load(m, in);
          simdgroup_store(m * m, square + 64 * group);
        }
        uint2 sums(simd_prefix_exclusive_sum(t), 0);
        if (t % 3 == 0) sums.y = simd_prefix_exclusive_sum(t);
        scans[t] = sums;
      })",
                    "k", threads(count, groupSize), in, square, scans));
    square.resize(64);
    EXPECT_EQ(square, multiplyAdd(in, in, Matrix(64), 8));
    std::vector<uint32_t> expected(scans.size());
    for (size_t t = 0; t < count; ++t) {
      for (size_t before = t - t % 32; before < t; ++before) {
        expected[2 * t] += before;
        if (t % 3 == 0 && before % 3 == 0) expected[2 * t + 1] += before;
      }
    }
    EXPECT_EQ(scans, expected) << count << " threads";
  }
}

}  // namespace
}  // namespace ingot::test
