// A buffer may be bound at an offset that suits the components of its type, but not the whole.
#include <numeric>

#include "harness.hpp"

namespace ingot::test {
namespace {

std::vector<float> counting() {
  std::vector<float> values(64);
  std::iota(values.begin(), values.end(), 0.F);
  return values;
}

TEST(Alignment, VectorsAndStructsAreReadAndWrittenAtAnyMultipleOfFour) {
  SKIP_UNDER_CHECK("it reports such accesses as misaligned.");
  for (const std::string kernel :
       {"(constant float4* from, device float4* to, uint i [[thread_position_in_grid]]) "
        "{ to[i] = from[i] * 1; }",
        "(device Wide& from, device Wide& to, uint i [[thread_position_in_grid]]) "
        "{ if (i == 0) to = from; }",
        "(device char* from, device char* to, uint i [[thread_position_in_grid]]) "
        "{ ((device ulong2*)to)[i] = ((device ulong2*)from)[i]; }"}) {
    MTL::ComputePipelineState* pipeline =
        makePipeline("struct Wide { float4 a; ulong2 b; }; kernel void k" + kernel, "k");
    for (const size_t first : {0, 1, 2, 3}) {
      MTL::Buffer* from = makeBuffer(counting());
      MTL::Buffer* to = makeBuffer(std::vector<float>(16));
      ASSERT_TRUE(compute([&](MTL::ComputeCommandEncoder* encoder) {
        encoder->setComputePipelineState(pipeline);
        encoder->setBuffer(from, 4 * first, 0);
        encoder->setBuffer(to, 4 * (3 - first), 1);
        encoder->dispatchThreads({2, 1, 1}, {2, 1, 1});
      }));
      std::vector<float> expected(16);
      std::iota(&expected[3 - first], &expected[11 - first], first);
      EXPECT_EQ(read<float>(to), expected) << kernel;
    }
  }
}

TEST(Alignment, SoAreThoseThatAnArgumentBufferPointsTo) {
  SKIP_UNDER_CHECK("it reports such accesses as misaligned.");
  MTL::Function* function = makeFunction(R"(
    struct Arguments { device float4* values; };
    kernel void k(constant Arguments& arguments) { arguments.values[0] = arguments.values[1]; })",
                                         "k");
  NS::Error* error = nullptr;
  auto* pipeline = device()->newComputePipelineState(function, &error)->autorelease();
  MTL::Buffer* values = makeBuffer(counting());
  MTL::Buffer* arguments = makeBuffer(std::vector<uint64_t>(1));
  MTL::ArgumentEncoder* writer = function->newArgumentEncoder(0)->autorelease();
  writer->setArgumentBuffer(arguments, 0);
  writer->setBuffer(values, 4, 0);
  ASSERT_TRUE(compute([&](MTL::ComputeCommandEncoder* encoder) {
    encoder->setComputePipelineState(pipeline);
    encoder->setBuffer(arguments, 0, 0);
    encoder->useResource(values, MTL::ResourceUsageRead | MTL::ResourceUsageWrite);
    encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
  }));
  EXPECT_THAT(std::span<const float>(read<float>(values)).first(6), ElementsAre(0, 5, 6, 7, 8, 5));
}

TEST(Alignment, AMisalignedAtomicIsRefusedWhenItIsEncoded) {
  expectFindings({"api-misuse"});
  MTL::ComputePipelineState* pipeline = makePipeline(
      "kernel void k(device atomic_ulong* n) { atomic_max_explicit(n, 1, memory_order_relaxed); }",
      "k");
  const auto result = compute([&](MTL::ComputeCommandEncoder* encoder) {
    encoder->setComputePipelineState(pipeline);
    encoder->setBuffer(makeBuffer(counting()), 4, 0);
    encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
  });
  EXPECT_THAT(result.message(), HasSubstr("the offset at buffer index 0 is no multiple of 8"));
}

}  // namespace
}  // namespace ingot::test
