#include <Metal/Metal.hpp>

#include "backends/cuda/enqueuer.hpp"
#include "backends/cuda/memory/slabs.hpp"
#include "backends/cuda/program.hpp"
#include "bench/measure.hpp"
#include "bench/reports/reports.hpp"
#include "compiler/compiler.hpp"

namespace ingot::bench {
namespace {

constexpr const char* kSource = R"(
kernel void spin(device float* out, uint i [[thread_position_in_grid]]) {
  float x = i;
  for (int n = 0; n < 20000; ++n) x = x * x + 0.25f;
  out[i % 256] = x;
})";
constexpr uint32_t kGroupSize = 256;
constexpr size_t kBufferBytes = kGroupSize * sizeof(float);
constexpr size_t kRuns = 9;

// With the driver alone, on a stream of its own.
Result<double> millisecondsByEvents(uint32_t groups) {
  using namespace cuda;
  constexpr std::string_view kAction = "time a kernel";
  CUdevice device = 0;
  INGOT_TRY(check(driver().cuDeviceGet(&device, 0), kAction));
  INGOT_LET(context, Context::retain(device));
  const ContextScope scope(*context);
  INGOT_LET(major, attributeOf(device, Attribute::ComputeCapabilityMajor));
  INGOT_LET(library, ingotCompiler()->compile(kSource, {}));
  INGOT_LET(function, library->function("spin"));
  INGOT_LET(kernel, ingotCompiler()->specialize(
                        {.kernel = {function}, .target = {abi::Architecture::Ptx, major * 10}}));
  Program program([&] { return context.get(); }, kernel);
  INGOT_LET(image, kernel->generate({abi::Size3{kGroupSize, 1, 1}}));
  INGOT_TRY(program.load(image));
  Pool memory(deviceSlabs(*context), {.alignment = 256, .slabBytes = 1 << 20, .idleBytes = 0});
  INGOT_LET(out, memory.allocate(kBufferBytes));
  const uint64_t address = out.address();
  const hal::Dispatch dispatch{
      .programs = {&program},
      .boundSlots = 1,
      .addresses = &address,
      .grid = {{groups * kGroupSize, 1, 1}, {kGroupSize, 1, 1}, {groups, 1, 1}}};

  INGOT_LET(stream, createStream(Priority::Normal, "peer"));
  INGOT_LET(start, createEvent(EventUse::Timing, "start"));
  INGOT_LET(end, createEvent(EventUse::Timing, "end"));
  std::vector<double> times;
  while (times.size() < kRuns) {
    float milliseconds = 0;
    INGOT_TRY(check(driver().cuEventRecord(start.get(), stream.get()), kAction));
    INGOT_TRY(Enqueuer(*context, stream.get(), {}, {})(dispatch));
    INGOT_TRY(check(driver().cuEventRecord(end.get(), stream.get()), kAction));
    INGOT_TRY(check(driver().cuEventSynchronize(end.get()), kAction));
    INGOT_TRY(check(driver().cuEventElapsedTime(&milliseconds, start.get(), end.get()), kAction));
    times.push_back(milliseconds);
  }
  return median(times);
}

double millisecondsByHeap(MTL::Device* device, uint32_t groups) {
  NS::Error* error = nullptr;
  auto* source = NS::String::string(kSource, NS::UTF8StringEncoding);
  auto* library = device->newLibrary(source, nullptr, nullptr)->autorelease();
  auto* function = library->newFunction(MTLSTR("spin"))->autorelease();
  auto* pipeline = device->newComputePipelineState(function, &error)->autorelease();
  auto* out = device->newBuffer(kBufferBytes, MTL::ResourceStorageModePrivate)->autorelease();
  auto* tableDescriptor = MTL4::ArgumentTableDescriptor::alloc()->init()->autorelease();
  tableDescriptor->setMaxBufferBindCount(1);
  auto* table = device->newArgumentTable(tableDescriptor, nullptr)->autorelease();
  table->setAddress(out->gpuAddress(), 0);
  auto* heapDescriptor = MTL4::CounterHeapDescriptor::alloc()->init()->autorelease();
  heapDescriptor->setType(MTL4::CounterHeapTypeTimestamp);
  heapDescriptor->setCount(2);
  auto* heap = device->newCounterHeap(heapDescriptor, nullptr)->autorelease();
  auto* queue = device->newMTL4CommandQueue()->autorelease();
  auto* done = device->newSharedEvent()->autorelease();

  std::vector<double> times;
  while (times.size() < kRuns) {
    MTL4::CommandBuffer* commands = device->newCommandBuffer()->autorelease();
    commands->beginCommandBuffer(device->newCommandAllocator()->autorelease());
    MTL4::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
    encoder->setComputePipelineState(pipeline);
    encoder->setArgumentTable(table);
    encoder->writeTimestamp(MTL4::TimestampGranularityPrecise, heap, 0);
    encoder->dispatchThreadgroups({groups, 1, 1}, {kGroupSize, 1, 1});
    encoder->writeTimestamp(MTL4::TimestampGranularityPrecise, heap, 1);
    encoder->endEncoding();
    commands->endCommandBuffer();
    queue->commit(&commands, 1);
    queue->signalEvent(done, times.size() + 1);
    done->waitUntilSignaledValue(times.size() + 1, UINT64_MAX);
    const auto* ticks = static_cast<const uint64_t*>(heap->resolveCounterRange({0, 2})->bytes());
    times.push_back(1e3 * static_cast<double>(ticks[1] - ticks[0]) /
                    static_cast<double>(device->queryTimestampFrequency()));
  }
  return median(times);
}

}  // namespace

Status reportCounters() {
  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  MTL::Device* device = MTL::CreateSystemDefaultDevice();
  if (device->location() != MTL::DeviceLocationSlot)
    return fail(ErrorKind::NotFound, "the default device is not a GPU");
  INGOT_TRY(cuda::loadDriver());
  fmt::print("\n{:>16}{:>16}{:>12}\n", "counter heap ms", "CUDA events ms", "difference");
  for (const uint32_t groups : {8'000, 30'000, 300'000}) {
    const double heap = millisecondsByHeap(device, groups);
    INGOT_LET(events, millisecondsByEvents(groups));
    fmt::print("{:>16.4f}{:>16.4f}{:>+11.2f}%\n", heap, events, 100 * (heap / events - 1));
  }
  return {};
}

}  // namespace ingot::bench
