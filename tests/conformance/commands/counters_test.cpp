#include <chrono>
#include <thread>

#include "support.hpp"

namespace ingot::test::commands {
namespace {

using testing::AllOf;
using testing::Each;
using testing::Ge;
using testing::Le;
using Times = std::vector<uint64_t>;

uint64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Times timesIn(NS::Data* data) {
  Times times(data->length() / sizeof(uint64_t));
  std::memcpy(times.data(), data->bytes(), data->length());
  return times;
}

// A GPU's clock is placed on the host's to within a round trip.
auto isBetween(uint64_t start, uint64_t end) { return AllOf(Ge(start), Le(end + 1'000'000)); }

MTL4::CounterHeap* makeHeap(size_t count, NS::Error** error = nullptr,
                            MTL4::CounterHeapType type = MTL4::CounterHeapTypeTimestamp) {
  auto* descriptor = MTL4::CounterHeapDescriptor::alloc()->init()->autorelease();
  descriptor->setType(type);
  descriptor->setCount(count);
  return device()->newCounterHeap(descriptor, error)->autorelease();
}

// Returns what goes to stderr, which has the command buffer's error.
std::string run4(const std::function<void(MTL4::CommandBuffer*)>& encode) {
  return complaintOf([&] {
    MTL4::CommandBuffer* commands = device()->newCommandBuffer()->autorelease();
    commands->beginCommandBuffer(device()->newCommandAllocator()->autorelease());
    encode(commands);
    commands->endCommandBuffer();
    MTL4::CommandQueue* queue4 = device()->newMTL4CommandQueue()->autorelease();
    MTL::SharedEvent* done = device()->newSharedEvent()->autorelease();
    queue4->commit(&commands, 1);
    queue4->signalEvent(done, 1);
    EXPECT_TRUE(done->waitUntilSignaledValue(1, kPatienceMs));
  });
}

TEST(CounterHeap, DescribesItself) {
  MTL4::CounterHeap* heap = makeHeap(5);
  heap->setLabel(string("frames"));
  EXPECT_EQ(heap->count(), 5U);
  EXPECT_EQ(heap->type(), MTL4::CounterHeapTypeTimestamp);
  EXPECT_EQ(text(heap->label()), "frames");
  EXPECT_THAT(text(heap->description()),
              AllOf(HasSubstr("CounterHeap"), HasSubstr("frames"), HasSubstr("count 5")));
  EXPECT_EQ(device()->sizeOfCounterHeapEntry(MTL4::CounterHeapTypeTimestamp), 8U);
  EXPECT_THAT(timesIn(heap->resolveCounterRange({0, 5})), ElementsAre(0, 0, 0, 0, 0));
}

TEST(CounterHeap, TheClockIsTheHostsInNanoseconds) {
  MTL::Timestamp cpu = 0;
  MTL::Timestamp gpu = 0;
  const uint64_t before = now();
  device()->sampleTimestamps(&cpu, &gpu);
  EXPECT_THAT((Times{cpu, gpu}), Each(isBetween(before, now())));
  EXPECT_EQ(device()->queryTimestampFrequency(), 1'000'000'000U);
}

TEST(CounterHeap, TimestampsFollowTheWorkAndResolveOnTheDevice) {
  MTL4::CounterHeap* heap = makeHeap(5);
  MTL::Buffer* large = device()->newBuffer(8 << 20, MTL::ResourceStorageModePrivate)->autorelease();
  MTL::Buffer* out = makeBuffer(Times(6, 7));
  const uint64_t start = now();
  EXPECT_EQ(run4([&](MTL4::CommandBuffer* commands) {
              commands->writeTimestampIntoHeap(heap, 3);
              MTL4::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
              encoder->writeTimestamp(MTL4::TimestampGranularityRelaxed, heap, 2);
              encoder->fillBuffer(large, {0, large->length()}, 1);
              encoder->writeTimestamp(MTL4::TimestampGranularityPrecise, heap, 1);
              encoder->endEncoding();
              commands->resolveCounterHeap(heap, {0, 4}, {out->gpuAddress() + 8}, nullptr, nullptr);
              commands->writeTimestampIntoHeap(heap, 0);
            }),
            "");
  const Times t = timesIn(heap->resolveCounterRange({0, 5}));
  EXPECT_THAT(Times(t.begin(), t.begin() + 4), Each(isBetween(start, now())));
  EXPECT_LE(t[3], t[2]);
  EXPECT_LT(t[2], t[1]);
  EXPECT_LE(t[1], t[0]);
  EXPECT_THAT(read<uint64_t>(out), ElementsAre(7, 0, t[1], t[2], t[3], 7));

  heap->invalidateCounterRange({1, 2});
  EXPECT_THAT(timesIn(heap->resolveCounterRange({0, 5})), ElementsAre(t[0], 0, 0, t[3], 0));
}

TEST(CounterHeap, BadArgumentsAreNamed) {
  expectFindings({"api-misuse"});
  NS::Error* error = nullptr;
  EXPECT_EQ(makeHeap(4, &error, MTL4::CounterHeapTypeInvalid), nullptr);
  EXPECT_THAT(text(error), HasSubstr("type 0 is invalid"));
  for (const size_t count : {size_t{0}, SIZE_MAX}) {
    EXPECT_EQ(makeHeap(count, &error), nullptr);
    EXPECT_THAT(text(error), HasSubstr("entries, not " + std::to_string(count)));
  }

  MTL4::CounterHeap* heap = makeHeap(4);
  EXPECT_THAT(complaintOf([&] { EXPECT_EQ(heap->resolveCounterRange({2, SIZE_MAX}), nullptr); }),
              HasSubstr("from index 2 do not fit in a counter heap of 4"));
  EXPECT_THAT(complaintOf([&] { heap->invalidateCounterRange({5, 0}); }), HasSubstr("index 5"));
  EXPECT_THAT(run4([&](auto* commands) { commands->writeTimestampIntoHeap(heap, 4); }),
              HasSubstr("writeTimestampIntoHeap: index 4 is past the end"));
  EXPECT_THAT(run4([&](auto* commands) { commands->writeTimestampIntoHeap(nullptr, 0); }),
              HasSubstr("the counter heap is nil"));
  const uint64_t address = makeBuffer(Times(3))->gpuAddress();
  for (const MTL4::BufferRange range : {MTL4::BufferRange(address), {address, 16}}) {
    EXPECT_THAT(run4([&](auto* commands) {
                  commands->resolveCounterHeap(heap, {0, 4}, range, nullptr, nullptr);
                }),
                HasSubstr("do not fit"));
  }
}

TEST(CounterHeap, IsSafeFromManyThreads) {
  MTL4::CounterHeap* heap = makeHeap(4);
  std::vector<std::jthread> threads;
  for (const char* name : {"one", "two", "six"}) {
    threads.emplace_back([=] {
      for (int i = 0; i < 2000; ++i) {
        const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
        heap->setLabel(string(name));
        heap->invalidateCounterRange({0, 4});
        EXPECT_THAT(text(heap->label()), testing::AnyOf("one", "two", "six"));
        EXPECT_EQ(heap->resolveCounterRange({0, 4})->length(), 32U);
      }
    });
  }
}

MTL::CounterSampleBuffer* makeSamples(size_t count,
                                      MTL::StorageMode mode = MTL::StorageModeShared) {
  auto* descriptor = MTL::CounterSampleBufferDescriptor::alloc()->init()->autorelease();
  descriptor->setCounterSet(device()->counterSets()->object<MTL::CounterSet>(0));
  descriptor->setSampleCount(count);
  descriptor->setStorageMode(mode);
  descriptor->setLabel(string("samples"));
  return device()->newCounterSampleBuffer(descriptor, nullptr)->autorelease();
}

TEST(SampleBuffer, TheDeviceHasTheTimestampSet) {
  ASSERT_EQ(device()->counterSets()->count(), 1U);
  const auto* set = device()->counterSets()->object<MTL::CounterSet>(0);
  EXPECT_TRUE(set->name()->isEqualToString(MTL::CommonCounterSetTimestamp));
  EXPECT_TRUE(set->counters()->object<MTL::Counter>(0)->name()->isEqualToString(
      MTL::CommonCounterTimestamp));
  EXPECT_TRUE(device()->supportsCounterSampling(MTL::CounterSamplingPointAtDispatchBoundary));
  EXPECT_FALSE(device()->supportsCounterSampling(MTL::CounterSamplingPointAtDrawBoundary));
  EXPECT_EQ(text(makeSamples(2)->label()), "samples");

  NS::Error* error = nullptr;
  auto* descriptor = MTL::CounterSampleBufferDescriptor::alloc()->init()->autorelease();
  EXPECT_EQ(device()->newCounterSampleBuffer(descriptor, &error), nullptr);
  EXPECT_TRUE(error->domain()->isEqualToString(MTL::CounterErrorDomain));
  EXPECT_EQ(error->code(), MTL::CounterSampleBufferErrorInvalid);
}

TEST(SampleBuffer, SamplesAtEveryKindOfBoundaryLieWithinTheCommandBuffer) {
  MTL::CounterSampleBuffer* samples = makeSamples(7, MTL::StorageModePrivate);
  MTL::Buffer* values = words(std::vector<uint32_t>(4096));
  MTL::Buffer* grid = words({4, 1, 1});
  MTL::Buffer* out = makeBuffer(Times(7));
  MTL::CommandBuffer* commands = queue()->commandBuffer();

  auto* computePass = MTL::ComputePassDescriptor::computePassDescriptor();
  auto* first = computePass->sampleBufferAttachments()->object(0);
  first->setSampleBuffer(samples);
  first->setStartOfEncoderSampleIndex(0);
  first->setEndOfEncoderSampleIndex(3);
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder(computePass);
  encoder->setComputePipelineState(kernel("add"));
  encoder->setBuffer(values, 0, 0);
  encoder->setBuffer(grid, 0, 1);
  encoder->sampleCountersInBuffer(samples, 1, true);
  encoder->dispatchThreadgroups(grid, 0, {1024, 1, 1});
  encoder->sampleCountersInBuffer(samples, 2, true);
  encoder->endEncoding();

  auto* blitPass = MTL::BlitPassDescriptor::blitPassDescriptor();
  auto* second = blitPass->sampleBufferAttachments()->object(3);
  EXPECT_EQ(second->endOfEncoderSampleIndex(), MTL::CounterDontSample);
  second->setSampleBuffer(samples);
  second->setStartOfEncoderSampleIndex(4);
  MTL::BlitCommandEncoder* blit = commands->blitCommandEncoder(blitPass);
  blit->sampleCountersInBuffer(samples, 5, false);
  blit->resolveCounters(samples, {0, 7}, out, 0);
  blit->endEncoding();
  ASSERT_TRUE(finish(commands));

  Times t = read<uint64_t>(out);
  EXPECT_EQ(t.back(), 0U);
  t.pop_back();
  EXPECT_TRUE(std::ranges::is_sorted(t));
  EXPECT_LT(t[1], t[2]);
  EXPECT_GE(t.front() / 1e9, commands->GPUStartTime());
  EXPECT_LE(t.back() / 1e9, commands->GPUEndTime());
  EXPECT_THAT(wordsOf(values), Each(4));
  EXPECT_THAT(complaintOf([&] { samples->resolveCounterRange({0, 1}); }), HasSubstr("private"));
}

TEST(SampleBuffer, AFailedCommandBufferLeavesTheErrorValue) {
  expectFindings({"api-misuse"});
  MTL::CounterSampleBuffer* samples = makeSamples(2);
  const auto result = compute([&](MTL::ComputeCommandEncoder* encoder) {
    encoder->sampleCountersInBuffer(samples, 1, true);
    encoder->sampleCountersInBuffer(samples, 2, true);
  });
  EXPECT_THAT(result.message(), HasSubstr("index 2 is past the end of a sample buffer of 2"));
  EXPECT_THAT(timesIn(samples->resolveCounterRange({0, 2})),
              ElementsAre(0, MTL::CounterErrorValue));
}

}  // namespace
}  // namespace ingot::test::commands
