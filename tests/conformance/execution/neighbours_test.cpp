// Accesses to neighbouring elements, which a GPU makes together where the addresses allow.
#include <numeric>

#include "harness.hpp"

namespace ingot::test {
namespace {

std::vector<uint16_t> counting(size_t count) {
  std::vector<uint16_t> values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

TEST(Neighbours, RowsAreSummedWhateverTheirStrideAndLength) {
  constexpr int kRows = 8;
  for (const auto [stride, steps] : {std::pair(1024, 8), {1024, 7}, {1026, 5}, {1025, 3}, {8, 0}}) {
    const std::vector<uint16_t> matrix = counting(size_t{kRows} * 1026);
    std::vector<uint32_t> sums(size_t{kRows} * 32);
    ASSERT_TRUE(run(R"(
      kernel void k(device const ushort* matrix, device uint* sums, constant int& stride,
                    constant int& steps, uint lane [[thread_index_in_simdgroup]],
                    uint group [[threadgroup_position_in_grid]]) {
        matrix += group * 4 * stride;
        uint totals[4] = {};
        for (int step = 0, at = lane * 4; step < steps; ++step, at += 128)
          for (int row = 0; row < 4; ++row)
            for (int j = 0; j < 4; ++j) totals[row] = totals[row] * 3 + matrix[row * stride + at + j];
        for (int row = 0; row < 4; ++row) sums[(group * 4 + row) * 32 + lane] = totals[row];
      })",
                    "k", groups(kRows / 4, 32), matrix, sums, stride, steps));
    for (int i = 0; i < kRows * 32; ++i) {
      uint32_t total = 0;
      for (int n = 0; n < 4 * steps; ++n)
        total = total * 3 + matrix[i / 32 * stride + i % 32 * 4 + n / 4 * 128 + n % 4];
      ASSERT_EQ(sums[i], total) << "stride " << stride << ", sum " << i;
    }
  }
}

TEST(Neighbours, ALoadSeesAnEarlierStoreThroughAnotherArgument) {
  MTL::ComputePipelineState* pipeline = makePipeline(R"(
    kernel void k(device const ushort* in, device ushort* out, uint t [[thread_position_in_grid]]) {
      for (uint i = 0; i < 4; ++i) out[32 * t + i] = in[32 * t + i] * 3 + 1;
    })",
                                                     "k");
  constexpr size_t kIn = 8;
  for (const size_t out : {0, 6, 8, 10, 12, 16}) {
    std::vector<uint16_t> expected = counting(size_t{32} * 64);
    MTL::Buffer* buffer = makeBuffer(expected);
    ASSERT_TRUE(compute([&](MTL::ComputeCommandEncoder* encoder) {
      encoder->setComputePipelineState(pipeline);
      encoder->setBuffer(buffer, 2 * kIn, 0);
      encoder->setBuffer(buffer, 2 * out, 1);
      encoder->dispatchThreads({64, 1, 1}, {32, 1, 1});
    }));
    for (size_t n = 0; n < size_t{4} * 64; ++n) {
      const size_t i = n / 4 * 32 + n % 4;
      expected[out + i] = expected[kIn + i] * 3 + 1;
    }
    EXPECT_EQ(read<uint16_t>(buffer), expected) << "the output starts at " << out;
  }
}

TEST(Neighbours, AnIndexThatWrapsGoesBackToTheStart) {
  const std::vector<uint16_t> in = counting(1 << 17);
  for (const uint16_t first : {8, 0xfffc, 0xfffe}) {
    std::vector<uint16_t> out(8);
    ASSERT_TRUE(run(R"(
      kernel void k(device const ushort* in, device ushort* out, constant ushort& first) {
        for (ushort i = 0; i < 8; ++i) out[i] = in[ushort(first + i)] / 2;
      })",
                    "k", threads(1, 1), in, out, first));
    for (size_t i = 0; i < out.size(); ++i) EXPECT_EQ(out[i], in[(first + i) % 0x10000] / 2) << i;
  }
}

TEST(Neighbours, FieldsOfEveryWidthKeepTheirPlaces) {
  struct Record {
    uint8_t a, b;
    uint16_t c;
    uint32_t d;
    uint64_t e;
  };
  std::vector<Record> records(64);
  for (uint8_t i = 0; i < 64; ++i) records[i] = {i, 200, 60000, 7U * i, uint64_t{i} << 40};
  ASSERT_TRUE(run(R"(
    struct Record { uchar a, b; ushort c; uint d; ulong e; };
    kernel void k(device Record* records, uint t [[thread_position_in_grid]]) {
      device Record& r = records[t];
      r.e += r.d;
      r.d = r.c + r.b;
      r.c = r.a * 300;
      r.b = r.a + 1;
      r.a = 9;
    })",
                  "k", threads(64, 64), records));
  for (uint32_t i = 0; i < 64; ++i) {
    const auto [a, b, c, d, e] = records[i];
    EXPECT_THAT((std::array<uint64_t, 5>{a, b, c, d, e}),
                ElementsAre(9, i + 1, 300 * i, 60200, (uint64_t{i} << 40) + uint64_t{7} * i));
  }
}

}  // namespace
}  // namespace ingot::test
