// The ways to give a dispatch its stage-in region and attribute strides.
#include <numeric>

#include "support.hpp"

namespace ingot::test::commands {
namespace {

using Encoder = MTL::ComputeCommandEncoder;

constexpr const char* kSource = R"(
struct Element { uint value [[attribute(0)]]; };
kernel void fetch(Element element [[stage_in]], device uint* out [[buffer(1)]],
                  uint i [[thread_position_in_grid]]) {
  out[i] = element.value;
}

struct Plan { command_buffer commands; compute_pipeline_state pipeline; };
kernel void plan(constant Plan& plan, device uint* elements, device uint* out) {
  compute_command command(plan.commands, 0);
  command.set_compute_pipeline_state(plan.pipeline);
  command.set_kernel_buffer(elements, 12, 0);
  command.set_kernel_buffer(out, 1);
  command.set_stage_in_region(uint3(2, 0, 0), uint3(3, 1, 1));
  command.concurrent_dispatch_threads(uint3(3, 1, 1), uint3(3, 1, 1));
}
)";

// Element i is the number i, so that what a thread fetches says where it looked.
class StageBindings : public testing::Test {
 protected:
  StageBindings() {
    std::iota(static_cast<uint32_t*>(elements->contents()),
              static_cast<uint32_t*>(elements->contents()) + 64, 0);
  }

  static MTL::ComputePipelineState* fetch() {
    static auto* pipeline =
        indirectPipeline("fetch", kSource, [](MTL::ComputePipelineDescriptor* descriptor) {
          auto* input = MTL::StageInputOutputDescriptor::stageInputOutputDescriptor();
          input->attributes()->object(0)->setFormat(MTL::AttributeFormatUInt);
          input->layouts()->object(0)->setStride(MTL::BufferLayoutStrideDynamic);
          input->layouts()->object(0)->setStepFunction(MTL::StepFunctionThreadPositionInGridX);
          descriptor->setStageInputDescriptor(input);
        })->retain();
    return pipeline;
  }

  testing::AssertionResult run(const std::function<void(Encoder*)>& bind) {
    return compute([&](Encoder* encoder) {
      bind(encoder);
      encoder->setComputePipelineState(fetch());
      encoder->setBuffer(out, 0, 1);
      encoder->dispatchThreads({3, 1, 1}, {3, 1, 1});
    });
  }

  MTL::Buffer* elements = words(std::vector<uint32_t>(64));
  MTL::Buffer* out = words({0, 0, 0});
};

TEST_F(StageBindings, StridesComeWithEveryKindOfBinding) {
  expectFindings({"api-misuse"});
  ASSERT_TRUE(run([&](Encoder* encoder) { encoder->setBuffer(elements, 4, 8, 0); }));
  EXPECT_THAT(wordsOf(out), ElementsAre(1, 3, 5));
  ASSERT_TRUE(run([&](Encoder* encoder) { encoder->setBytes(elements->contents(), 64, 12, 0); }));
  EXPECT_THAT(wordsOf(out), ElementsAre(0, 3, 6));
  ASSERT_TRUE(run([&](Encoder* encoder) {
    const NS::UInteger offset = 0;
    const NS::UInteger stride = 16;
    encoder->setBuffers(&elements, &offset, &stride, {0, 1});
    encoder->setBufferOffset(8, 0);
  }));
  EXPECT_THAT(wordsOf(out), ElementsAre(2, 6, 10));
  ASSERT_TRUE(run([&](Encoder* encoder) {
    encoder->setBuffer(elements, 0, 0);
    encoder->setBufferOffset(4, 20, 0);
  }));
  EXPECT_THAT(wordsOf(out), ElementsAre(1, 6, 11));
  EXPECT_THAT(run([&](Encoder* encoder) { encoder->setBuffer(elements, 0, 0); }).message(),
              HasSubstr("dynamic stride at buffer index 0"));
}

TEST_F(StageBindings, AnIndirectRegionIsReadAfterTheKernelThatWritesIt) {
  MTL::Buffer* region = words({0, 0, 0, 3, 1, 1});
  ASSERT_TRUE(run([&](Encoder* encoder) {
    encoder->setComputePipelineState(kernel("add"));
    encoder->setBuffer(region, 0, 0);
    encoder->setBuffer(words({7}), 0, 1);
    encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
    encoder->setStageInRegion(region, 0);
    encoder->setBuffer(elements, 0, 4, 0);
  }));
  EXPECT_THAT(wordsOf(out), ElementsAre(7, 8, 9));
}

TEST_F(StageBindings, IndirectCommandsHoldThem) {
  MTL::IndirectCommandBuffer* commands =
      makeCommands(1, [](auto* descriptor) { descriptor->setSupportDynamicAttributeStride(true); });
  MTL::IndirectComputeCommand* command = commands->indirectComputeCommand(0);
  command->setComputePipelineState(fetch());
  command->setKernelBuffer(elements, 0, 8, 0);
  command->setKernelBuffer(out, 0, 1);
  command->setStageInRegion(MTL::Region(5, 3));
  command->concurrentDispatchThreads({3, 1, 1}, {3, 1, 1});
  ASSERT_TRUE(
      compute([&](Encoder* encoder) { encoder->executeCommandsInBuffer(commands, {0, 1}); }));
  EXPECT_THAT(wordsOf(out), ElementsAre(10, 12, 14));

  ASSERT_TRUE(compute([&](Encoder* encoder) {
    const MTL::ResourceID plan[] = {commands->gpuResourceID(), fetch()->gpuResourceID()};
    encoder->setComputePipelineState(makePipeline(kSource, "plan"));
    encoder->setBytes(plan, sizeof plan, 0);
    encoder->useResource(commands, MTL::ResourceUsageWrite);
    encoder->setBuffer(elements, 0, 1);
    encoder->setBuffer(out, 0, 2);
    encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
    encoder->executeCommandsInBuffer(commands, {0, 1});
  }));
  EXPECT_THAT(wordsOf(out), ElementsAre(6, 9, 12));
}

TEST_F(StageBindings, ArgumentTablesHoldStrides) {
  auto* descriptor = MTL4::ArgumentTableDescriptor::alloc()->init()->autorelease();
  descriptor->setMaxBufferBindCount(2);
  descriptor->setSupportAttributeStrides(true);
  MTL4::ArgumentTable* table = device()->newArgumentTable(descriptor, nullptr)->autorelease();
  table->setAddress(elements->gpuAddress() + 4, 24, 0);
  table->setAddress(out->gpuAddress(), 1);

  MTL4::CommandBuffer* commands = device()->newCommandBuffer()->autorelease();
  commands->beginCommandBuffer(device()->newCommandAllocator()->autorelease());
  MTL4::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(fetch());
  encoder->setArgumentTable(table);
  encoder->dispatchThreads({3, 1, 1}, {3, 1, 1});
  encoder->endEncoding();
  commands->endCommandBuffer();
  MTL4::CommandQueue* queue4 = device()->newMTL4CommandQueue()->autorelease();
  MTL::SharedEvent* done = device()->newSharedEvent()->autorelease();
  queue4->commit(&commands, 1);
  queue4->signalEvent(done, 1);
  ASSERT_TRUE(done->waitUntilSignaledValue(1, kPatienceMs));
  EXPECT_THAT(wordsOf(out), ElementsAre(1, 7, 13));
}

}  // namespace
}  // namespace ingot::test::commands
