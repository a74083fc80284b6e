// What Ingot adds on a GPU, beside the driver's own calls.
#include <algorithm>

#include "backends/cuda/graph.hpp"
#include "bench/measure.hpp"
#include "bench/reports/reports.hpp"
#include "bench/runtimes/cuda.hpp"
#include "bench/runtimes/metal.hpp"

namespace ingot::bench {

using cuda::driver;

namespace {

constexpr size_t kDispatches = 1000;
const MTL::Size kOneGroup(32, 1, 1);

Status printRow(std::string_view what, const std::function<Status()>& ours,
                const std::function<Status()>& theirs) {
  INGOT_LET(seconds, medians({timed(ours), timed(theirs)}, 2001));
  fmt::print("{:<32}{:>10.1f}{:>10.1f}{:>10.2f}\n", what, seconds[0] * 1e6, seconds[1] * 1e6,
             seconds[0] / seconds[1]);
  return {};
}

MTL::IndirectCommandBuffer* makeIndirectCommands(const MetalKernel& kernel, MTL::Buffer* buffer) {
  auto* descriptor = MTL::IndirectCommandBufferDescriptor::alloc()->init()->autorelease();
  descriptor->setCommandTypes(MTL::IndirectCommandTypeConcurrentDispatchThreads);
  descriptor->setInheritBuffers(false);
  descriptor->setInheritPipelineState(false);
  descriptor->setMaxKernelBufferBindCount(1);
  auto* commands =
      kernel.device()
          ->newIndirectCommandBuffer(descriptor, kDispatches, MTL::ResourceStorageModeShared)
          ->autorelease();
  for (size_t i = 0; i < kDispatches; ++i) {
    MTL::IndirectComputeCommand* command = commands->indirectComputeCommand(i);
    command->setComputePipelineState(kernel.pipeline());
    command->setKernelBuffer(buffer, 0, 0);
    command->concurrentDispatchThreads(kOneGroup, kOneGroup);
    command->setBarrier();
  }
  return commands;
}

}  // namespace

Status reportGpuLatency() {
  const auto pool = makePool();
  INGOT_LET(kernel, MetalKernel::compile(DeviceKind::Gpu, kEmpty.name));
  INGOT_LET(gpu, BareGpu::open());
  INGOT_LET(module, gpu->compile(kEmpty.name));
  MTL::Buffer* buffer =
      kernel.device()->newBuffer(256, MTL::ResourceStorageModePrivate)->autorelease();
  const auto run = [&](const MetalKernel::Encode& encode) {
    const auto inner = makePool();
    return finish(kernel.record(encode));
  };
  // The first grid of many keeps changing, as a program's would.
  size_t runs = 0;
  const auto dispatch = [&](size_t count) {
    return run([&](MTL::ComputeCommandEncoder* encoder) {
      encoder->setBuffer(buffer, 0, 0);
      encoder->dispatchThreadgroups({count > 1 ? 1 + ++runs % 100 : 1, 1, 1}, kOneGroup);
      for (size_t i = 1; i < count; ++i) encoder->dispatchThreads(kOneGroup, kOneGroup);
    });
  };
  uint64_t address = 0;
  std::array<void*, 1> arguments{&address};
  const auto launch = [&](size_t count) -> Status {
    for (size_t i = 0; i < count; ++i)
      INGOT_TRY(check(driver().cuLaunchKernel(module->entry(), 1, 1, 1, 32, 1, 1, 0, gpu->stream(),
                                              arguments.data(), nullptr)));
    return {};
  };
  const auto wait = [&] { return check(driver().cuStreamSynchronize(gpu->stream())); };

  fmt::print("\n{:<32}{:>10}{:>10}{:>10}\n", "empty kernels, us", "Ingot", "driver", "ratio");
  INGOT_TRY(printRow(
      "commit and wait", [&] { return dispatch(1); }, [&] { return launch(1).and_then(wait); }));
  INGOT_TRY(printRow(
      "1,000 dispatches", [&] { return dispatch(kDispatches); },
      [&] { return launch(kDispatches).and_then(wait); }));

  MTL::IndirectCommandBuffer* commands = makeIndirectCommands(kernel, buffer);
  const cuda::Launch empty{.function = module->entry(), .blocks = {1, 1, 1}, .threads = 32};
  INGOT_LET(graph, cuda::Graph::create(std::vector(kDispatches, empty)));
  const auto replay = [&](MTL::ComputeCommandEncoder* encoder) {
    encoder->useResource(buffer, MTL::ResourceUsageWrite);
    encoder->executeCommandsInBuffer(commands, NS::Range(0, kDispatches));
  };
  return printRow(
      "1,000 replayed, beside a graph", [&] { return run(replay); },
      [&] { return check(graph.enqueue(gpu->stream())).and_then(wait); });
}

// As a language model does: each step changes a small input, reads all the weights, and gives a
// small result.
Status reportCoherence() {
  constexpr size_t kMatrices = 16;
  constexpr size_t kMatrixBytes = size_t{1} << 28;
  constexpr uint32_t kBlocksPerRow = 128;
  constexpr size_t kRows = kMatrixBytes / 20 / kBlocksPerRow;
  constexpr double kWantedSeconds = 0.02;
  const auto pool = makePool();
  INGOT_LET(kernel, MetalKernel::compile(DeviceKind::Gpu, "matvec4"));
  const auto newBuffer = [&](size_t bytes) {
    MTL::Buffer* buffer =
        kernel.device()->newBuffer(bytes, MTL::ResourceStorageModeShared)->autorelease();
    if (buffer != nullptr)
      std::fill_n(static_cast<float*>(buffer->contents()), bytes / sizeof(float), 1.0F);
    return buffer;
  };
  std::array<MTL::Buffer*, kMatrices> weights{};
  std::ranges::generate(weights, [&] { return newBuffer(kMatrixBytes); });
  MTL::Buffer* x = newBuffer(sizeof(float) * 32 * kBlocksPerRow);
  MTL::Buffer* y = newBuffer(sizeof(float) * kRows);
  if (y == nullptr || weights.back() == nullptr)
    return fail(ErrorKind::NotFound, "the GPU has too little memory");

  size_t dispatches = kMatrices;
  double kernelSeconds = 0;
  const auto step = [&]() -> Status {
    const auto inner = makePool();
    *static_cast<float*>(x->contents()) += 1;
    MTL::CommandBuffer* commands = kernel.record([&](MTL::ComputeCommandEncoder* encoder) {
      encoder->setBuffer(x, 0, 1);
      encoder->setBuffer(y, 0, 2);
      encoder->setBytes(&kBlocksPerRow, sizeof kBlocksPerRow, 3);
      for (size_t i = 0; i < dispatches; ++i) {
        encoder->setBuffer(weights[i % kMatrices], 0, 0);
        encoder->dispatchThreadgroups({kRows, 1, 1}, kOneGroup);
      }
    });
    INGOT_TRY(finish(commands));
    kernelSeconds = commands->GPUEndTime() - commands->GPUStartTime();
    return {};
  };
  INGOT_LET(first, timed(step)());
  dispatches = std::max<size_t>(kMatrices, kMatrices * kWantedSeconds / kernelSeconds);
  INGOT_LET(seconds, medians({timed(step), [&] { return kernelSeconds; }}));
  fmt::print(
      "\n4 GiB of shared weights: the first step takes {:.0f} ms, and later ones {:.2f} ms, "
      "{:.1f}% over their kernels' {:.2f} ms\n",
      first * 1e3, seconds[0] * 1e3, 100 * (seconds[0] / seconds[1] - 1), seconds[1] * 1e3);
  return {};
}

}  // namespace ingot::bench
