#include "pipelines/support.hpp"

namespace ingot::test::pipelines {
namespace {

constexpr const char* kSource = R"(
kernel void gather(device int* out, device const int* in, uint i [[thread_position_in_grid]]) {
  out[i] = in[i] + in[0];
}
kernel void increment(device int* v, uint i [[thread_position_in_grid]]) { ++v[i]; }
[[visible]] int same(int x) { return x; }
)";

void expectDefaults(const MTL::ComputePipelineDescriptor* descriptor) {
  EXPECT_EQ(descriptor->label(), nullptr);
  EXPECT_EQ(descriptor->maxCallStackDepth(), 1U);
  EXPECT_FALSE(descriptor->supportIndirectCommandBuffers());
  EXPECT_FALSE(descriptor->supportAddingBinaryFunctions());
  EXPECT_EQ(descriptor->preloadedLibraries()->count(), 0U);
  EXPECT_EQ(descriptor->linkedFunctions()->functions(), nullptr);
  EXPECT_EQ(descriptor->buffers()->object(3)->mutability(), MTL::MutabilityDefault);
  const MTL::StageInputOutputDescriptor* input = descriptor->stageInputDescriptor();
  EXPECT_EQ(input->indexType(), MTL::IndexTypeUInt16);
  EXPECT_EQ(input->attributes()->object(2)->format(), MTL::AttributeFormatInvalid);
  EXPECT_EQ(input->layouts()->object(1)->stepRate(), 1U);
}

TEST(PipelineDescriptor, DispatchesAreHeldToTheSizeThatTheKernelRequires) {
  expectFindings({"api-misuse"});
  constexpr const char* kFixed = R"(
    [[required_threads_per_threadgroup(8, 4)]]
    kernel void k(device uint* v, uint i [[thread_index_in_threadgroup]]) { v[i] = i; })";
  std::vector<uint32_t> values(32);
  ASSERT_TRUE(run(kFixed, "k", groups(1, {8, 4}), values));
  EXPECT_EQ(values.back(), 31U);
  EXPECT_THAT(run(kFixed, "k", groups(1, 32), values).message(), HasSubstr("requires 8 x 4 x 1"));
  EXPECT_THAT(compileError("[[required_threads_per_threadgroup(0)]] kernel void k() {}"),
              HasSubstr("between 1 and 1024"));
}

TEST(PipelineDescriptor, ACopySharesNoPartAndResetRestoresTheDefaults) {
  auto* original = make<MTL::ComputePipelineDescriptor>();
  expectDefaults(original);
  MTL::ComputePipelineDescriptor* changed = original->copy()->autorelease();
  changed->setLabel(MTLSTR("changed"));
  changed->setMaxCallStackDepth(7);
  changed->setSupportIndirectCommandBuffers(true);
  changed->setSupportAddingBinaryFunctions(true);
  changed->linkedFunctions()->setFunctions(array({makeFunction(kSource, "same")}));
  changed->buffers()->object(3)->setMutability(MTL::MutabilityImmutable);
  changed->stageInputDescriptor()->setIndexType(MTL::IndexTypeUInt32);
  changed->stageInputDescriptor()->attributes()->object(2)->setFormat(MTL::AttributeFormatHalf);
  changed->stageInputDescriptor()->layouts()->object(1)->setStepRate(5);
  expectDefaults(original);

  const MTL::ComputePipelineDescriptor* kept = changed->copy()->autorelease();
  changed->reset();
  expectDefaults(changed);
  EXPECT_EQ(kept->maxCallStackDepth(), 7U);
  EXPECT_EQ(kept->linkedFunctions()->functions()->count(), 1U);
  EXPECT_EQ(kept->buffers()->object(3)->mutability(), MTL::MutabilityImmutable);
  EXPECT_EQ(kept->stageInputDescriptor()->layouts()->object(1)->stepRate(), 5U);
}

TEST(PipelineDescriptor, KeepsCopiesOfThePartsThatItIsGiven) {
  auto* descriptor = make<MTL::ComputePipelineDescriptor>();
  auto* buffer = make<MTL::PipelineBufferDescriptor>();
  buffer->setMutability(MTL::MutabilityMutable);
  descriptor->buffers()->setObject(buffer, 30);
  buffer->setMutability(MTL::MutabilityImmutable);
  EXPECT_EQ(descriptor->buffers()->object(30)->mutability(), MTL::MutabilityMutable);
  descriptor->buffers()->setObject(nullptr, 30);
  EXPECT_EQ(descriptor->buffers()->object(30)->mutability(), MTL::MutabilityDefault);

  auto* input = MTL::StageInputOutputDescriptor::stageInputOutputDescriptor();
  input->setIndexBufferIndex(4);
  descriptor->setStageInputDescriptor(input);
  input->reset();
  EXPECT_EQ(input->indexBufferIndex(), 0U);
  EXPECT_EQ(descriptor->stageInputDescriptor()->indexBufferIndex(), 4U);

  testing::internal::CaptureStderr();
  EXPECT_EQ(descriptor->buffers()->object(31), nullptr);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("index 31"));
}

TEST(PipelineDescriptor, AnImmutableBufferIsReadAfreshByEachDispatchAndNeverWritten) {
  MTL::ComputePipelineDescriptor* descriptor = describe(makeFunction(kSource, "gather"));
  descriptor->buffers()->object(1)->setMutability(MTL::MutabilityImmutable);
  const MTL::ComputePipelineState* state = build(descriptor);
  MTL::Buffer* a = makeBuffer<int>({1, 2, 3});
  MTL::Buffer* b = makeBuffer<int>({0, 0, 0});
  ASSERT_TRUE(compute([&](MTL::ComputeCommandEncoder* encoder) {
    encoder->setComputePipelineState(state);
    for (const auto& [out, in] : {std::pair(b, a), std::pair(a, b), std::pair(b, a)}) {
      encoder->setBuffer(out, 0, 0);
      encoder->setBuffer(in, 0, 1);
      encoder->dispatchThreads({3, 1, 1}, {3, 1, 1});
    }
  }));
  EXPECT_THAT(read<int>(b), ElementsAre(8, 9, 10));

  descriptor->buffers()->object(0)->setMutability(MTL::MutabilityImmutable);
  EXPECT_THAT(buildError(descriptor), HasSubstr("writes to buffer 0, which is immutable"));
}

TEST(PipelineDescriptor, TheStateReportsWhatItWasMadeWith) {
  MTL::ComputePipelineDescriptor* descriptor = describe(makeFunction(kSource, "increment"));
  const MTL::ComputePipelineState* plain = build(descriptor);
  descriptor->setSupportIndirectCommandBuffers(true);
  const MTL::ComputePipelineState* indirect =
      device()
          ->newComputePipelineState(descriptor, MTL::PipelineOptionBindingInfo, nullptr, nullptr)
          ->autorelease();
  EXPECT_FALSE(plain->supportIndirectCommandBuffers());
  EXPECT_TRUE(indirect->supportIndirectCommandBuffers());
  EXPECT_EQ(plain->reflection(), nullptr);
  EXPECT_EQ(indirect->reflection()->bindings()->count(), 1U);
  EXPECT_NE(plain->gpuResourceID()._impl, 0U);
  EXPECT_NE(plain->gpuResourceID()._impl, indirect->gpuResourceID()._impl);
}

TEST(PipelineDescriptor, ALibraryCanRequireAGroupSize) {
  expectFindings({"api-misuse"});
  auto* options = make<MTL::CompileOptions>();
  options->setRequiredThreadsPerThreadgroup({32, 1, 1});
  std::vector<int> values{1};
  EXPECT_THAT(runOn(build(describe(function(makeLibrary(kSource, options), "increment"))), values)
                  .message(),
              HasSubstr("requires 32"));
}

TEST(PipelineDescriptor, RefusesWhatIsOfTheWrongKind) {
  const MTL::Function* kernel = makeFunction(kSource, "increment");
  EXPECT_THAT(buildError(describe(makeFunction(kSource, "same"))), HasSubstr("not a kernel"));
  EXPECT_THAT(buildError(describe(kernel, {kernel})), HasSubstr("increment is a kernel"));
  EXPECT_THAT(buildError(describe(kernel, {MTLSTR("same")})),
              HasSubstr("functions holds an object of the wrong class"));
  MTL::ComputePipelineDescriptor* descriptor = describe(kernel);
  descriptor->setMaxCallStackDepth(257);
  EXPECT_THAT(buildError(descriptor), HasSubstr("257, over the limit of 256"));
}

}  // namespace
}  // namespace ingot::test::pipelines
