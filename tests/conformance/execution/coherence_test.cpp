// The host and the device see one memory, however a device keeps it.
#include <algorithm>
#include <array>
#include <numeric>
#include <thread>

#include "commands/support.hpp"
#include "portable_kernels.hpp"

namespace ingot::test {
namespace {

// Through addresses alone, so that nothing tells which buffers the kernel touches.
testing::AssertionResult copy(MTL::Buffer* from, MTL::Buffer* to) {
  const std::array pointers{from->gpuAddress(), to->gpuAddress()};
  return compute([&](MTL::ComputeCommandEncoder* encoder) {
    encoder->setComputePipelineState(portablePipeline("copy"));
    encoder->setBytes(&pointers, sizeof pointers, 0);
    encoder->dispatchThreads({to->length(), 1, 1}, {256, 1, 1});
  });
}

TEST(Coherence, OnePointerServesRoundsOfWritesFromBothSides) {
  for (const size_t size : {size_t{1}, size_t{531}, 70 * kPage + 7}) {
    MTL::Buffer* buffer = zeros(size);
    const std::span bytes = bytesOf(buffer);
    std::vector<uint8_t> expected(size);
    for (uint32_t round = 1; round < 6; ++round) {
      for (size_t i = round - 1; i < size; i += round * 4999) bytes[i] = expected[i] = i + round;
      ASSERT_TRUE(finish(add(buffer, {.stride = round, .amount = round})));
      for (size_t i = 0; i < size; i += round) expected[i] += round;
      ASSERT_TRUE(holds(bytes, [&](size_t i) { return expected[i]; })) << size << ", " << round;
    }
  }
}

TEST(Coherence, TheHostMayRestoreAValueThatTheDeviceChanged) {
  MTL::Buffer* buffer = zeros(kPage);
  for (int round = 0; round < 3; ++round) {
    std::ranges::fill(bytesOf(buffer), 0);
    ASSERT_TRUE(finish(add(buffer, {})));
    ASSERT_TRUE(holds(bytesOf(buffer), [](size_t) { return 1; }));
  }
}

TEST(Coherence, ContentsMayFirstBeAskedForAfterOrDuringWork) {
  MTL::Buffer* after = zeros(3 * kPage);
  ASSERT_TRUE(finish(add(after, {.amount = 5})));
  EXPECT_TRUE(holds(bytesOf(after), [](size_t) { return 5; }));

  MTL::Buffer* during = zeros(3 * kPage);
  MTL::CommandBuffer* commands = add(during, {.amount = 6, .delay = kLongDelay});
  commands->commit();
  commands->waitUntilScheduled();
  const std::span bytes = bytesOf(during);
  commands->waitUntilCompleted();
  EXPECT_TRUE(holds(bytes, [](size_t) { return 6; }));
}

TEST(Coherence, TheHostWritesBetweenTheBytesThatARunningKernelWrites) {
  MTL::Buffer* buffer = zeros(4 * kPage);
  const std::span bytes = bytesOf(buffer);
  for (uint8_t round = 1; round < 4; ++round) {
    MTL::CommandBuffer* commands = add(buffer, {.stride = 2, .delay = kLongDelay});
    commands->commit();
    commands->waitUntilScheduled();
    for (size_t i = 1; i < bytes.size(); i += 2) bytes[i] = 100 + round;
    commands->waitUntilCompleted();
    ASSERT_TRUE(holds(bytes, [&](size_t i) { return i % 2 * 100 + round; }));
  }
}

template <class T>
void expectInterleavedWrites(const std::string& type) {
  MTL::Buffer* buffer = zeros(kPage);
  const std::span values(static_cast<T*>(buffer->contents()), kPage / sizeof(T));
  MTL::CommandBuffer* commands = queue()->commandBuffer();
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(portablePipeline("number_even_" + type + "s"));
  encoder->setBuffer(buffer, 0, 0);
  encoder->dispatchThreads({values.size() / 2, 1, 1}, {256, 1, 1});
  encoder->endEncoding();
  commands->commit();
  commands->waitUntilScheduled();
  for (size_t i = 1; i < values.size(); i += 2) values[i] = i;
  commands->waitUntilCompleted();
  for (size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], i % 2 == 0 ? i / 2 : i) << type;
}

TEST(Coherence, TheHostWritesBetweenWiderValuesToo) {
  expectInterleavedWrites<uint16_t>("ushort");
  expectInterleavedWrites<uint32_t>("uint");
}

TEST(Coherence, QueuesAndTheHostShareTheBytesOfOneBuffer) {
  constexpr uint32_t kQueues = 3;
  constexpr int kRounds = 40;
  MTL::Buffer* buffer = zeros(2 * kPage);
  const std::span bytes = bytesOf(buffer);
  portablePipeline("add");
  std::vector<std::jthread> workers;
  workers.reserve(kQueues);
  for (uint32_t first = 0; first < kQueues; ++first) {
    workers.emplace_back([&, first] {
      const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
      MTL::CommandQueue* own = device()->newCommandQueue()->autorelease();
      for (int round = 0; round < kRounds; ++round) {
        for (size_t i = first; i < bytes.size(); i += kQueues) bytes[i] += 2;
        add(buffer, {first, kQueues}, own)->commit();
        EXPECT_TRUE(finish(add(buffer, {first, kQueues}, own)));
      }
    });
  }
  workers.clear();
  EXPECT_TRUE(holds(bytes, [](size_t) { return 4 * kRounds; }));
}

TEST(Coherence, WhatASystemCallWritesIsSeen) {
  MTL::Buffer* buffer = zeros(2 * kPage);
  const std::span bytes = bytesOf(buffer);
  ASSERT_TRUE(finish(add(buffer, {})));
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  ASSERT_EQ(write(ends[1], "A", 1), 1);
  ASSERT_EQ(::read(ends[0], &bytes[kPage], 1), 1);
  std::ranges::for_each(ends, close);
  ASSERT_TRUE(finish(add(buffer, {})));
  EXPECT_TRUE(holds(bytes, [](size_t i) { return i == kPage ? 'B' : 2; }));
}

TEST(Coherence, BuffersThatOnlyAPointerReachesAreKeptToo) {
  SKIP_UNDER_CHECK("it drops accesses to undeclared buffers.");
  std::vector<MTL::Buffer*> buffers(100);
  for (size_t i = 0; i < buffers.size(); ++i) {
    buffers[i] = zeros(300);
    std::ranges::fill(bytesOf(buffers[i]), i);
  }
  for (size_t i = 1; i < buffers.size(); ++i) {
    ASSERT_TRUE(copy(buffers[i], buffers[i - 1]));
    ASSERT_TRUE(holds(bytesOf(buffers[i - 1]), [&](size_t) { return i; }));
  }
}

TEST(Coherence, NewBuffersAreZeroWhateverTheirMemoryHeldBefore) {
  for (int round = 0; round < 4; ++round) {
    const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    MTL::Buffer* buffer = zeros(5000 + round);
    ASSERT_TRUE(holds(bytesOf(buffer), [](size_t) { return 0; }));
    ASSERT_TRUE(finish(add(buffer, {})));
    ASSERT_TRUE(holds(bytesOf(buffer), [](size_t) { return 1; }));
  }
}

TEST(Coherence, NoCopyBuffersMayOverlap) {
  Pages pages(3 * kPage);
  std::iota(pages.bytes.begin(), pages.bytes.end(), 0);
  MTL::Buffer* low = pages.wrap(0, 2 * kPage);
  ASSERT_TRUE(finish(add(low, {.amount = 1})));
  MTL::Buffer* high = pages.wrap(kPage, 2 * kPage);
  ASSERT_TRUE(finish(add(high, {.amount = 10})));
  for (uint8_t& byte : pages.bytes) byte += 100;
  ASSERT_TRUE(finish(add(low, {.amount = 1})));
  ASSERT_TRUE(finish(add(high, {.amount = 10})));
  EXPECT_TRUE(
      holds(pages.bytes, [](size_t i) { return i + std::array{102, 122, 120}[i / kPage]; }));
}

TEST(Coherence, NoCopyBuffersMayStartAndEndAnywhere) {
  Pages pages(3 * kPage);
  ASSERT_EQ(mprotect(&pages.bytes[2 * kPage], kPage, PROT_NONE), 0);
  const std::span reachable = pages.bytes.first(2 * kPage);
  MTL::Buffer* low = pages.wrap(3, 10);
  MTL::Buffer* high = pages.wrap(21, 2 * kPage - 21);
  ASSERT_EQ(low->contents(), &reachable[3]);
  ASSERT_TRUE(finish(add(low, {.amount = 1})));
  for (uint8_t& byte : reachable) byte += 100;
  ASSERT_TRUE(finish(add(low, {.amount = 1})));
  ASSERT_TRUE(finish(add(high, {.amount = 10})));
  EXPECT_TRUE(holds(reachable, [](size_t i) {
    return i >= 21 ? 110 : i >= 3 && i < 13 ? 102 : 100;
  }));
}

TEST(Coherence, SeveralNoCopyBuffersComeBackTogether) {
  const std::array<size_t, 3> sizes{kPage, 9 << 20, 20 * kPage};
  const std::array<uint32_t, 3> strides{1, 1021, 3 * kPage};
  std::vector<MTL::Buffer*> buffers;
  buffers.reserve(sizes.size());
  for (const size_t size : sizes) buffers.push_back(Pages(size).wrap(0, size));
  for (uint8_t round = 1; round <= 2; ++round) {
    MTL::CommandBuffer* commands = queue()->commandBuffer();
    for (size_t i = 0; i < buffers.size(); ++i) {
      bytesOf(buffers[i]).back() += 10;
      encodeAdd(commands, buffers[i], {.stride = strides[i]});
    }
    ASSERT_TRUE(finish(commands));
    for (size_t i = 0; i < buffers.size(); ++i) {
      EXPECT_TRUE(holds(bytesOf(buffers[i]), [&](size_t at) {
        return round * ((at % strides[i] == 0 ? 1 : 0) + (at + 1 == sizes[i] ? 10 : 0));
      }));
    }
  }
}

TEST(Coherence, NoCopyBuffersMayMapFiles) {
  SKIP_UNDER_CHECK("it drops accesses to undeclared buffers.");
  const int file = memfd_create("coherence", 0);
  const std::vector<uint8_t> sevens(kPage, 7);
  ASSERT_EQ(write(file, sevens.data(), kPage), static_cast<ssize_t>(kPage));

  MTL::Buffer* copied = zeros(kPage);
  ASSERT_TRUE(copy(Pages(kPage, PROT_READ, MAP_SHARED, file).wrap(0, kPage), copied));
  EXPECT_TRUE(holds(bytesOf(copied), [](size_t) { return 7; }));

  Pages shared(kPage, PROT_READ | PROT_WRITE, MAP_SHARED, file);
  MTL::Buffer* buffer = shared.wrap(0, kPage);
  ASSERT_TRUE(finish(add(buffer, {})));
  ASSERT_EQ(pwrite(file, "A", 1, 5), 1);
  ASSERT_TRUE(finish(add(buffer, {})));
  EXPECT_TRUE(holds(shared.bytes, [](size_t i) { return i == 5 ? 'B' : 9; }));
  close(file);
}

TEST(Coherence, AnUnusedNoCopyBufferMayOutliveItsMemory) {
  SKIP_UNDER_CHECK("it drops accesses to undeclared buffers.");
  MTL::Buffer* from = zeros(300);
  MTL::Buffer* to = zeros(300);
  std::ranges::fill(bytesOf(from), 5);
  void* mapped =
      mmap(nullptr, 2 * kPage, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(mapped, MAP_FAILED);
  const std::array pages{static_cast<std::byte*>(mapped), static_cast<std::byte*>(mapped) + kPage};
  for (std::byte* page : pages)
    from->device()->newBuffer(page, kPage, MTL::ResourceStorageModeShared, nullptr)->autorelease();
  ASSERT_TRUE(copy(to, to));

  ASSERT_EQ(mprotect(pages[0], kPage, PROT_NONE), 0);
  ASSERT_EQ(munmap(pages[1], kPage), 0);
  ASSERT_TRUE(copy(from, to));
  EXPECT_TRUE(holds(bytesOf(to), [](size_t) { return 5; }));
  munmap(pages[0], kPage);
}

// A GPU replays such a command buffer as a graph.
TEST(Coherence, ARepeatedCommandBufferSeesItsOwnBytesAndBindings) {
  constexpr uint32_t kDispatches = 12;
  const std::array buffers{makeBuffer(std::vector<uint8_t>(64)),
                           makeBuffer(std::vector<uint8_t>(64))};
  std::array<uint8_t, 2> expected{};
  MTL::CommandBuffer* commands = nullptr;
  for (uint32_t round = 0; round < 16; ++round) {
    const size_t which = round % 5 == 4 ? 1 : 0;
    commands = queue()->commandBuffer();
    MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
    encoder->setComputePipelineState(portablePipeline("add"));
    encoder->setBuffer(buffers[which], 0, 0);
    for (uint32_t i = 0; i < kDispatches; ++i) {
      const Stripe stripe{.amount = round * round + i};
      encoder->setBytes(&stripe, sizeof stripe, 1);
      encoder->dispatchThreads({64, 1, 1}, {32, 1, 1});
      expected[which] += stripe.amount;
    }
    encoder->endEncoding();
    commands->commit();
  }
  commands->waitUntilCompleted();
  for (const size_t which : {0, 1})
    EXPECT_THAT(read<uint8_t>(buffers[which]), testing::Each(expected[which]));
}

TEST(Coherence, EveryWayToLearnOfAnEndShowsItsWrites) {
  SKIP_UNDER_CHECK("the host reads a byte of a buffer that later work writes");
  using Learn = std::function<void(MTL::CommandBuffer*, MTL::CommandBuffer*)>;
  const std::array<Learn, 3> ways{[](auto* own, auto*) { own->waitUntilCompleted(); },
                                  [](auto*, auto* empty) { empty->waitUntilCompleted(); },
                                  [](auto* own, auto*) {
                                    while (own->status() != MTL::CommandBufferStatusCompleted)
                                      std::this_thread::yield();
                                  }};
  for (const Learn& learn : ways) {
    MTL::Buffer* buffer = zeros(4 << 20);
    const std::span bytes = bytesOf(buffer);
    std::vector<MTL::CommandBuffer*> all;
    for (uint32_t i = 0; i < 8; ++i) {
      all.push_back(i == 4 ? queue()->commandBuffer()
                           : add(buffer, {i, 4096, i + 1, kLongDelay / 8}));
      all.back()->commit();
    }
    learn(all[3], all[4]);
    EXPECT_THAT(bytes.first(4), ElementsAre(1, 2, 3, 4));
    all.back()->waitUntilCompleted();
    EXPECT_THAT(bytes.first(8), ElementsAre(1, 2, 3, 4, 0, 6, 7, 8));
  }
}

TEST(Coherence, AnyPageOfALargeBufferThatWasLeftAloneMayBeWritten) {
  MTL::Buffer* buffer = zeros(24 << 20);
  const std::span bytes = bytesOf(buffer);
  std::vector<uint8_t> expected(bytes.size());
  for (const size_t at : {0, 5 << 20, 5 << 20, (24 << 20) - 1}) {
    for (int idle = 0; idle < 2; ++idle) ASSERT_TRUE(seenByDevice(buffer) == expected);
    bytes[at] = ++expected[at];
  }
  EXPECT_TRUE(seenByDevice(buffer) == expected);
}

TEST(Coherence, EachBufferOfAHeapIsKeptWhicheverAreUsed) {
  const std::vector<MTL::Buffer*> buffers = buffersOfOneHeap(40, 3000);
  std::vector<uint8_t> expected(buffers.size());
  for (size_t round = 0; round < 30; ++round) {
    const size_t filled = round * 7 % buffers.size();
    expected[filled] = round;
    std::ranges::fill(bytesOf(buffers[filled]), expected[filled]);
    MTL::CommandBuffer* commands = queue()->commandBuffer();
    for (const size_t used : {round * 11 % buffers.size(), (round * 3 + 1) % buffers.size()}) {
      encodeAdd(commands, buffers[used], {});
      ++expected[used];
    }
    ASSERT_TRUE(finish(commands));
    for (size_t i = 0; i < buffers.size(); ++i)
      ASSERT_TRUE(holdsOnly(bytesOf(buffers[i]), expected[i])) << "buffer " << i;
  }
}

TEST(Coherence, RepeatedIndirectCommandsKeepAllTheirBuffersOfAHeap) {
  const std::vector<MTL::Buffer*> buffers = buffersOfOneHeap(3, 1 << 16);
  MTL::IndirectCommandBuffer* indirect = commands::makeCommands(buffers.size());
  MTL::ComputePipelineState* pipeline = commands::indirectPipeline("increment", kPortableKernels);
  for (size_t i = 0; i < buffers.size(); ++i) {
    MTL::IndirectComputeCommand* command = indirect->indirectComputeCommand(i);
    command->setComputePipelineState(pipeline);
    command->setKernelBuffer(buffers[i], 0, 0);
    command->concurrentDispatchThreads({1, 1, 1}, {1, 1, 1});
  }
  for (uint8_t round = 0; round < 5; ++round) {
    for (MTL::Buffer* buffer : buffers) bytesOf(buffer)[0] = 10 * round;
    ASSERT_TRUE(compute([&](MTL::ComputeCommandEncoder* encoder) {
      encoder->executeCommandsInBuffer(indirect, {0, buffers.size()});
    }));
    for (MTL::Buffer* buffer : buffers) EXPECT_EQ(bytesOf(buffer)[0], 10 * round + 1);
  }
}

TEST(Coherence, WhatAKernelWritesToItsSetBytesReachesNoLaterCommandBuffer) {
  expectFindings({"api-misuse"});
  MTL::Buffer* out = zeros(sizeof(Stripe));
  const Stripe stripe{.first = 0, .stride = 1, .amount = 5};
  for (int round = 0; round < 3; ++round) {
    ASSERT_TRUE(compute([&](MTL::ComputeCommandEncoder* encoder) {
      encoder->setComputePipelineState(portablePipeline("increment"));
      encoder->setBytes(&stripe, sizeof stripe, 0);
      encoder->dispatchThreads({3, 1, 1}, {3, 1, 1});
    }));
    ASSERT_TRUE(finish(add(out, stripe)));
  }
  EXPECT_TRUE(holdsOnly(bytesOf(out), 15));
}

// The second command buffer starts before, during or after the end of the first.
TEST(Coherence, TheHostMayWriteAndCommitAsAnotherCommandBufferEnds) {
  MTL::CommandQueue* other = device()->newCommandQueue()->autorelease();
  MTL::Buffer* buffer = zeros(3 << 14);
  const std::span bytes = bytesOf(buffer);
  for (uint8_t round = 1; round <= 200; ++round) {
    MTL::CommandBuffer* first = add(buffer, {.stride = 3, .delay = 100U * round});
    MTL::CommandBuffer* second = add(buffer, {.first = 1, .stride = 3}, other);
    first->commit();
    for (size_t i = 2; i < bytes.size(); i += 3) bytes[i] = round;
    ASSERT_TRUE(finish(second));
    first->waitUntilCompleted();
    ASSERT_TRUE(holdsOnly(bytes, round));
  }
  EXPECT_TRUE(holdsOnly(seenByDevice(buffer), 200));
}

TEST(Coherence, APointerReachesAnyOfManyBuffers) {
  std::vector<MTL::Buffer*> buffers;
  for (size_t i = 0; i < 300; ++i) {
    buffers.push_back(zeros(i % 100 == 7 ? 3 << 20 : 100 + i * 200));
    bytesOf(buffers.back());
  }
  for (uint8_t round = 1; round <= 6; ++round) {
    MTL::Buffer* from = buffers[round * 41];
    MTL::Buffer* to = buffers[round * 25 + 7];
    std::ranges::fill(bytesOf(from), round);
    const size_t size = std::min(from->length(), to->length());
    ASSERT_TRUE(compute([&](MTL::ComputeCommandEncoder* encoder) {
      const std::array pointers{from->gpuAddress(), to->gpuAddress() + to->length() - size};
      encoder->setComputePipelineState(portablePipeline("copy"));
      encoder->setBytes(&pointers, sizeof pointers, 0);
      encoder->useResource(from, MTL::ResourceUsageRead);
      encoder->useResource(to, MTL::ResourceUsageWrite);
      encoder->dispatchThreads({size, 1, 1}, {256, 1, 1});
    }));
    EXPECT_TRUE(holdsOnly(bytesOf(to).last(size), round));
  }
}

}  // namespace
}  // namespace ingot::test
