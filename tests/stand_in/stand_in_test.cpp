// What the CUDA back end asks of its driver, which only a stand-in can tell.
#include "stand_in.hpp"

#include <sched.h>
#include <sys/mman.h>

#include <filesystem>
#include <future>
#include <thread>

#include "commands/support.hpp"
#include "portable_kernels.hpp"

namespace ingot::test {
namespace {

using stand_in::counters;
using namespace std::chrono_literals;

class KernelsHeld {
 public:
  KernelsHeld() { stand_in::holdKernels(true); }
  KernelsHeld(const KernelsHeld&) = delete;
  KernelsHeld& operator=(const KernelsHeld&) = delete;
  ~KernelsHeld() { stand_in::holdKernels(false); }
};

template <class Predicate>
bool eventually(Predicate holds) {
  for (int attempt = 0; attempt < 20'000 && !holds(); ++attempt) std::this_thread::sleep_for(1ms);
  return holds();
}

TEST(StandIn, AWaitGoesToTheDeviceOnceItsSignalIsCommitted) {
  MTL::CommandQueue* other = device()->newCommandQueue()->autorelease();
  MTL::Event* event = device()->newEvent()->autorelease();
  MTL::Buffer* buffer = zeros(64);
  uint64_t value = 0;
  for (const bool consumerIsFirst : {false, true}) {
    MTL::CommandBuffer* producer = add(buffer, {});
    producer->encodeSignalEvent(event, ++value);
    MTL::CommandBuffer* consumer = other->commandBuffer();
    consumer->encodeWait(event, value);
    encodeAdd(consumer, buffer, {});
    {
      const KernelsHeld held;
      const uint64_t before = counters().launches;
      (consumerIsFirst ? consumer : producer)->commit();
      (consumerIsFirst ? producer : consumer)->commit();
      EXPECT_TRUE(eventually([&] { return counters().launches == before + 2; }));
      EXPECT_LT(producer->status(), MTL::CommandBufferStatusCompleted);
    }
    consumer->waitUntilCompleted();
    EXPECT_THAT(read<uint8_t>(buffer), testing::Each(2 * value));
  }
}

TEST(StandIn, SoDoesAWaitForAFence) {
  MTL::Fence* fence = device()->newFence()->autorelease();
  MTL::Buffer* buffer = zeros(64);
  MTL::CommandBuffer* producer = queue()->commandBuffer();
  encodeAdd(producer, buffer, {}, [&](auto* encoder) { encoder->updateFence(fence); });
  MTL::CommandBuffer* consumer = device()->newCommandQueue()->autorelease()->commandBuffer();
  encodeAdd(consumer, buffer, {}, [&](auto* encoder) { encoder->waitForFence(fence); });
  {
    const KernelsHeld held;
    const uint64_t before = counters().launches;
    producer->commit();
    consumer->commit();
    EXPECT_TRUE(eventually([&] { return counters().launches == before + 2; }));
  }
  consumer->waitUntilCompleted();
  EXPECT_THAT(read<uint8_t>(buffer), testing::Each(2));
}

TEST(StandIn, ALongWaitIsNotLeftToTheDriverToSpinIn) {
  MTL::CommandBuffer* commands = add(zeros(64), {});
  const KernelsHeld held;
  commands->commit();
  const uint64_t before = counters().blockingWaits;
  std::this_thread::sleep_for(50ms);
  EXPECT_EQ(counters().blockingWaits, before);
  stand_in::holdKernels(false);
  commands->waitUntilCompleted();
}

TEST(StandIn, ReleasingWaitsForNoKernelAndTheMemoryGoesBackAfterwards) {
  constexpr size_t kSize = size_t{600} << 20;
  MTL::Buffer* large = device()->newBuffer(kSize, MTL::ResourceStorageModePrivate);
  const uint64_t allocated = counters().allocatedBytes;
  MTL::CommandBuffer* commands = add(zeros(64), {});
  {
    std::future<void> released;
    const KernelsHeld held;
    commands->commit();
    released = std::async(std::launch::async, [&] { large->release(); });
    EXPECT_EQ(released.wait_for(20s), std::future_status::ready);
  }
  commands->waitUntilCompleted();
  EXPECT_TRUE(eventually([&] { return counters().allocatedBytes < allocated - kSize / 2; }));
}

TEST(StandIn, NothingSpoilsAnotherThreadsCapture) {
  stand_in::setCapturing(true);
  MTL::Buffer* buffer = zeros(40 << 20);
  bytesOf(buffer)[0] = 1;
  EXPECT_TRUE(finish(add(buffer, {}, device()->newCommandQueue()->autorelease())));
  stand_in::setCapturing(false);
  EXPECT_EQ(bytesOf(buffer)[0], 2);
  EXPECT_EQ(counters().callsThatSpoilCapture, 0U);
}

TEST(StandIn, ARepeatedListBecomesAGraph) {
  MTL::Buffer* buffer = zeros(64);
  const uint64_t before = counters().graphLaunches;
  for (uint32_t round = 1; round <= 5; ++round) {
    MTL::CommandBuffer* commands = queue()->commandBuffer();
    for (int i = 0; i < 8; ++i) encodeAdd(commands, buffer, {.amount = round});
    ASSERT_TRUE(finish(commands));
  }
  EXPECT_EQ(counters().graphLaunches - before, 3U);
  EXPECT_THAT(read<uint8_t>(buffer), testing::Each(8 * (1 + 2 + 3 + 4 + 5)));
}

TEST(StandIn, OnlyTheLaunchesThatDifferAreChangedInAGraph) {
  const std::array buffers{zeros(64), zeros(64), zeros(64)};
  const uint64_t before = counters().nodeUpdates;
  for (size_t round = 0; round < 6; ++round) {
    MTL::CommandBuffer* commands = queue()->commandBuffer();
    for (int i = 0; i < 11; ++i) encodeAdd(commands, buffers[i == 4 ? round % 2 : 2], {});
    ASSERT_TRUE(finish(commands));
  }
  EXPECT_EQ(counters().nodeUpdates - before, 3U);
  EXPECT_THAT(read<uint8_t>(buffers[0]), testing::Each(3));
  EXPECT_THAT(read<uint8_t>(buffers[1]), testing::Each(3));
  EXPECT_THAT(read<uint8_t>(buffers[2]), testing::Each(60));
}

TEST(StandIn, OnlyAKernelThatFollowsAKernelStartsEarly) {
  MTL::Buffer* buffer = zeros(64);
  MTL::CommandBuffer* commands = add(buffer, {});
  encodeAdd(commands, buffer, {});
  encodeCopy(commands, buffer, zeros(64));
  encodeAdd(commands, buffer, {});
  const uint64_t before = counters().earlyStarts;
  ASSERT_TRUE(finish(commands));
  EXPECT_EQ(counters().earlyStarts - before, 1U);
}

TEST(StandIn, AnIndirectDispatchIsLaunchedBeforeItsGridIsWritten) {
  MTL::Buffer* grid = makeBuffer<uint32_t>({1, 0, 0});
  MTL::Buffer* out = zeros(32);
  MTL::CommandBuffer* commands = queue()->commandBuffer();
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(portablePipeline("increment"));
  encoder->setBuffer(grid, 0, 0);
  encoder->dispatchThreads({3, 1, 1}, {3, 1, 1});
  encoder->setBuffer(out, 0, 0);
  encoder->dispatchThreadgroups(grid, 0, {3, 1, 1});
  encoder->endEncoding();
  {
    const KernelsHeld held;
    const uint64_t before = counters().launches;
    commands->commit();
    EXPECT_TRUE(eventually([&] { return counters().launches == before + 2; }));
  }
  commands->waitUntilCompleted();
  EXPECT_THAT(read<uint32_t>(out), ElementsAre(1, 1, 1, 1, 1, 1, 0, 0));
}

TEST(StandIn, IndirectCommandsWaitForEarlierWorkOnlyIfTheDeviceMayWriteThem) {
  MTL::Buffer* out = zeros(4);
  MTL::IndirectCommandBuffer* indirect = commands::makeCommands(1);
  MTL::IndirectComputeCommand* command = indirect->indirectComputeCommand(0);
  command->setComputePipelineState(commands::indirectPipeline("increment", kPortableKernels));
  command->setKernelBuffer(out, 0, 0);
  command->concurrentDispatchThreads({1, 1, 1}, {1, 1, 1});
  const auto executeTwice = [&] {
    MTL::CommandBuffer* commands = queue()->commandBuffer();
    MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
    for (int i = 0; i < 2; ++i) encoder->executeCommandsInBuffer(indirect, {0, 1});
    encoder->endEncoding();
    return commands;
  };
  ASSERT_TRUE(finish(executeTwice()));
  for (const uint64_t earlyLaunches : {2, 1}) {
    MTL::CommandBuffer* commands = executeTwice();
    {
      const KernelsHeld held;
      const uint64_t before = counters().launches;
      commands->commit();
      EXPECT_TRUE(eventually([&] { return counters().launches >= before + earlyLaunches; }));
      std::this_thread::sleep_for(20ms);
      EXPECT_EQ(counters().launches, before + earlyLaunches);
    }
    commands->waitUntilCompleted();
    indirect->gpuResourceID();
  }
  EXPECT_THAT(read<uint32_t>(out), ElementsAre(6));
}

TEST(StandIn, OnlyABufferThatBothSidesWriteTakesTwiceItsSize) {
  constexpr size_t kSize = 1 << 20;
  MTL::Buffer* buffer = zeros(kSize);
  MTL::Buffer* sink = device()->newBuffer(kSize, MTL::ResourceStorageModePrivate)->autorelease();
  const size_t before = device()->currentAllocatedSize();
  bytesOf(buffer)[0] = 1;
  MTL::CommandBuffer* commands = queue()->commandBuffer();
  encodeCopy(commands, buffer, sink);
  ASSERT_TRUE(finish(commands));
  EXPECT_EQ(device()->currentAllocatedSize(), before);
  ASSERT_TRUE(finish(add(buffer, {})));
  EXPECT_EQ(device()->currentAllocatedSize(), before + kSize);
}

TEST(StandIn, ABufferThatFitsTheDeviceOnlyOnceIsStillShared) {
  MTL::Buffer* buffer = zeros(size_t{64} << 20);
  bytesOf(buffer)[1] = 4;
  const size_t before = device()->currentAllocatedSize();
  std::vector<NS::SharedPtr<MTL::Buffer>> ballast;
  portablePipeline("add");
  stand_in::setFull(true);
  while (MTL::Buffer* idle = device()->newBuffer(buffer->length(), MTL::ResourceStorageModePrivate))
    ballast.push_back(NS::TransferPtr(idle));
  EXPECT_TRUE(finish(add(buffer, {.stride = 4096})));
  stand_in::setFull(false);
  ballast.clear();
  EXPECT_THAT(bytesOf(buffer).first(3), ElementsAre(1, 4, 0));
  EXPECT_EQ(device()->currentAllocatedSize(), before);
}

// The bytes that are compared for a command buffer that only reads this buffer.
uint64_t bytesComparedToRead(MTL::Buffer* buffer) {
  MTL::Buffer* sink = device()->newBuffer(4, MTL::ResourceStorageModePrivate)->autorelease();
  MTL::CommandBuffer* commands = queue()->commandBuffer();
  MTL::BlitCommandEncoder* encoder = commands->blitCommandEncoder();
  encoder->copyFromBuffer(buffer, 0, sink, 0, 4);
  encoder->endEncoding();
  const uint64_t before = counters().mergedBytes;
  EXPECT_TRUE(finish(commands));
  return counters().mergedBytes - before;
}

TEST(StandIn, MemoryThatIsKnownNotToHaveChangedIsNotCompared) {
  constexpr size_t kSize = 8 << 20;
  MTL::Buffer* own = zeros(kSize);
  bytesOf(own);
  if (bytesComparedToRead(own) == kSize) GTEST_SKIP() << "this kernel cannot track writes";
  for (MTL::Buffer* buffer : {own, Pages(kSize).wrap(0, kSize)}) {
    std::ranges::fill(bytesOf(buffer), 1);
    EXPECT_EQ(bytesComparedToRead(buffer), kSize);
    EXPECT_EQ(bytesComparedToRead(buffer), 0U);
    buffer->didModifyRange({5, 1});
    EXPECT_EQ(bytesComparedToRead(buffer), static_cast<uint64_t>(getpagesize()));
  }
}

// It also runs where there is no userfaultfd.
TEST(StandIn, UntouchedPagesOfABuffersOwnMemoryAreSoonNotCompared) {
  constexpr size_t kSize = 20 << 20;
  const uint64_t page = getpagesize();
  void* spare = Pages(8 * kSize).bytes.data();
  if (mlock2(spare, 8 * kSize, MLOCK_ONFAULT) != 0) GTEST_SKIP() << "it may not lock memory";
  munmap(spare, 8 * kSize);

  MTL::Buffer* buffer = zeros(kSize);
  std::ranges::fill(bytesOf(buffer), 1);
  for (int use = 0; use < 8; ++use) bytesComparedToRead(buffer);
  EXPECT_EQ(bytesComparedToRead(buffer), 0U);

  bytesOf(buffer)[kSize - 1] = 2;
  EXPECT_EQ(bytesComparedToRead(buffer), page);
}

TEST(StandIn, ABufferOfAHeapCostsWhatItsOwnPagesDo) {
  const uint64_t page = getpagesize();
  MTL::Buffer* buffer = buffersOfOneHeap(1000, page)[500];
  bytesOf(buffer)[0] = 1;
  const uint64_t before = counters().mergedBytes;
  EXPECT_TRUE(finish(add(buffer, {})));
  EXPECT_LE(counters().mergedBytes - before, 2 * page);
  EXPECT_EQ(bytesOf(buffer)[0], 2);
}

TEST(StandIn, AChainedWriteBackHoldsUpNoOtherQueue) {
  MTL::Buffer* buffer = zeros(64);
  MTL::Buffer* copy = zeros(64);
  bytesOf(buffer)[0] = 1;
  MTL::CommandBuffer* held = add(buffer, {.stride = 2});
  MTL::CommandBuffer* other = device()->newCommandQueue()->autorelease()->commandBuffer();
  encodeCopy(other, buffer, copy);
  {
    const KernelsHeld kernels;
    const uint64_t before = counters().launches;
    held->commit();
    EXPECT_TRUE(eventually([&] { return counters().launches == before + 1; }));
    bytesOf(buffer)[1] = 7;
    EXPECT_TRUE(finish(other));
    EXPECT_EQ(bytesOf(copy)[1], 7);
  }
  held->waitUntilCompleted();
  EXPECT_THAT(read<uint8_t>(buffer)[0], 2);
  EXPECT_THAT(read<uint8_t>(buffer)[1], 7);
}

// A thread or process that a handler starts inherits its cores and its policy.
TEST(StandIn, ManyHandlersMayUseEveryCore) {
  const auto cores = [] {
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    return std::pair(CPU_COUNT(&set), sched_getscheduler(0));
  };
  std::vector<std::pair<int, int>> seen;
  MTL::Buffer* buffer = zeros(64);
  for (int round = 0; round < 20; ++round) {
    MTL::CommandBuffer* commands = add(buffer, {});
    for (int i = 0; i < 20; ++i)
      commands->addCompletedHandler([&](MTL::CommandBuffer*) { seen.push_back(cores()); });
    EXPECT_TRUE(finish(commands));
  }
  EXPECT_THAT(seen, testing::AllOf(testing::SizeIs(400), testing::Each(cores())));
}

TEST(StandIn, StepsThatNothingWaitsForShareAWriteBack) {
  constexpr size_t kSize = size_t{128} << 20;
  constexpr int kSteps = 10;
  MTL::Buffer* buffer = zeros(kSize);
  bytesOf(buffer);
  if (bytesComparedToRead(buffer) == kSize) GTEST_SKIP() << "this kernel cannot track writes";
  ASSERT_TRUE(finish(add(buffer, {.stride = kSize / 4})));
  MTL::CommandBuffer* last = nullptr;
  uint64_t before = 0;
  {
    const KernelsHeld held;
    const uint64_t launches = counters().launches;
    for (int step = 0; step < kSteps; ++step) (last = add(buffer, {.stride = kSize / 4}))->commit();
    EXPECT_TRUE(eventually([&] { return counters().launches == launches + kSteps; }));
    before = counters().mergedBytes;
  }
  last->waitUntilCompleted();
  EXPECT_LE(counters().mergedBytes - before, 2 * kSize);
  EXPECT_EQ(bytesOf(buffer)[0], 1 + kSteps);
}

TEST(StandIn, AFileThatIsLeftAloneIsNotReadAgain) {
  const DiskFile file(kPage);
  if (!file.isOnDisk()) GTEST_SKIP() << "the current folder is not on a disk";
  MTL::Buffer* buffer = Pages(kPage, PROT_READ, MAP_SHARED, file.descriptor).wrap(0, kPage);
  EXPECT_TRUE(eventually([&] {
    std::this_thread::sleep_for(100ms);
    return bytesComparedToRead(buffer) == 0;
  }));
}

// The harness opens a device before any test, so `ingot devices` does it here.
[[noreturn]] void listDevicesWith(const char* settings) {
  const auto tool = std::filesystem::read_symlink("/proc/self/exe").replace_filename("ingot");
  const auto folder = tool.parent_path().parent_path() / "lib/stand_in";
  setenv("LD_LIBRARY_PATH", folder.c_str(), 1);
  execl("/bin/sh", "sh", "-c", R"(env -u INGOT_DEVICE $1 "$0" devices >&2)", tool.c_str(), settings,
        nullptr);
  std::abort();
}

TEST(StandInDeathTest, ADriverThatCannotBeUsedIsReported) {
  const auto succeeds = testing::ExitedWithCode(0);
  EXPECT_EXIT(listDevicesWith("STAND_IN_INIT_RESULT=803"), succeeds,
              "will run on the CPU, because the NVIDIA driver did not start");
  EXPECT_EXIT(listDevicesWith("STAND_IN_CAPABILITY=61"), succeeds,
              "ingot: .*compute capability 6.1");
  EXPECT_EXIT(listDevicesWith("STAND_IN_INIT_RESULT=100"), succeeds,
              testing::Not(HasSubstr("ingot:")));
  EXPECT_EXIT(listDevicesWith("INGOT_DEVICE=cuda INGOT_CUDA_TARGET=sm_100"),
              testing::ExitedWithCode(1), "is sm_90, and runs no later code");
}

[[noreturn]] void profileAnAddition() {
  const auto self = std::filesystem::read_symlink("/proc/self/exe");
  execl("/bin/sh", "sh", "-c", R"("$0" profile -- "$1" --gtest_filter=StandIn.Adds >&2)",
        (self.parent_path() / "ingot").c_str(), self.c_str(), nullptr);
  std::abort();
}

TEST(StandIn, Adds) { EXPECT_TRUE(finish(add(zeros(4096), {}))); }

TEST(StandInDeathTest, AProfileHasTheDriversFactsOfAKernel) {
  EXPECT_EXIT(profileAnAddition(), testing::ExitedWithCode(0),
              "kernel add: .* 40 registers .* 50% occupancy, no tensor cores");
}

[[noreturn]] void printTarget() {
  const bool ran = finish(add(zeros(64), {}));
  std::fputs(stand_in::lastPtx().c_str(), stderr);
  std::_Exit(ran ? 0 : 1);
}

TEST(StandInDeathTest, CodeIsForTheGpuOrForTheGenerationThatWasAskedFor) {
  setenv("STAND_IN_CAPABILITY", "86", 1);
  EXPECT_EXIT(printTarget(), testing::ExitedWithCode(0), ".target sm_86");
  setenv("INGOT_CUDA_TARGET", "sm_70", 1);
  EXPECT_EXIT(printTarget(), testing::ExitedWithCode(0), ".target sm_70");
  unsetenv("INGOT_CUDA_TARGET");
  unsetenv("STAND_IN_CAPABILITY");
}

}  // namespace
}  // namespace ingot::test
