#include "backends/cuda/cuda_device.hpp"

#include <array>

#include "abi/ptx_entry.hpp"
#include "backends/cuda/foreign_streams.hpp"
#include "backends/cuda/program.hpp"
#include "backends/cuda/stream.hpp"
#include "support/mutex.hpp"

namespace ingot::cuda {

namespace {

Result<hal::DeviceInfo> describe(CUdevice device, const Config& config) {
  const Driver& cuda = driver();
  constexpr std::string_view kAction = "describe itself";
  std::array<char, 256> name{};
  size_t memoryBytes = 0;
  INGOT_TRY(check(cuda.cuDeviceGetName(name.data(), name.size() - 1, device), kAction));
  INGOT_TRY(check(cuda.cuDeviceTotalMem(&memoryBytes, device), kAction));
  INGOT_LET(major, attributeOf(device, Attribute::ComputeCapabilityMajor));
  INGOT_LET(minor, attributeOf(device, Attribute::ComputeCapabilityMinor));
  const uint32_t capability = major * 10 + minor;
  if (capability < abi::kMinComputeCapability) {
    return fail(ErrorKind::Unsupported,
                "{} has compute capability {}.{}, and Ingot needs 7.0 (Volta) or later",
                name.data(), major, minor);
  }
  const uint32_t target = config.cudaTarget.value_or(capability);
  if (target > capability) {
    return invalid("INGOT_CUDA_TARGET is \"sm_{}\", but {} is sm_{}, and runs no later code",
                   target, name.data(), capability);
  }
  if (target == abi::kHopper && capability != target) {
    return invalid(
        "INGOT_CUDA_TARGET is \"sm_{}\", whose code only that generation runs, but {} is sm_{}",
        target, name.data(), capability);
  }
  return hal::DeviceInfo{.name = name.data(),
                         .target = {abi::Architecture::Ptx, target},
                         .memoryBytes = memoryBytes,
                         .readsIndirectGrids = true,
                         .submitsSlowly = true};
}

Result<Services*> startServices(const hal::Device& device, CUdevice handle) {
  INGOT_LET(context, Context::retain(handle));
  const ContextScope scope(*context);
  INGOT_LET(coherence, Coherence::create(*context));
  INGOT_LET(clock, Clock::create());
  auto inlinePool = makeReapedPool(
      *context, deviceSlabs(*context),
      {.alignment = abi::kBufferAlignment, .slabBytes = 2 << 20, .idleBytes = 16 << 20});
  return new Services{device, std::move(context), std::move(coherence), std::move(clock),
                      std::move(inlinePool)};
}

class Device final : public hal::Device {
 public:
  Device(CUdevice handle, hal::DeviceInfo info) : handle_(handle), info_(std::move(info)) {}

  const hal::DeviceInfo& info() const override { return info_; }

  Result<std::unique_ptr<hal::Memory>> allocate(uint64_t size) override {
    INGOT_TRY(checkFits(size));
    INGOT_TRY(start());
    const ContextScope scope(*services_->context);
    return services_->coherence->allocate(size);
  }

  Result<std::unique_ptr<hal::Memory>> wrap(void* host, uint64_t size) override {
    INGOT_TRY(checkFits(size));
    INGOT_TRY(start());
    const ContextScope scope(*services_->context);
    return services_->coherence->wrap(host, size);
  }

  uint64_t overheadBytes() const override {
    const std::scoped_lock lock(mutex_);
    return services_ != nullptr ? services_->coherence->twinBytes() : 0;
  }

  std::unique_ptr<hal::Program> makeProgram(
      std::shared_ptr<const abi::KernelFacts> kernel) override {
    return std::make_unique<Program>(
        [this] {
          return start().map([&]() -> const Context* { return services_->context.get(); });
        },
        std::move(kernel));
  }

  void chooseCode(const abi::Grid& grid,
                  const std::function<void(const hal::CodeChoice&)>& take) const override {
    take(cuda::chooseCode(grid, info().target));
  }

  Result<std::unique_ptr<hal::Stream>> makeStream() override {
    INGOT_TRY(start());
    const ContextScope scope(*services_->context);
    return cuda::makeStream(*services_);
  }

  Result<hal::ForeignStreams*> foreignStreams() override {
    return start().map([&] { return foreignStreams_.get(); });
  }

 private:
  Status start() {
    INGOT_TRY(checkNotForked());
    const std::scoped_lock lock(mutex_);
    if (services_ != nullptr) return {};
    INGOT_LET(services, startServices(*this, handle_));
    services_ = services;
    foreignStreams_ = makeForeignStreams(*services);
    return {};
  }

  Status checkFits(uint64_t size) const {
    if (size <= info_.memoryBytes) return {};
    return fail(ErrorKind::OutOfMemory, "cannot allocate {} bytes: {} has {} in all", size,
                info_.name, info_.memoryBytes);
  }

  CUdevice handle_;
  hal::DeviceInfo info_;

  mutable Mutex mutex_;
  Services* services_ = nullptr;
  std::unique_ptr<hal::ForeignStreams> foreignStreams_;
};

}  // namespace

Result<unsigned> deviceCount() {
  INGOT_TRY(loadDriver());
  int count = 0;
  INGOT_TRY(check(driver().cuDeviceGetCount(&count), "count its devices"));
  return count;
}

Result<std::unique_ptr<hal::Device>> openDevice(unsigned ordinal, const Config& config) {
  INGOT_LET(count, deviceCount());
  if (ordinal >= count) {
    return fail(ErrorKind::NotFound, "there is no NVIDIA GPU {}: the driver reports {}", ordinal,
                count);
  }
  CUdevice handle = 0;
  INGOT_TRY(check(driver().cuDeviceGet(&handle, static_cast<int>(ordinal)), "open"));
  INGOT_LET(info, describe(handle, config));
  return std::make_unique<Device>(handle, std::move(info));
}

}  // namespace ingot::cuda
