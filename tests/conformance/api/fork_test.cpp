// A program may fork at any time. The CPU device then works in the child, a GPU fails there with an
// error, and the parent notices nothing.
#include <sys/wait.h>

#include <atomic>
#include <thread>

#include "portable_kernels.hpp"

namespace ingot::test {
namespace {

class Fork : public testing::Test {
  void SetUp() override {
    if (kHasSanitizer) GTEST_SKIP() << "a sanitizer's own threads and locks do not survive fork";
  }
};

// The child's failures are printed by the child, and fail the test by its exit status.
void inChild(const std::function<void()>& body) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);
    body();
    std::fflush(stdout);
    _exit(testing::Test::HasFailure() ? 1 : 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

// With a handler and an event, which need the queue's threads.
void expectWorkOrAnErrorAboutFork(MTL::CommandQueue* on, MTL::Buffer* buffer) {
  const uint8_t before = bytesOf(buffer)[0];
  MTL::SharedEvent* event = device()->newSharedEvent()->autorelease();
  MTL::CommandBuffer* commands = add(buffer, {}, on);
  commands->encodeSignalEvent(event, 1);
  commands->addCompletedHandler([=](MTL::CommandBuffer*) { event->setSignaledValue(2); });
  commands->commit();
  ASSERT_TRUE(event->waitUntilSignaledValue(2, 60'000));
  if (isGpu()) {
    EXPECT_THAT(text(commands->error()), HasSubstr("fork"));
  } else {
    EXPECT_TRUE(holdsOnly(bytesOf(buffer), before + 1));
  }
}

TEST_F(Fork, TheChildUsesOldAndNewQueuesAndLeavesTheParentsBuffersAlone) {
  for (MTL::Buffer* buffer : {zeros(kPage), Pages(kPage).wrap(0, kPage)}) {
    ASSERT_TRUE(finish(add(buffer, {})));
    std::ranges::fill(bytesOf(buffer), 9);
    inChild([&] {
      EXPECT_TRUE(holdsOnly(bytesOf(buffer), 9));
      expectWorkOrAnErrorAboutFork(queue(), buffer);
      if (!isGpu()) expectWorkOrAnErrorAboutFork(device()->newCommandQueue(), buffer);
      std::ranges::fill(bytesOf(buffer), 77);
      buffer->release();
    });
    EXPECT_TRUE(holdsOnly(seenByDevice(buffer), 9));
    std::ranges::fill(bytesOf(buffer), 4);
    ASSERT_TRUE(finish(add(buffer, {})));
    EXPECT_TRUE(holdsOnly(bytesOf(buffer), 5));
  }
}

TEST_F(Fork, WorkInFlightStaysWithTheParent) {
  MTL::CommandQueue* own = device()->newCommandQueue()->autorelease();
  MTL::SharedEvent* event = device()->newSharedEvent()->autorelease();
  MTL::Buffer* buffer = zeros(kPage);
  MTL::Buffer* childs = zeros(kPage);
  bytesOf(childs);
  ASSERT_TRUE(finish(add(buffer, {}, own)));
  add(buffer, {.delay = 25 * kLongDelay}, own)->commit();
  int handled = 0;
  MTL::CommandBuffer* held = own->commandBuffer();
  held->encodeWait(event, 1);
  encodeAdd(held, buffer, {});
  held->encodeSignalEvent(event, 2);
  held->addCompletedHandler([&](MTL::CommandBuffer*) { ++handled; });
  held->commit();
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  inChild([&] {
    EXPECT_EQ(event->signaledValue(), 2U);
    held->waitUntilCompleted();
    EXPECT_THAT(text(held->error()), HasSubstr("fork"));
    expectWorkOrAnErrorAboutFork(own, childs);
    EXPECT_EQ(handled, 0);
  });
  event->setSignaledValue(1);
  held->waitUntilCompleted();
  EXPECT_EQ(handled, 1);
  EXPECT_TRUE(holdsOnly(bytesOf(buffer), 3));
}

TEST_F(Fork, OtherThreadsMayBeAnywhereInIngot) {
  MTL::Buffer* childs = zeros(kPage);
  ASSERT_TRUE(finish(add(childs, {})));
  bytesOf(childs);
  const auto repeat = [](auto work) {
    return std::jthread([work](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
        work();
      }
    });
  };
  const std::jthread committer = repeat([] {
    MTL::Buffer* buffer = zeros(kPage);
    MTL::CommandBuffer* commands = add(buffer, {});
    commands->addCompletedHandler([](MTL::CommandBuffer*) {});
    EXPECT_TRUE(finish(commands) && holdsOnly(bytesOf(buffer), 1));
  });
  const std::jthread compiler = repeat([] { makePipeline(kPortableKernels, "copy"); });
  for (int round = 0; round < 20; ++round) {
    inChild([&] {
      expectWorkOrAnErrorAboutFork(queue(), childs);
      EXPECT_EQ(compileError("kernel void k() {}"), "");
    });
  }
}

}  // namespace
}  // namespace ingot::test
