// What the habits of programs for unified memory cost on a GPU with memory of its own.
#include <algorithm>

#include "bench/measure.hpp"
#include "bench/reports/reports.hpp"
#include "bench/runtimes/metal.hpp"

namespace ingot::bench {

namespace {

using Buffer = NS::SharedPtr<MTL::Buffer>;
using Work = std::function<Status()>;

const MTL::Size kGroup(256, 1, 1);

Result<Buffer> makeBuffer(const MetalKernel& kernel, size_t bytes, bool isFilledByHost) {
  Buffer buffer =
      NS::TransferPtr(kernel.device()->newBuffer(bytes, MTL::ResourceStorageModeShared));
  if (!buffer) return fail(ErrorKind::NotFound, "the GPU has too little memory");
  if (isFilledByHost)
    std::fill_n(static_cast<float*>(buffer->contents()), bytes / sizeof(float), 1.0F);
  return buffer;
}

// Commits so many command buffers, and waits for the last.
Work commits(const MetalKernel& kernel, int count, const MetalKernel::Encode& encode) {
  return [&kernel, count, encode] {
    const auto pool = makePool();
    for (int i = 1; i < count; ++i) kernel.record(encode)->commit();
    return finish(kernel.record(encode));
  };
}

MetalKernel::Encode advancing(const Buffer& x, const Buffer& y) {
  return [x, y](MTL::ComputeCommandEncoder* encoder) {
    encoder->setBuffer(x.get(), 0, 0);
    encoder->setBuffer(y.get(), 0, 1);
    encoder->dispatchThreads({y->length() / sizeof(float), 1, 1}, kGroup);
  };
}

Result<double> secondsOf(const Work& work) {
  INGOT_TRY(work());
  return medians({timed(work)}, 201).map([](const auto& seconds) { return seconds[0]; });
}

Status printRow(std::string_view what, const Result<double>& with, const Result<double>& without) {
  INGOT_TRY(with);
  INGOT_TRY(without);
  fmt::print("{:<52}{:>10.3f}{:>10.3f}{:>10.2f}\n", what, *with * 1e3, *without * 1e3,
             *with / *without);
  return {};
}

Status printSteps(const MetalKernel& advance) {
  const auto time = [&](bool isFilledByHost) -> Result<double> {
    INGOT_LET(x, makeBuffer(advance, size_t{256} << 20, isFilledByHost));
    INGOT_LET(y, makeBuffer(advance, size_t{256} << 20, isFilledByHost));
    return secondsOf(commits(advance, 50, advancing(x, y)));
  };
  return printRow("50 steps on 256 MiB that the host filled, one wait", time(true), time(false));
}

Status printWeights(const MetalKernel& advance) {
  const auto time = [&](size_t bytes) -> Result<double> {
    INGOT_LET(weights, makeBuffer(advance, bytes, true));
    INGOT_LET(y, makeBuffer(advance, 1024, true));
    return secondsOf(commits(advance, 1, advancing(weights, y)));
  };
  return printRow("a tiny kernel that reads from 4 GiB of weights", time(size_t{4} << 30),
                  time(1024));
}

Status printPointers() {
  INGOT_LET(follow, MetalKernel::compile(DeviceKind::Gpu, "follow"));
  const auto time = [&](size_t count) -> Result<double> {
    std::vector<Buffer> buffers;
    while (buffers.size() < 2 + count) {
      INGOT_LET(buffer, makeBuffer(follow, 4096, true));
      buffers.push_back(std::move(buffer));
    }
    return secondsOf(commits(follow, 1, [&](MTL::ComputeCommandEncoder* encoder) {
      const std::array pointers{buffers[0]->gpuAddress(), buffers[1]->gpuAddress()};
      *static_cast<float*>(buffers[0]->contents()) += 1;
      encoder->setBytes(&pointers, sizeof pointers, 0);
      encoder->useResource(buffers[0].get(), MTL::ResourceUsageRead);
      encoder->useResource(buffers[1].get(), MTL::ResourceUsageWrite);
      encoder->dispatchThreads(kGroup, kGroup);
    }));
  };
  return printRow("a tiny kernel with pointers, beside 5,000 buffers", time(5000), time(0));
}

Status printIndirect(const MetalKernel& advance) {
  const std::array<uint32_t, 3> groups{8, 1, 1};
  INGOT_LET(x, makeBuffer(advance, 8192, false));
  INGOT_LET(y, makeBuffer(advance, 8192, false));
  const Buffer grid = NS::TransferPtr(
      advance.device()->newBuffer(&groups, sizeof groups, MTL::ResourceStorageModeShared));
  const auto time = [&](bool isIndirect) {
    return secondsOf(commits(advance, 1, [&](MTL::ComputeCommandEncoder* encoder) {
      encoder->setBuffer(x.get(), 0, 0);
      encoder->setBuffer(y.get(), 0, 1);
      for (int i = 0; i < 100; ++i) {
        isIndirect ? encoder->dispatchThreadgroups(grid.get(), 0, kGroup)
                   : encoder->dispatchThreadgroups({groups[0], 1, 1}, kGroup);
      }
    }));
  };
  return printRow("100 dispatches that are indirect", time(true), time(false));
}

}  // namespace

Status reportHabits() {
  const auto pool = makePool();
  INGOT_LET(advance, MetalKernel::compile(DeviceKind::Gpu, "advance"));
  fmt::print("\n{:<52}{:>10}{:>10}{:>10}\n", "habit, ms", "with", "without", "ratio");
  INGOT_TRY(printSteps(advance));
  INGOT_TRY(printWeights(advance));
  INGOT_TRY(printPointers());
  return printIndirect(advance);
}

}  // namespace ingot::bench
