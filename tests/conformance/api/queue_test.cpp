#include <chrono>
#include <future>
#include <thread>

#include "harness.hpp"

namespace ingot::test {
namespace {

// Appends a digit, so that the result spells the order of execution.
constexpr const char* kSource = R"(
kernel void append(device uint* out, constant uint& digit) { *out = *out * 10 + digit; }
)";

MTL::CommandBuffer* append(MTL::Buffer* out, uint32_t digit, MTL::CommandQueue* on = queue(),
                           size_t position = 0) {
  static const auto* pipeline = makePipeline(kSource, "append")->retain();
  MTL::CommandBuffer* commands = on->commandBuffer();
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(pipeline);
  encoder->setBuffer(out, position * 4, 0);
  encoder->setBytes(&digit, sizeof digit, 1);
  encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
  encoder->endEncoding();
  return commands;
}

MTL::Buffer* newCounter() { return makeBuffer<uint32_t>({0}); }
uint32_t valueOf(MTL::Buffer* counter) { return read<uint32_t>(counter)[0]; }

void onThreads(size_t count, const std::function<void(size_t)>& body) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (size_t i = 0; i < count; ++i) threads.emplace_back(body, i);
}

TEST(Queue, RunsInTheOrderOfEnqueueing) {
  MTL::Buffer* out = newCounter();
  MTL::CommandBuffer* first = append(out, 1);
  MTL::CommandBuffer* second = append(out, 2);
  EXPECT_EQ(first->status(), MTL::CommandBufferStatusNotEnqueued);
  first->enqueue();
  second->commit();
  EXPECT_EQ(first->status(), MTL::CommandBufferStatusEnqueued);
  EXPECT_EQ(second->status(), MTL::CommandBufferStatusCommitted);
  first->commit();
  second->waitUntilScheduled();
  EXPECT_GE(second->status(), MTL::CommandBufferStatusScheduled);
  ASSERT_TRUE(finish(append(out, 3)));
  EXPECT_EQ(valueOf(out), 123U);
  EXPECT_EQ(first->status(), MTL::CommandBufferStatusCompleted);
  EXPECT_EQ(first->error(), nullptr);
}

TEST(Queue, AnAbandonedBufferGivesUpItsPlace) {
  MTL::Buffer* out = newCounter();
  MTL::CommandBuffer* kept = append(out, 2);
  {
    const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    append(out, 1)->enqueue();
    kept->commit();
  }
  kept->waitUntilCompleted();
  EXPECT_EQ(valueOf(out), 2U);
}

TEST(Queue, WorkCompletesWithNobodyWaiting) {
  MTL::Buffer* out = newCounter();
  ASSERT_TRUE(finish(append(out, 1)));
  ASSERT_TRUE(finish(append(out, 2)));
  MTL::CommandBuffer* commands = append(out, 3);
  commands->commit();
  while (commands->status() < MTL::CommandBufferStatusCompleted) std::this_thread::yield();
  EXPECT_EQ(valueOf(out), 123U);
}

TEST(Queue, HandlersRunInOrderOffThisThreadAndBeforeAWaitReturns) {
  MTL::Buffer* out = newCounter();
  std::vector<std::string> log;
  MTL::CommandBuffer* commands = append(out, 4);
  commands->addCompletedHandler([&, caller = std::this_thread::get_id()](MTL::CommandBuffer* done) {
    EXPECT_NE(std::this_thread::get_id(), caller);
    EXPECT_EQ(done->status(), MTL::CommandBufferStatusCompleted);
    log.push_back(std::to_string(valueOf(out)));
  });
  commands->addCompletedHandler([&](MTL::CommandBuffer*) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    log.emplace_back("last");
  });
  commands->addScheduledHandler([&](MTL::CommandBuffer*) { log.emplace_back("scheduled"); });
  commands->commit();
  ASSERT_TRUE(finish(queue()->commandBuffer()));
  EXPECT_THAT(log, ElementsAre("scheduled", "4", "last"));
}

TEST(Queue, AFailedBufferStillRunsItsHandlers) {
  expectFindings({"api-misuse"});
  MTL::CommandBuffer* commands = queue()->commandBuffer();
  commands->computeCommandEncoder();
  std::string seen;
  commands->addCompletedHandler([&](MTL::CommandBuffer* done) { seen = text(done->error()); });
  EXPECT_FALSE(finish(commands));
  EXPECT_THAT(seen, HasSubstr("still open"));
}

TEST(Queue, AHandlerMayCommitAndWait) {
  MTL::Buffer* out = newCounter();
  MTL::CommandBuffer* commands = append(out, 1);
  commands->addScheduledHandler([](MTL::CommandBuffer* self) { self->waitUntilScheduled(); });
  commands->addCompletedHandler([&](MTL::CommandBuffer* self) {
    self->waitUntilCompleted();
    MTL::CommandBuffer* next = append(out, 2);
    next->addCompletedHandler([&](MTL::CommandBuffer*) { EXPECT_TRUE(finish(append(out, 3))); });
    EXPECT_TRUE(finish(next));
  });
  ASSERT_TRUE(finish(commands));
  EXPECT_EQ(valueOf(out), 123U);
}

TEST(Queue, WorkOutlivesEveryReferenceToIt) {
  const auto result = std::make_shared<std::promise<uint32_t>>();
  {
    const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    MTL::Buffer* out = newCounter();
    MTL::CommandBuffer* commands = append(out, 6, device()->newCommandQueue()->autorelease());
    commands->addCompletedHandler([result, out](MTL::CommandBuffer*) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      result->set_value(valueOf(out));
    });
    commands->commit();
  }
  EXPECT_EQ(result->get_future().get(), 6U);
}

TEST(Queue, ReferencesLastUntilCompletionUnlessUnretained) {
  MTL::Buffer* buffer = newCounter();
  for (MTL::CommandBuffer* commands :
       {queue()->commandBuffer(), queue()->commandBufferWithUnretainedReferences()}) {
    MTL::BlitCommandEncoder* blit = commands->blitCommandEncoder();
    blit->fillBuffer(buffer, {0, 4}, 1);
    blit->endEncoding();
    EXPECT_EQ(buffer->retainCount() > 1, commands->retainedReferences());
    ASSERT_TRUE(finish(commands));
    EXPECT_EQ(buffer->retainCount(), 1U);
  }
}

TEST(Queue, HoldsNoMoreThanItsMaximumInFlight) {
  MTL::CommandQueue* narrow = device()->newCommandQueue(2)->autorelease();
  std::atomic<int> completed = 0;
  for (int committed = 0; committed < 20; ++committed) {
    MTL::CommandBuffer* commands = narrow->commandBuffer();
    EXPECT_LE(committed - completed, 2);
    commands->addCompletedHandler([&](MTL::CommandBuffer*) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      ++completed;
    });
    commands->commit();
  }
  ASSERT_TRUE(finish(narrow->commandBuffer()));
}

TEST(Queue, TimesAreOnTheMonotonicClock) {
  const auto now = [] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  };
  MTL::CommandBuffer* commands = append(newCounter(), 1);
  EXPECT_EQ(commands->GPUEndTime(), 0);
  constexpr double kClockSlack = 1e-3;
  const double before = now();
  ASSERT_TRUE(finish(commands));
  const std::vector times{before - kClockSlack, commands->GPUStartTime(), commands->GPUEndTime(),
                          now() + kClockSlack};
  EXPECT_TRUE(std::ranges::is_sorted(times)) << testing::PrintToString(times);
  EXPECT_GE(commands->kernelStartTime(), before);
  EXPECT_GE(commands->kernelEndTime(), commands->kernelStartTime());
}

TEST(Queue, ManyThreadsWaitForOneBufferThatIsCommittedLater) {
  MTL::Buffer* out = newCounter();
  MTL::CommandBuffer* commands = append(out, 8);
  onThreads(6, [&](size_t thread) {
    if (thread == 5) commands->commit();
    commands->waitUntilCompleted();
    EXPECT_EQ(valueOf(out), 8U);
  });
}

TEST(Queue, ManyThreadsShareQueuesAndOneBuffer) {
  constexpr size_t kThreads = 8;
  constexpr int kRounds = 40;
  MTL::Buffer* out = makeBuffer(std::vector<uint32_t>(kThreads));
  auto* host = static_cast<uint32_t*>(out->contents());
  MTL::CommandQueue* queues[] = {queue(), device()->newCommandQueue(3)->autorelease()};
  std::atomic<size_t> handled = 0;
  onThreads(kThreads, [&](size_t thread) {
    for (uint32_t round = 0; round < kRounds; ++round) {
      const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
      host[thread] = round;
      MTL::CommandBuffer* first = append(out, 1, queues[thread % 2], thread);
      if (round % 2 == 0) first->addCompletedHandler([&](MTL::CommandBuffer*) { ++handled; });
      first->commit();
      ASSERT_TRUE(finish(append(out, 2, queues[thread % 2], thread)));
      ASSERT_EQ(host[thread], round * 100 + 12);
    }
  });
  EXPECT_EQ(handled, kThreads * kRounds / 2);
}

TEST(Queue, ManyThreadsCompileAtOnce) {
  onThreads(4, [](size_t thread) {
    std::vector<uint32_t> out(1);
    EXPECT_TRUE(run("kernel void k(device uint* out) { *out = " + std::to_string(thread) + "; }",
                    "k", threads(1, 1), out));
    EXPECT_THAT(out, ElementsAre(thread));
  });
}

[[noreturn]] void exitWithWorkInFlight() {
  MTL::Buffer* out = newCounter();
  for (int i = 0; i < 8; ++i) {
    device()->newComputePipelineState(makeFunction(kSource, "append"),
                                      [](MTL::ComputePipelineState*, NS::Error*) {});
    device()->newLibrary(MTLSTR("#include <metal_stdlib>\nkernel void k() {}"), nullptr,
                         [](MTL::Library*, NS::Error*) {});
    MTL::CommandBuffer* commands = append(out, 1);
    commands->addCompletedHandler([](MTL::CommandBuffer*) { pause(); });
    commands->commit();
  }
  std::exit(42);
}

TEST(QueueDeathTest, ExitDoesNotWaitForWorkInFlightOrCrash) {
  EXPECT_EXIT(exitWithWorkInFlight(), testing::ExitedWithCode(42), "");
}

}  // namespace
}  // namespace ingot::test
