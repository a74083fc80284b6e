#include <thread>

#include "support.hpp"

namespace ingot::test::commands {
namespace {

MTL::SharedEvent* makeEvent() { return device()->newSharedEvent()->autorelease(); }
MTL::CommandQueue* makeQueue() { return device()->newCommandQueue()->autorelease(); }

TEST(SharedEvent, OnlyGrowsAndTimesOut) {
  MTL::SharedEvent* event = makeEvent();
  EXPECT_EQ(event->device(), nullptr);
  EXPECT_TRUE(event->waitUntilSignaledValue(0, 0));
  event->setSignaledValue(5);
  event->setSignaledValue(3);
  EXPECT_EQ(event->signaledValue(), 5U);
  EXPECT_FALSE(event->waitUntilSignaledValue(6, 1));
  std::jthread signaller([&] { event->setSignaledValue(7); });
  EXPECT_TRUE(event->waitUntilSignaledValue(6, UINT64_MAX));
}

TEST(SharedEvent, LetsTheHostWorkInTheMiddleOfACommandBuffer) {
  MTL::SharedEvent* event = makeEvent();
  MTL::Buffer* out = words({0});
  MTL::CommandBuffer* commands = queue()->commandBuffer();
  encodeAppend(commands, out, 1);
  commands->encodeSignalEvent(event, 1);
  commands->encodeWait(event, 2);
  encodeAppend(commands, out, 3);
  commands->commit();

  EXPECT_TRUE(event->waitUntilSignaledValue(1, kPatienceMs));
  auto& value = *static_cast<uint32_t*>(out->contents());
  EXPECT_EQ(value, 1U);
  value = 12;
  event->setSignaledValue(2);
  commands->waitUntilCompleted();
  EXPECT_EQ(value, 123U);
  EXPECT_LT(commands->GPUStartTime(), commands->GPUEndTime());
}

TEST(SharedEvent, AWaitHoldsTheBuffersBehindItButNotTheirCommits) {
  MTL::SharedEvent* event = makeEvent();
  MTL::Buffer* out = words({0});
  MTL::CommandBuffer* last = nullptr;
  for (uint32_t digit = 1; digit <= 5; ++digit) {
    last = queue()->commandBuffer();
    if (digit == 1 || digit == 4) last->encodeWait(event, digit);
    encodeAppend(last, out, digit);
    if (digit == 3) last->encodeSignalEvent(event, 2);
    last->commit();
  }
  last->waitUntilScheduled();
  EXPECT_FALSE(event->waitUntilSignaledValue(2, 20));
  EXPECT_THAT(wordsOf(out), ElementsAre(0));

  event->setSignaledValue(1);
  EXPECT_TRUE(event->waitUntilSignaledValue(2, kPatienceMs));
  EXPECT_THAT(wordsOf(out), ElementsAre(123));
  event->setSignaledValue(4);
  last->waitUntilCompleted();
  EXPECT_THAT(wordsOf(out), ElementsAre(12345));
}

TEST(Event, OrdersTwoQueuesWhoseWaitsAreCommittedFirst) {
  MTL::Event* event = device()->newEvent()->autorelease();
  EXPECT_EQ(event->device(), device());
  MTL::Buffer* out = words({0});
  std::vector<MTL::CommandBuffer*> all;
  for (const uint32_t first : {2, 1}) {
    MTL::CommandQueue* own = makeQueue();
    for (uint32_t digit = first; digit <= 8; digit += 2) {
      MTL::CommandBuffer* commands = own->commandBuffer();
      commands->encodeWait(event, digit - 1);
      encodeAppend(commands, out, digit);
      commands->encodeSignalEvent(event, digit);
      commands->commit();
      all.push_back(commands);
    }
  }
  for (MTL::CommandBuffer* commands : all) commands->waitUntilCompleted();
  EXPECT_THAT(wordsOf(out), ElementsAre(12345678));
}

TEST(Event, KeepsOrderUnderCommitsFromManyThreads) {
  constexpr uint32_t kThreads = 4;
  constexpr uint32_t kTurns = 400;
  MTL::SharedEvent* event = makeEvent();
  MTL::Buffer* total = words({0});
  const MTL::ComputePipelineState* add = kernel("add");
  const auto work = [&](uint32_t thread) {
    const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    MTL::CommandQueue* own = makeQueue();
    for (uint32_t turn = thread; turn < kTurns; turn += kThreads) {
      MTL::CommandBuffer* commands = own->commandBuffer();
      commands->encodeWait(event, turn);
      MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
      encoder->setComputePipelineState(add);
      encoder->setBuffer(total, 0, 0);
      encoder->setBytes(&turn, sizeof turn, 1);
      encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
      encoder->endEncoding();
      commands->encodeSignalEvent(event, turn + 1);
      commands->commit();
      if (turn % 7 == 0 || turn + kThreads >= kTurns) commands->waitUntilCompleted();
    }
  };
  std::vector<std::jthread> threads(kThreads);
  for (uint32_t thread = 0; thread < kThreads; ++thread)
    threads[thread] = std::jthread(work, thread);
  ASSERT_TRUE(event->waitUntilSignaledValue(kTurns, kPatienceMs));
  EXPECT_THAT(wordsOf(total), ElementsAre(kTurns * (kTurns - 1) / 2));
}

TEST(Event, AFailedCommandBufferStillSignals) {
  expectFindings({"api-misuse"});
  MTL::SharedEvent* event = makeEvent();
  MTL::CommandBuffer* commands = queue()->commandBuffer();
  MTL::BlitCommandEncoder* open = commands->blitCommandEncoder();
  commands->encodeWait(event, 9);
  open->endEncoding();
  commands->encodeSignalEvent(event, 1);
  EXPECT_THAT(finish(commands).message(), HasSubstr("encodeWait: an encoder is still open"));
  EXPECT_EQ(event->signaledValue(), 1U);

  commands = queue()->commandBuffer();
  commands->encodeSignalEvent(nullptr, 1);
  EXPECT_THAT(finish(commands).message(), HasSubstr("encodeSignalEvent: the event is nil"));
}

TEST(SharedEventListener, IsNotifiedInOrderOfValueOnAnotherThread) {
  MTL::SharedEvent* event = makeEvent();
  auto* listener = MTL::SharedEventListener::alloc()->init()->autorelease();
  std::vector<uint64_t> seen;
  MTL::SharedEvent* done = makeEvent();
  const std::thread::id caller = std::this_thread::get_id();
  event->setSignaledValue(1);
  for (const uint64_t value : {4, 1, 3, 2}) {
    event->notifyListener(listener, value, [&](MTL::SharedEvent* from, uint64_t reached) {
      EXPECT_EQ(from, event);
      EXPECT_GE(from->signaledValue(), reached);
      EXPECT_NE(std::this_thread::get_id(), caller);
      seen.push_back(reached);
      if (reached == 4) done->setSignaledValue(1);
    });
  }
  MTL::CommandBuffer* commands = queue()->commandBuffer();
  commands->encodeSignalEvent(event, 10);
  ASSERT_TRUE(finish(commands));
  ASSERT_TRUE(done->waitUntilSignaledValue(1, kPatienceMs));
  EXPECT_THAT(seen, ElementsAre(1, 2, 3, 4));
}

TEST(SharedEventListener, MaySignalTheEventThatAQueueWaitsFor) {
  MTL::SharedEvent* event = makeEvent();
  MTL::Buffer* out = words({0});
  event->notifyListener(MTL::SharedEventListener::sharedListener(), 1, [&](auto* from, uint64_t) {
    *static_cast<uint32_t*>(out->contents()) = 7;
    from->setSignaledValue(2);
  });
  MTL::CommandBuffer* commands = queue()->commandBuffer();
  commands->encodeSignalEvent(event, 1);
  commands->encodeWait(event, 2);
  encodeAppend(commands, out, 8);
  ASSERT_TRUE(finish(commands));
  EXPECT_THAT(wordsOf(out), ElementsAre(78));
}

TEST(Fence, OrdersEncodersOverUntrackedMemory) {
  expectFindings({"api-misuse"});
  MTL::Fence* fence = device()->newFence()->autorelease();
  MTL::Buffer* values =
      makeBuffer(std::vector<uint32_t>(4096), MTL::ResourceHazardTrackingModeUntracked);
  MTL::CommandBuffer* commands = queue()->commandBuffer();
  MTL::BlitCommandEncoder* blit = commands->blitCommandEncoder();
  blit->fillBuffer(values, {0, values->length()}, 1);
  blit->updateFence(fence);
  blit->endEncoding();
  MTL::ComputeCommandEncoder* encoder =
      commands->computeCommandEncoder(MTL::DispatchTypeConcurrent);
  encoder->waitForFence(fence);
  encoder->setComputePipelineState(kernel("add"));
  encoder->setBuffer(values, 0, 0);
  encoder->setBuffer(words({2}), 0, 1);
  encoder->dispatchThreads({4096, 1, 1}, {64, 1, 1});
  encoder->endEncoding();
  ASSERT_TRUE(finish(commands));
  EXPECT_THAT(wordsOf(values), testing::Each(0x01010103));
  EXPECT_THAT(compute([](auto* other) { other->waitForFence(nullptr); }).message(),
              HasSubstr("waitForFence: the fence is nil"));
}

}  // namespace
}  // namespace ingot::test::commands
