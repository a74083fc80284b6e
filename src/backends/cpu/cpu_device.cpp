#include "backends/cpu/cpu_device.hpp"

#include <unistd.h>

#include "backends/cpu/executor.hpp"
#include "backends/cpu/grid.hpp"
#include "backends/cpu/program.hpp"
#include "support/findings.hpp"
#include "support/host_limits.hpp"
#include "support/math.hpp"
#include "support/processor/name.hpp"

namespace ingot::cpu {
namespace {

class Memory final : public hal::Memory {
 public:
  explicit Memory(HostBlock block) : block_(std::move(block)), data_(block_.data()) {}
  explicit Memory(void* borrowed) : data_(borrowed) {}

  uint64_t address() const override { return reinterpret_cast<uint64_t>(data_); }
  Result<void*> contents() override { return data_; }

 private:
  HostBlock block_;
  void* data_;
};

// The thread that waits does the work, which saves waking one. So this device promises nothing.
class Submission final : public hal::Submission {
 public:
  Submission(Executor& executor, const hal::CommandList& list) : executor_(executor), list_(list) {}
  Result<hal::Timing> wait() override { return executor_.execute(list_); }

 private:
  Executor& executor_;
  const hal::CommandList& list_;
};

class Stream final : public hal::Stream {
 public:
  explicit Stream(Executor& executor) : executor_(executor) {}
  Result<std::unique_ptr<hal::Submission>> submit(
      const hal::CommandList& list, std::span<const hal::TimePoint> /*waits*/,
      std::span<const hal::TimePoint> /*signals*/) override {
    return std::make_unique<Submission>(executor_, list);
  }

 private:
  Executor& executor_;
};

class Device final : public hal::Device {
 public:
  Device(hal::DeviceInfo info, const Executor::Options& options)
      : info_(std::move(info)), executor_(options) {}

  const hal::DeviceInfo& info() const override { return info_; }

  Result<std::unique_ptr<hal::Memory>> allocate(uint64_t size) override {
    // The checks protect a buffer's pages, so each then has its own.
    if (isUnderCheck()) size = alignUp(size, getpagesize());
    INGOT_LET(block, HostBlock::allocate(size + abi::kBufferPadding));
    return std::make_unique<Memory>(std::move(block));
  }

  Result<std::unique_ptr<hal::Memory>> wrap(void* host, uint64_t /*size*/) override {
    return std::make_unique<Memory>(host);
  }

  std::unique_ptr<hal::Program> makeProgram(
      std::shared_ptr<const abi::KernelFacts> kernel) override {
    return std::make_unique<Program>(std::move(kernel));
  }

  void chooseCode(const abi::Grid& grid,
                  const std::function<void(const hal::CodeChoice&)>& take) const override {
    const bool isReference = info_.target.architecture == abi::Architecture::HostReference;
    const GroupBoxes boxes(grid);
    for (const GroupBox& box : boxes)
      take(isReference ? hal::CodeChoice{} : boxes.chooseCode(grid, box));
  }

  Result<std::unique_ptr<hal::Stream>> makeStream() override {
    return std::make_unique<Stream>(executor_);
  }

 private:
  hal::DeviceInfo info_;
  Executor executor_;
};

}  // namespace

std::unique_ptr<hal::Device> openDevice(const Config& config) {
  const unsigned threads =
      config.cpuThreads.value_or(std::min(usableProcessors(), Config::kMaxCpuThreads));
  const bool isReference = config.usesReferenceExecutor;
  const auto architecture =
      isReference ? abi::Architecture::HostReference : abi::Architecture::HostVector;
  hal::DeviceInfo info{
      .name = fmt::format("{} ({} thread{}{})", processorName(), threads, threads == 1 ? "" : "s",
                          isReference ? ", reference executor" : ""),
      .target = {architecture},
      .memoryBytes = usableMemoryBytes(),
  };
  return std::make_unique<Device>(std::move(info),
                                  Executor::Options{architecture, threads, config.cpuTimeLimitMs});
}

}  // namespace ingot::cpu
