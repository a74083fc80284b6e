// Dispatches that a device may start before those ahead of them have ended.
#include "portable_kernels.hpp"

namespace ingot::test {
namespace {

// Every group reads the whole table, so that every cache of the device holds its old values.
TEST(Overlap, ADispatchSeesAllThatCameBeforeTheLastBarrier) {
  constexpr std::string_view kSource = R"(
    kernel void advance(device uint* table, uint i [[thread_position_in_grid]]) { table[i] += 1; }
    kernel void compare(constant uint* table, constant uint& expected, device atomic_uint* wrong,
                        uint i [[thread_index_in_threadgroup]]) {
      if (table[i] != expected) atomic_fetch_add_explicit(wrong, 1, memory_order_relaxed);
    })";
  MTL::ComputePipelineState* advance = makePipeline(kSource, "advance");
  MTL::ComputePipelineState* compare = makePipeline(kSource, "compare");
  MTL::Buffer* table = zeros(256);
  MTL::Buffer* other = zeros(256);
  MTL::Buffer* wrong = zeros(4);
  uint32_t round = 0;
  for (int list = 0; list < 6; ++list) {
    MTL::CommandBuffer* commands = queue()->commandBuffer();
    auto* encoder = commands->computeCommandEncoder(MTL::DispatchTypeConcurrent);
    for (int i = 0; i < (isGpu() ? 300 : 3); ++i) {
      encoder->setComputePipelineState(advance);
      for (MTL::Buffer* buffer : {table, other}) {
        encoder->memoryBarrier(MTL::BarrierScopeBuffers);
        encoder->setBuffer(buffer, 0, 0);
        encoder->dispatchThreads({64, 1, 1}, {64, 1, 1});
      }
      ++round;
      encoder->setComputePipelineState(compare);
      encoder->setBuffer(table, 0, 0);
      encoder->setBytes(&round, sizeof round, 1);
      encoder->setBuffer(wrong, 0, 2);
      encoder->dispatchThreadgroups({512, 1, 1}, {64, 1, 1});
    }
    encoder->endEncoding();
    ASSERT_TRUE(finish(commands));
  }
  EXPECT_THAT(read<uint32_t>(wrong), ElementsAre(0));
}

TEST(Overlap, ABarrierWaitsForASlowDispatchThatQuickOnesFollowed) {
  MTL::Buffer* slow = zeros(64);
  MTL::Buffer* sum = zeros(64);
  MTL::CommandBuffer* commands = queue()->commandBuffer();
  auto* encoder = commands->computeCommandEncoder(MTL::DispatchTypeConcurrent);
  encoder->setComputePipelineState(portablePipeline("add"));
  for (MTL::Buffer* buffer : {slow, zeros(64), zeros(64)}) {
    const Stripe stripe{.amount = 5, .delay = buffer == slow ? kLongDelay : 0};
    encoder->setBuffer(buffer, 0, 0);
    encoder->setBytes(&stripe, sizeof stripe, 1);
    encoder->dispatchThreads({64, 1, 1}, {64, 1, 1});
  }
  encoder->memoryBarrier(MTL::BarrierScopeBuffers);
  const uint32_t salt = 1;
  encoder->setComputePipelineState(portablePipeline("mix_bytes"));
  encoder->setBuffer(sum, 0, 0);
  encoder->setBuffer(slow, 0, 1);
  encoder->setBytes(&salt, sizeof salt, 2);
  encoder->dispatchThreads({64, 1, 1}, {64, 1, 1});
  encoder->endEncoding();
  ASSERT_TRUE(finish(commands));
  EXPECT_TRUE(holdsOnly(bytesOf(sum), 6));
}

}  // namespace
}  // namespace ingot::test
