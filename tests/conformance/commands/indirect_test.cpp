// Indirect dispatches, and indirect command buffers.
#include "support.hpp"

namespace ingot::test::commands {
namespace {

using Descriptor = MTL::IndirectCommandBufferDescriptor;
using Encoder = MTL::ComputeCommandEncoder;

testing::AssertionResult execute(MTL::IndirectCommandBuffer* commands) {
  return compute(
      [&](Encoder* encoder) { encoder->executeCommandsInBuffer(commands, {0, commands->size()}); });
}

TEST(IndirectDispatch, TakesTheGridThatAnEarlierKernelWrote) {
  // Arguments in a large allocation are fetched in another way.
  for (const size_t size : {64, 2 << 20}) {
    MTL::Buffer* arguments =
        device()->newBuffer(size, MTL::ResourceStorageModePrivate)->autorelease();
    MTL::Buffer* out = words({0, 0, 0, 0});
    ASSERT_TRUE(compute([&](Encoder* encoder) {
      encoder->setComputePipelineState(kernel("shape"));
      encoder->setBuffer(arguments, 20, 0);
      encoder->dispatchThreads({3, 2, 5}, {1, 1, 1});
      encoder->setBuffer(out, 0, 0);
      encoder->dispatchThreadgroups(arguments, 20, {8, 4, 1});
    }));
    EXPECT_THAT(wordsOf(out), ElementsAre(24, 8, 5, 3));
  }
}

TEST(IndirectDispatch, KeepsItsPlaceAndTheBytesSetBeforeIt) {
  MTL::Buffer* out = words({0});
  MTL::Buffer* grids = words({1, 1, 1, 0, 1, 1});
  ASSERT_TRUE(compute([&](Encoder* encoder) {
    const uint32_t digits[] = {1, 2, 3};
    encoder->setComputePipelineState(kernel("append"));
    encoder->setBuffer(out, 0, 0);
    encoder->setBytes(&digits[2], 4, 1);
    encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
    encoder->setBytes(digits, sizeof digits, 1);
    encoder->dispatchThreadgroups(grids, 0, {1, 1, 1});
    encoder->setBufferOffset(4, 1);
    encoder->dispatchThreadgroups(grids, 12, {1, 1, 1});
    encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
    encoder->dispatchThreadgroups(grids, 0, {1, 1, 1});
    encoder->setBufferOffset(8, 1);
    encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
  }));
  EXPECT_THAT(wordsOf(out), ElementsAre(31223));
}

TEST(IndirectDispatch, RunsMoreGroupsThanFitTheDeviceWithBarriersAndEarlyReturns) {
  SKIP_UNDER_CHECK("its threads return before a barrier");
  MTL::ComputePipelineState* pipeline = makePipeline(R"(
    kernel void k(device uint* out, uint3 at [[threadgroup_position_in_grid]],
                  uint3 count [[threadgroups_per_grid]], uint t [[thread_index_in_threadgroup]]) {
      threadgroup uint values[96];
      const uint group = (at.z * count.y + at.y) * count.x + at.x;
      const uint live = 1 + group % 96;
      if (t >= live) return;
      values[t] = simd_sum(group);
      threadgroup_barrier(mem_flags::mem_threadgroup);
      if (t == 0) out[group] += values[live - 1];
    })",
                                                     "k");
  const std::vector<uint32_t> grid{37, 29, 11};
  std::vector<uint32_t> expected(size_t{grid[0]} * grid[1] * grid[2]);
  MTL::Buffer* out = makeBuffer(expected);
  ASSERT_TRUE(compute([&](Encoder* encoder) {
    encoder->setComputePipelineState(pipeline);
    encoder->setBuffer(out, 0, 0);
    encoder->dispatchThreadgroups(makeBuffer(grid), 0, {96, 1, 1});
  }));
  for (size_t group = 0; group < expected.size(); ++group)
    expected[group] = group * (1 + group % 32);
  EXPECT_EQ(read<uint32_t>(out), expected);
}

TEST(IndirectDispatch, NamesTheCallThatFailsWhenItsTurnComes) {
  expectFindings({"api-misuse"});
  MTL::Buffer* grid = words({UINT32_MAX, 1, 1, 1});
  const auto failure = [&](MTL::Buffer* arguments, size_t offset) {
    return std::string(compute([&](Encoder* encoder) {
                         encoder->pushDebugGroup(string("cull"));
                         encoder->setComputePipelineState(kernel("shape"));
                         encoder->setBuffer(grid, 0, 0);
                         encoder->dispatchThreadgroups(arguments, offset, {2, 1, 1});
                       }).message());
  };
  EXPECT_THAT(failure(grid, 0),
              testing::AllOf(HasSubstr("dispatchThreadgroups: a grid of 4294967295"),
                             HasSubstr("in debug group \"cull\"")));
  EXPECT_THAT(failure(grid, 8), HasSubstr("12 bytes at offset 8 do not fit"));
  EXPECT_THAT(failure(grid, 2), HasSubstr("no multiple of 4"));
  EXPECT_THAT(failure(nullptr, 0), HasSubstr("the indirect buffer is nil"));
}

TEST(IndirectCommandBuffer, RunsRangesAsOftenAsAsked) {
  MTL::Buffer* out = words({0});
  MTL::IndirectCommandBuffer* commands = appendingCommands(5, out);
  EXPECT_EQ(commands->size(), 5U);
  MTL::Buffer* range = words({9, 1, 0});
  ASSERT_TRUE(compute([&](Encoder* encoder) {
    encoder->executeCommandsInBuffer(commands, {0, 3});
    encoder->executeCommandsInBuffer(commands, {4, 1});
    encoder->setComputePipelineState(kernel("add"));
    encoder->setBuffer(range, 4, 0);
    encoder->setBuffer(words({2}), 0, 1);
    encoder->dispatchThreads({2, 1, 1}, {2, 1, 1});
    encoder->executeCommandsInBuffer(commands, range, 4);
  }));
  EXPECT_THAT(wordsOf(out), ElementsAre(123545));
}

TEST(IndirectCommandBuffer, SeesChangesAfterManyEqualRuns) {
  constexpr int kRuns = 5;
  MTL::Buffer* out = words({0, 0});
  MTL::IndirectCommandBuffer* commands = appendingCommands(9, out);
  const auto expectEachRun = [&](uint32_t first, uint32_t second) {
    for (int i = 0; i < kRuns; ++i) {
      std::memset(out->contents(), 0, out->length());
      ASSERT_TRUE(compute([&](Encoder* encoder) {
        encoder->useResource(out, MTL::ResourceUsageWrite);
        encoder->executeCommandsInBuffer(commands, {0, 9});
      }));
      EXPECT_THAT(wordsOf(out), ElementsAre(first, second));
    }
  };
  expectEachRun(123456789, 0);
  commands->indirectComputeCommand(8)->setKernelBuffer(out, 4, 0);
  expectEachRun(12345678, 9);
  commands->indirectComputeCommand(7)->setComputePipelineState(kernel("add"));
  expectEachRun(1234567 + 8, 9);
  commands->reset({0, 2});
  expectEachRun(34567 + 8, 9);
}

TEST(IndirectCommandBuffer, KeepsNothingAliveThroughManyRuns) {
  expectFindings({"api-misuse"});
  MTL::IndirectCommandBuffer* commands = makeCommands(1);
  NS::SharedPtr<MTL::Buffer> buffer;
  NS::SharedPtr<MTL::ComputePipelineState> pipeline;
  const auto encodeAndRepeat = [&] {
    const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    buffer = NS::RetainPtr(words({0, 2}));
    pipeline = NS::RetainPtr(indirectPipeline("add"));
    MTL::IndirectComputeCommand* command = commands->indirectComputeCommand(0);
    command->setComputePipelineState(pipeline.get());
    command->setKernelBuffer(buffer.get(), 0, 0);
    command->setKernelBuffer(buffer.get(), 4, 1);
    command->concurrentDispatchThreads({1, 1, 1}, {1, 1, 1});
    for (int i = 0; i < 3; ++i) ASSERT_TRUE(execute(commands));
    EXPECT_THAT(wordsOf(buffer.get()), ElementsAre(6, 2));
  };
  encodeAndRepeat();
  buffer.reset();
  EXPECT_THAT(execute(commands).message(), HasSubstr("is in no live buffer"));
  encodeAndRepeat();
  pipeline.reset();
  EXPECT_THAT(execute(commands).message(), HasSubstr("its pipeline state is released"));
}

TEST(IndirectCommandBuffer, HoldsGridsAndThreadgroupMemory) {
  MTL::Buffer* out = words({0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3});
  MTL::IndirectCommandBuffer* commands = makeCommands(3);
  for (size_t i = 0; i < 3; ++i) {
    commands->indirectComputeCommand(i)->setComputePipelineState(
        kernel(i < 2 ? "shape" : "reverse"));
    commands->indirectComputeCommand(i)->setKernelBuffer(out, 16 * i, 0);
  }
  commands->indirectComputeCommand(0)->concurrentDispatchThreadgroups({5, 3, 2}, {4, 2, 1});
  commands->indirectComputeCommand(1)->concurrentDispatchThreads({5, 3, 2}, {4, 2, 1});
  commands->indirectComputeCommand(2)->concurrentDispatchThreads({3, 1, 1}, {3, 1, 1});
  commands->indirectComputeCommand(2)->setThreadgroupMemoryLength(16, 0);
  ASSERT_TRUE(execute(commands));
  EXPECT_THAT(wordsOf(out), ElementsAre(20, 6, 2, 5, 5, 3, 2, 2, 3, 2, 1));
}

TEST(IndirectCommandBuffer, InheritsThePipelineAndTheBuffers) {
  expectFindings({"api-misuse"});
  MTL::Buffer* values = words({0, 0, 0});
  MTL::IndirectCommandBuffer* commands = makeCommands(2, [](Descriptor* descriptor) {
    descriptor->setInheritPipelineState(true);
    descriptor->setInheritBuffers(true);
  });
  commands->indirectComputeCommand(0)->concurrentDispatchThreads({3, 1, 1}, {3, 1, 1});
  commands->indirectComputeCommand(1)->setBarrier();
  commands->indirectComputeCommand(1)->concurrentDispatchThreads({1, 1, 1}, {1, 1, 1});
  ASSERT_TRUE(compute([&](Encoder* encoder) {
    const uint32_t amount = 7;
    encoder->setComputePipelineState(kernel("add"));
    encoder->setBuffer(values, 0, 0);
    encoder->setBytes(&amount, sizeof amount, 1);
    encoder->executeCommandsInBuffer(commands, {0, 2});
  }));
  EXPECT_THAT(wordsOf(values), ElementsAre(14, 7, 7));
  EXPECT_THAT(execute(commands).message(), HasSubstr("no compute pipeline state is set"));
}

TEST(IndirectCommandBuffer, IsResetAndCopiedByTheHostAndByBlits) {
  MTL::Buffer* out = words({0});
  MTL::IndirectCommandBuffer* source = appendingCommands(8, out);
  source->reset({1, 2});
  source->indirectComputeCommand(7)->reset();
  MTL::IndirectCommandBuffer* copy = makeCommands(9, nullptr, MTL::ResourceStorageModePrivate);
  MTL::CommandBuffer* commands = queue()->commandBuffer();
  MTL::BlitCommandEncoder* blit = commands->blitCommandEncoder();
  blit->resetCommandsInBuffer(source, {4, 1});
  blit->copyIndirectCommandBuffer(source, {0, 8}, copy, 1);
  blit->copyIndirectCommandBuffer(source, {6, 1}, copy, 0);
  blit->optimizeIndirectCommandBuffer(copy, {0, 9});
  blit->endEncoding();
  commands->commit();
  ASSERT_TRUE(execute(copy));
  EXPECT_THAT(wordsOf(out), ElementsAre(71467));
  EXPECT_THAT(complaintOf([&] { EXPECT_EQ(copy->indirectComputeCommand(0), nullptr); }),
              HasSubstr("private"));
}

TEST(IndirectCommandBuffer, IsEncodedByAKernel) {
  expectFindings({"api-misuse"});
  constexpr const char* kSource = R"(
    struct Plan {
      command_buffer commands [[id(0)]];
      array<compute_pipeline_state, 2> pipelines [[id(1)]];
    };
    kernel void plan(constant Plan& plan, device uint* out, constant uint* digits,
                     uint i [[thread_position_in_grid]]) {
      compute_command command(plan.commands, i);
      command.set_barrier();
      if (i == 4) {
        command.set_compute_pipeline_state(plan.pipelines[1]);
        command.set_kernel_buffer(out, 0);
        command.set_threadgroup_memory_length(16, 0);
        command.concurrent_dispatch_threads(uint3(3, 1, 1), uint3(3, 1, 1));
        return;
      }
      command.set_compute_pipeline_state(plan.pipelines[0]);
      command.set_kernel_buffer(out, 0);
      command.set_kernel_buffer(digits + i, 1);
      command.concurrent_dispatch_threadgroups(uint3(1), uint3(1));
      if (i == 1) command.reset();
      if (i == 0) compute_command(plan.commands, plan.commands.size() - 1).copy_command(command);
      // Past the end: this must harm nothing.
      if (i == 2) compute_command(plan.commands, 1000000).copy_command(command);
    })";
  MTL::IndirectCommandBuffer* commands = makeCommands(6, nullptr, MTL::ResourceStorageModePrivate);
  MTL::ArgumentEncoder* arguments =
      makeFunction(kSource, "plan")->newArgumentEncoder(0)->autorelease();
  MTL::Buffer* plan = device()->newBuffer(arguments->encodedLength(), 0)->autorelease();
  const MTL::ComputePipelineState* const pipelines[] = {kernel("append"), kernel("reverse")};
  arguments->setArgumentBuffer(plan, 0);
  arguments->setIndirectCommandBuffer(commands, 0);
  arguments->setComputePipelineStates(pipelines, {1, 2});
  EXPECT_THAT(read<uint64_t>(plan),
              ElementsAre(commands->gpuResourceID()._impl, pipelines[0]->gpuResourceID()._impl,
                          pipelines[1]->gpuResourceID()._impl));
  EXPECT_THAT(complaintOf([&] { arguments->setIndirectCommandBuffer(commands, 1); }),
              HasSubstr("not a command_buffer"));

  MTL::Buffer* out = words({0, 8, 9});
  ASSERT_TRUE(compute([&](Encoder* encoder) {
    encoder->setComputePipelineState(makePipeline(kSource, "plan"));
    encoder->setBuffer(plan, 0, 0);
    encoder->setBuffer(out, 0, 1);
    encoder->setBuffer(words({1, 2, 3, 4}), 0, 2);
    encoder->useResource(commands, MTL::ResourceUsageWrite);
    encoder->dispatchThreads({5, 1, 1}, {5, 1, 1});
    encoder->executeCommandsInBuffer(commands, {0, 6});
  }));
  EXPECT_THAT(wordsOf(out), ElementsAre(91, 8, 134));
}

TEST(IndirectCommandBuffer, IsAMemberOfDescribedArguments) {
  auto* member = MTL::ArgumentDescriptor::argumentDescriptor();
  member->setDataType(MTL::DataTypeIndirectCommandBuffer);
  member->setArrayLength(2);
  auto* arguments = device()->newArgumentEncoder(NS::Array::array(member))->autorelease();
  MTL::Buffer* target = makeBuffer<uint64_t>({1, 1});
  const MTL::IndirectCommandBuffer* const commands[] = {nullptr, makeCommands(1)};
  arguments->setArgumentBuffer(target, 0);
  arguments->setIndirectCommandBuffers(commands, {0, 2});
  EXPECT_THAT(read<uint64_t>(target), ElementsAre(0, commands[1]->gpuResourceID()._impl));
}

TEST(IndirectCommandBuffer, HoldsCommandsToItsDescriptor) {
  expectFindings({"api-misuse"});
  MTL::Buffer* out = words({0});
  const auto failure = [&](const std::function<void(Descriptor*)>& adjust,
                           const MTL::ComputePipelineState* pipeline = kernel("append")) {
    MTL::IndirectCommandBuffer* commands = makeCommands(2, adjust);
    MTL::IndirectComputeCommand* command = commands->indirectComputeCommand(1);
    command->setComputePipelineState(pipeline);
    command->setKernelBuffer(out, 0, 0);
    command->setKernelBuffer(out, 0, 1);
    command->concurrentDispatchThreads({1, 1, 1}, {1, 1, 1});
    return std::string(execute(commands).message());
  };
  EXPECT_THAT(failure([](auto* d) { d->setMaxKernelBufferBindCount(1); }),
              HasSubstr("executeCommandsInBuffer: indirect command 1: it sets buffer index 1"));
  EXPECT_THAT(failure([](auto* d) { d->setInheritBuffers(true); }), HasSubstr("must inherit"));
  EXPECT_THAT(
      failure([](auto* d) { d->setCommandTypes(MTL::IndirectCommandTypeConcurrentDispatch); }),
      HasSubstr("lack IndirectCommandTypeConcurrentDispatchThreads"));
  EXPECT_THAT(failure(nullptr, makePipeline(kKernels, "append")),
              HasSubstr("without supportIndirectCommandBuffers"));
  EXPECT_THAT(complaintOf([] {
                EXPECT_EQ(makeCommands(1, [](auto* d) { d->setCommandTypes(1); }), nullptr);
              }),
              HasSubstr("commandTypes is 0x1"));
}

TEST(IndirectCommandBuffer, RefusesBadRangesAndReleasedBuffers) {
  expectFindings({"api-misuse"});
  MTL::Buffer* out = device()->newBuffer(4, 0);
  MTL::IndirectCommandBuffer* commands = appendingCommands(2, out);
  MTL::Buffer* range = words({1, 2});
  constexpr const char* kTooLong = "2 commands from index 1 do not fit";
  EXPECT_THAT(compute([&](Encoder* e) { e->executeCommandsInBuffer(commands, {1, 2}); }).message(),
              HasSubstr(kTooLong));
  EXPECT_THAT(
      compute([&](Encoder* e) { e->executeCommandsInBuffer(commands, range, 0); }).message(),
      HasSubstr(kTooLong));
  EXPECT_THAT(complaintOf([&] { commands->reset({1, 2}); }), HasSubstr(kTooLong));
  out->release();
  EXPECT_THAT(execute(commands).message(), HasSubstr("is in no live buffer"));
}

}  // namespace
}  // namespace ingot::test::commands
