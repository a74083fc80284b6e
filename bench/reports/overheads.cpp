// What the runtime adds to a kernel's own time, on the host.
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <thread>

#include "bench/measure.hpp"
#include "bench/quick.hpp"
#include "bench/reports/reports.hpp"
#include "bench/runtimes/metal.hpp"

namespace ingot::bench {
namespace {

const MTL::Size kOneGroup(32, 1, 1);

double residentMebibytes() {
  uint64_t total = 0;
  uint64_t resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return static_cast<double>(resident * getpagesize()) / (1 << 20);
}

// Microseconds to encode one dispatch with a buffer and some bytes, and to run it.
Result<std::vector<double>> costOfEach(const MetalKernel& kernel, MTL::Buffer* buffer,
                                       uint32_t dispatches) {
  NS::SharedPtr<MTL::CommandBuffer> commands;
  const auto encode = [&]() -> Status {
    const auto pool = makePool();
    commands = NS::RetainPtr(kernel.record([&](MTL::ComputeCommandEncoder* encoder) {
      for (uint32_t i = 0; i < dispatches; ++i) {
        encoder->setBuffer(buffer, 0, 0);
        encoder->setBytes(&i, sizeof i, 1);
        encoder->dispatchThreads(kOneGroup, kOneGroup);
      }
    }));
    return {};
  };
  INGOT_LET(seconds, medians({timed(encode), timed([&] { return finish(commands.get()); })}));
  return std::vector{seconds[0] * 1e6 / dispatches, seconds[1] * 1e6 / dispatches};
}

Status printEncoding(const MetalKernel& kernel) {
  const auto pool = makePool();
  fmt::print("\n{:<44}{:>12}{:>12}\n", kernel.device()->name()->utf8String(), "encode, us",
             "run, us");
  const auto newBuffer = [&] {
    return NS::TransferPtr(kernel.device()->newBuffer(256, MTL::ResourceStorageModeShared));
  };
  std::vector buffers{newBuffer()};
  for (const auto& [dispatches, live] : {std::pair(1'000, 1), {100'000, 1}, {1'000, 10'000}}) {
    while (std::ssize(buffers) < live) buffers.emplace_back(newBuffer())->contents();
    INGOT_LET(cost, costOfEach(kernel, buffers[0].get(), dispatches));
    fmt::print("{:<44}{:>12.3f}{:>12.3f}\n",
               fmt::format("each of {} dispatches, {} live buffers", dispatches, live), cost[0],
               cost[1]);
  }
  const auto runMany = [&](int count) -> Result<double> {
    for (int i = 0; i < count; ++i)
      INGOT_TRY(kernel.run(kOneGroup, kOneGroup,
                           [&](auto* encoder) { encoder->setBuffer(buffers[0].get(), 0, 0); }));
    return residentMebibytes();
  };
  INGOT_LET(before, runMany(1'000));
  INGOT_LET(after, runMany(isQuick() ? 1'000 : 1'000'000));
  fmt::print("a million command buffers add {:.2f} MiB\n", after - before);
  return {};
}

}  // namespace

Status reportCpuLatency() {
  constexpr size_t kRuns = 5001;
  constexpr std::chrono::milliseconds kIdleTime(500);
  INGOT_LET(ingot, openIngot(DeviceKind::Cpu));
  fmt::print("\ncommit and wait, us:");
  for (const std::string_view name : {std::string_view("Ingot"), kCpuPeers[0], kCpuPeers[1]}) {
    const auto runtime = openOnCpu(name);
    if (!runtime) continue;
    // Not in turns: another runtime's threads would still be spinning.
    INGOT_LET(seconds, measure({*runtime}, kEmpty.workload(Scale::Cpu), kRuns));
    fmt::print(" {} {:.2f},", name, seconds[0] * 1e6);
    std::this_thread::sleep_for(kIdleTime);
  }
  INGOT_TRY(measure({ingot}, benchmarks().front().workload(Scale::Small)));
  const std::clock_t start = std::clock();
  std::this_thread::sleep_for(kIdleTime);
  fmt::print(" and {:.2f} ms of CPU time in the {} ms after work\n",
             1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, kIdleTime.count());
  return {};
}

Status reportEncoding() {
  for (const DeviceKind kind : {DeviceKind::Cpu, DeviceKind::Gpu}) {
    if (!findDevice(kind)) continue;
    INGOT_LET(kernel, MetalKernel::compile(kind, kEmpty.name));
    INGOT_TRY(printEncoding(kernel));
  }
  return {};
}

}  // namespace ingot::bench
