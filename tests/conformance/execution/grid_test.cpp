// Thread-position attributes, and grids of every shape.
#include <algorithm>
#include <array>
#include <numeric>

#include "harness.hpp"

namespace ingot::test {
namespace {

using Triple = std::array<uint32_t, 3>;
using Record = std::array<uint32_t, 28>;

constexpr std::string_view kRecordPositions = R"(
  kernel void k(device uint* records, constant packed_uint3& extent,
                uint3 position [[thread_position_in_grid]],
                uint3 local [[thread_position_in_threadgroup]],
                uint3 group [[threadgroup_position_in_grid]],
                uint3 size [[threads_per_threadgroup]],
                uint3 dispatchSize [[dispatch_threads_per_threadgroup]],
                uint3 groups [[threadgroups_per_grid]],
                uint3 threads [[threads_per_grid]],
                uint index [[thread_index_in_threadgroup]],
                uint lane [[thread_index_in_simdgroup]],
                uint simdgroup [[simdgroup_index_in_threadgroup]],
                uint simdgroups [[simdgroups_per_threadgroup]],
                uint width [[threads_per_simdgroup]],
                uint quadLane [[thread_index_in_quadgroup]],
                uint quad [[quadgroup_index_in_threadgroup]]) {
    device uint* out = records + 28 * ((position.z * extent.y + position.y) * extent.x + position.x);
    const uint3 triples[] = {position, local, group, size, dispatchSize, groups, threads};
    const uint scalars[] = {index, lane, simdgroup, simdgroups, width, quadLane, quad};
    for (int i = 0; i < 21; ++i) out[i] = triples[i / 3][i % 3];
    for (int i = 0; i < 7; ++i) out[21 + i] = scalars[i];
  })";

Record recordOf(const Triple& position, const Triple& extent, const Triple& groupSize) {
  Triple local{};
  Triple group{};
  Triple size{};
  Triple groups{};
  for (size_t axis = 0; axis < 3; ++axis) {
    local[axis] = position[axis] % groupSize[axis];
    group[axis] = position[axis] / groupSize[axis];
    size[axis] = std::min(groupSize[axis], extent[axis] - group[axis] * groupSize[axis]);
    groups[axis] = (extent[axis] + groupSize[axis] - 1) / groupSize[axis];
  }
  const uint32_t index = (local[2] * size[1] + local[1]) * size[0] + local[0];
  const uint32_t simdgroups = (size[0] * size[1] * size[2] + 31) / 32;
  Record record{};
  auto* out = record.begin();
  for (const Triple& triple : {position, local, group, size, groupSize, groups, extent}) {
    out = std::ranges::copy(triple, out).out;
  }
  std::ranges::copy(
      std::array{index, index % 32, index / 32, simdgroups, 32U, index % 4, index / 4}, out);
  return record;
}

void expectPositions(MTL::ComputePipelineState* pipeline, const Triple& extent,
                     const Triple& size) {
  SCOPED_TRACE(testing::PrintToString(extent) + " in groups of " + testing::PrintToString(size));
  MTL::Buffer* buffer = makeBuffer(std::vector<Record>(extent[0] * extent[1] * extent[2]));
  ASSERT_TRUE(compute([&](MTL::ComputeCommandEncoder* encoder) {
    encoder->setComputePipelineState(pipeline);
    encoder->setBuffer(buffer, 0, 0);
    encoder->setBytes(&extent, sizeof extent, 1);
    encoder->dispatchThreads({extent[0], extent[1], extent[2]}, {size[0], size[1], size[2]});
  }));
  const std::vector<Record> records = read<Record>(buffer);
  for (uint32_t i = 0; i < records.size(); ++i) {
    const Triple position{i % extent[0], i / extent[0] % extent[1], i / extent[0] / extent[1]};
    ASSERT_EQ(records[i], recordOf(position, extent, size));
  }
}

TEST(Grid, WholeGroupsOfAnyShape) {
  MTL::ComputePipelineState* pipeline = makePipeline(kRecordPositions, "k");
  expectPositions(pipeline, {1, 1, 1}, {1, 1, 1});
  expectPositions(pipeline, {2048, 1, 1}, {1024, 1, 1});
  expectPositions(pipeline, {32, 32, 2}, {16, 16, 1});
  expectPositions(pipeline, {6, 15, 14}, {3, 5, 7});
  expectPositions(pipeline, {2, 1, 2048}, {1, 1, 1024});
}

TEST(Grid, RaggedGroupsAreSmallerAndPackTheirLanes) {
  MTL::ComputePipelineState* pipeline = makePipeline(kRecordPositions, "k");
  expectPositions(pipeline, {100, 1, 1}, {64, 1, 1});
  expectPositions(pipeline, {2047, 1, 1}, {1024, 1, 1});
  expectPositions(pipeline, {37, 21, 1}, {16, 16, 1});
  expectPositions(pipeline, {11, 13, 9}, {8, 4, 4});
  expectPositions(pipeline, {2, 3, 700}, {1, 2, 512});
}

TEST(Grid, OnePipelineTakesManyGroupSizes) {
  MTL::ComputePipelineState* pipeline = makePipeline(R"(
    kernel void k(device uint* out, uint2 at [[thread_position_in_grid]],
                  uint2 local [[thread_position_in_threadgroup]],
                  uint2 size [[threads_per_grid]]) {
      out[at.y * size.x + at.x] = local.y << 16 | local.x;
    })",
                                                     "k");
  MTL::Buffer* buffer = makeBuffer(std::vector<uint32_t>(1024));
  for (const uint32_t width : {1, 2, 3, 7, 10, 31, 32, 33, 49, 97, 341, 511, 1023}) {
    const uint32_t height = 1024 / width;
    ASSERT_TRUE(compute([&](MTL::ComputeCommandEncoder* encoder) {
      encoder->setComputePipelineState(pipeline);
      encoder->setBuffer(buffer, 0, 0);
      encoder->dispatchThreadgroups({1, 1, 1}, {width, height, 1});
    }));
    const auto out = read<uint32_t>(buffer);
    for (uint32_t i = 0; i < width * height; ++i) {
      ASSERT_EQ(out[i], (i / width) << 16 | i % width) << "width " << width;
    }
  }
}

TEST(Grid, PositionsComeAsUshortsToo) {
  std::vector<uint32_t> out(24);
  ASSERT_TRUE(run(R"(
    kernel void k(device uint* out, ushort2 at [[thread_position_in_grid]],
                  ushort2 group [[threadgroup_position_in_grid]],
                  ushort index [[thread_index_in_threadgroup]]) {
      out[at.y * 6 + at.x] = group.y * 100 + group.x * 10 + index;
    })",
                  "k", groups({2, 2}, {3, 2}), out));
  EXPECT_THAT(out, ElementsAreArray({0,   1,   2,   10,  11,  12,  3,   4,   5,   13,  14,  15,
                                     100, 101, 102, 110, 111, 112, 103, 104, 105, 113, 114, 115}));
}

TEST(Grid, AnyAxisMayHaveMoreThan65535Groups) {
  MTL::ComputePipelineState* pipeline = makePipeline(R"(
    kernel void k(device uint* out, uint3 at [[thread_position_in_grid]],
                  uint3 size [[threads_per_grid]]) {
      const uint i = (at.z * size.y + at.y) * size.x + at.x;
      out[i] += i + 1;
    })",
                                                     "k");
  constexpr size_t kLong = 2 * 131'075 + 1;
  std::vector<uint32_t> expected(2 * kLong);
  std::iota(expected.begin(), expected.end(), 1);
  for (const Grid& grid : {threads({kLong, 2, 1}, {2, 1, 1}), threads({1, kLong, 2}, {1, 2, 1}),
                           threads({2, 1, kLong}, {2, 1, 2}), threads({2, kLong, 1}, {2, 1, 1})}) {
    MTL::Buffer* buffer = makeBuffer(std::vector<uint32_t>(expected.size()));
    ASSERT_TRUE(compute([&](MTL::ComputeCommandEncoder* encoder) {
      encoder->setComputePipelineState(pipeline);
      encoder->setBuffer(buffer, 0, 0);
      encoder->dispatchThreads(grid.count, grid.groupSize);
    }));
    EXPECT_TRUE(read<uint32_t>(buffer) == expected);
  }
}

TEST(Grid, AMillionThreadsReadOnlyWhereTheirGuardsLetThem) {
  constexpr uint32_t kCount = (1 << 20) + 5;
  std::vector<uint32_t> values(kCount);
  std::iota(values.begin(), values.end(), 0);
  const std::vector<uint32_t> first{7};
  ASSERT_TRUE(run(R"(
    kernel void k(device uint* values, device const uint* first, constant uint& one,
                  uint i [[thread_position_in_grid]]) {
      values[i] *= 3;
      if (i < one) values[i] = first[ulong(i) << 20];
    })",
                  "k", threads(kCount, 256), values, first, 1U));
  for (uint32_t i = 0; i < kCount; ++i) ASSERT_EQ(values[i], i == 0 ? 7 : 3 * i);
}

TEST(Grid, TheLargestGroupRunsAKernelWithManyLiveValues) {
  std::vector<uint32_t> values(1024 + 96);
  std::iota(values.begin(), values.end(), 0);
  const std::vector<uint32_t> in = values;
  std::vector<uint32_t> out(1024);
  ASSERT_TRUE(run(R"(
    kernel void k(device const uint* in, device uint* out, uint i [[thread_position_in_grid]]) {
      uint held[96];
      #pragma unroll
      for (int j = 0; j < 96; ++j) held[j] = in[i + j];
      threadgroup_barrier(mem_flags::mem_device);
      uint hash = 0;
      #pragma unroll
      for (int j = 95; j >= 0; --j) hash = hash * 31 + held[j];
      out[i] = hash;
    })",
                  "k", groups(1, 1024), in, out));
  for (uint32_t i = 0; i < out.size(); ++i) {
    uint32_t hash = 0;
    for (uint32_t j = 96; j-- > 0;) hash = hash * 31 + i + j;
    ASSERT_EQ(out[i], hash) << i;
  }
}

TEST(Grid, NeighboursAreClampedToTheEdges) {
  constexpr int kCount = 256;
  std::vector<int32_t> in(kCount);
  std::iota(in.begin(), in.end(), 0);
  std::vector<int32_t> out(size_t{4} * kCount);
  ASSERT_TRUE(run(R"(
    kernel void k(device const int* in, device int4* out, constant uint& edge,
                  uint i [[thread_position_in_grid]]) {
      out[i] = int4(in[i > 40 ? i - 40 : 0], in[min(i + 3, edge)], in[clamp(int(i) - 70, 0, int(edge))],
                    in[max(i - 9, edge) % 256]);
    })",
                  "k", threads(kCount, 64), in, out, 150U));
  for (int i = 0; i < kCount; ++i) {
    EXPECT_THAT(std::span(out).subspan(size_t{4} * i, 4),
                ElementsAre(std::max(i - 40, 0), std::min(i + 3, 150), std::clamp(i - 70, 0, 150),
                            std::max(i - 9U, 150U) % 256));
  }
}

TEST(Grid, StructsAreCopiedFromAnyAddressThatTheirTypeAllows) {
  std::vector<uint16_t> in(512);
  std::iota(in.begin(), in.end(), 0);
  std::vector<uint16_t> out(size_t{32} * 24);
  ASSERT_TRUE(run(R"(
    struct Run { ushort values[24]; };
    kernel void k(device const ushort* in, device Run* out, uint i [[thread_position_in_grid]]) {
      out[i] = *(device const Run*)(in + 3 * i);
    })",
                  "k", threads(32, 32), in, out));
  for (size_t i = 0; i < out.size(); ++i) ASSERT_EQ(out[i], i / 24 * 3 + i % 24) << i;
}

TEST(Grid, AKernelMayHaveAnyName) {
  for (const std::string name : {"sin", "function_name", "_", "7 up; }", "größe.f32", "data$0"}) {
    std::vector<int32_t> out(2);
    ASSERT_TRUE(run("constant int table[] = {4, 5};\n[[host_name(\"" + name + R"(")]]
      kernel void k(device int* out, uint i [[thread_position_in_grid]]) { out[i] = table[i]; })",
                    name, threads(2, 2), out));
    EXPECT_THAT(out, ElementsAre(4, 5)) << name;
  }
}

}  // namespace
}  // namespace ingot::test
