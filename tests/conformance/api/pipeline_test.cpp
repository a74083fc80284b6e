#include "harness.hpp"

namespace ingot::test {
namespace {

constexpr const char* kSource = R"(
kernel void k(device float4* out [[buffer(2)]], constant uint& unused [[buffer(5)]],
              threadgroup half* scratch [[threadgroup(1)]], uint i [[thread_index_in_threadgroup]]) {
  threadgroup float tile[64];
  tile[i % 64] = i;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  out[0] = tile[(i + 1) % 64];
}
[[max_total_threads_per_threadgroup(128)]] kernel void limited() {}
kernel void empty() {}
)";

MTL::ComputePipelineDescriptor* describe(const char* kernel) {
  auto* descriptor = MTL::ComputePipelineDescriptor::alloc()->init()->autorelease();
  descriptor->setComputeFunction(makeFunction(kSource, kernel));
  return descriptor;
}

MTL::ComputePipelineState* build(const MTL::ComputePipelineDescriptor* descriptor,
                                 NS::Error** error = nullptr) {
  return device()
      ->newComputePipelineState(descriptor, MTL::PipelineOptionNone, nullptr, error)
      ->autorelease();
}

testing::AssertionResult dispatch(const MTL::ComputePipelineState* state, Extent groupSize) {
  return compute([&](MTL::ComputeCommandEncoder* encoder) {
    encoder->setComputePipelineState(state);
    encoder->dispatchThreadgroups({1, 1, 1}, groupSize.size);
  });
}

TEST(Pipeline, ReportsItsLimits) {
  MTL::ComputePipelineDescriptor* descriptor = describe("k");
  descriptor->setLabel(MTLSTR("tiles"));
  const MTL::ComputePipelineState* state = build(descriptor);
  EXPECT_EQ(text(state->label()), "tiles");
  EXPECT_EQ(state->maxTotalThreadsPerThreadgroup(), 1024U);
  EXPECT_EQ(state->staticThreadgroupMemoryLength(), 256U);
  EXPECT_EQ(build(describe("limited"))->maxTotalThreadsPerThreadgroup(), 128U);
}

TEST(Pipeline, HoldsDispatchesToItsDescriptor) {
  expectFindings({"api-misuse"});
  MTL::ComputePipelineDescriptor* descriptor = describe("empty");
  descriptor->setMaxTotalThreadsPerThreadgroup(64);
  descriptor->setThreadGroupSizeIsMultipleOfThreadExecutionWidth(true);
  const MTL::ComputePipelineState* state = build(descriptor);
  EXPECT_TRUE(dispatch(state, {8, 8}));
  EXPECT_THAT(dispatch(state, 96).message(), HasSubstr("96 threads, over the limit of 64"));
  EXPECT_THAT(dispatch(state, 48).message(), HasSubstr("a multiple of 32"));

  descriptor->setRequiredThreadsPerThreadgroup({8, 4, 1});
  state = build(descriptor);
  EXPECT_EQ(state->requiredThreadsPerThreadgroup().height, 4U);
  EXPECT_TRUE(dispatch(state, {8, 4}));
  EXPECT_THAT(dispatch(state, 32).message(), HasSubstr("requires 8 x 4 x 1"));
}

TEST(Pipeline, ABadDescriptorIsAnError) {
  MTL::ComputePipelineDescriptor* descriptor = describe("empty");
  NS::Error* error = nullptr;
  descriptor->setMaxTotalThreadsPerThreadgroup(2048);
  EXPECT_EQ(build(descriptor, &error), nullptr);
  EXPECT_THAT(text(error), HasSubstr("maxTotalThreadsPerThreadgroup is 2048"));
  descriptor->reset();
  EXPECT_EQ(build(descriptor, &error), nullptr);
  EXPECT_THAT(text(error), HasSubstr("the compute function is nil"));
}

TEST(Pipeline, TooMuchStaticThreadgroupMemoryIsAnError) {
  const auto result = run(R"(kernel void k(device float* out, uint i [[thread_position_in_grid]]) {
    threadgroup float big[9000];
    big[i] = out[i];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    out[i] = big[i ^ 1];
  })",
                          "k", threads(2, 2), std::vector<float>(2));
  EXPECT_THAT(result.message(), testing::AllOf(HasSubstr("36000"), HasSubstr("32768")));
}

TEST(Pipeline, ReflectsItsBindingsWhenAsked) {
  MTL::ComputePipelineReflection* reflection = nullptr;
  device()
      ->newComputePipelineState(describe("k"), MTL::PipelineOptionBindingInfo, &reflection, nullptr)
      ->release();
  const NS::Array* bindings = reflection->bindings();
  ASSERT_EQ(bindings->count(), 3U);
  const auto* out = bindings->object<MTL::BufferBinding>(0);
  EXPECT_EQ(text(out->name()), "out");
  EXPECT_EQ(out->index(), 2U);
  EXPECT_EQ(out->access(), MTL::BindingAccessReadWrite);
  EXPECT_EQ(out->bufferDataType(), MTL::DataTypeFloat4);
  EXPECT_EQ(out->bufferDataSize(), 16U);
  EXPECT_TRUE(out->isUsed());
  EXPECT_FALSE(bindings->object<MTL::Binding>(1)->isUsed());
  EXPECT_EQ(bindings->object<MTL::Binding>(2)->type(), MTL::BindingTypeThreadgroupMemory);
  EXPECT_EQ(bindings->object<MTL::ThreadgroupBinding>(2)->threadgroupMemoryDataSize(), 2U);
}

}  // namespace
}  // namespace ingot::test
