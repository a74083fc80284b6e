#include "bench/runtimes/metal.hpp"
#include "support/clock.hpp"

namespace ingot::bench {

namespace {

using Buffer = NS::SharedPtr<MTL::Buffer>;

// On a GPU its buffers are private, as the peer's are.
class IngotJob final : public Job {
 public:
  IngotJob(const Workload& workload, DeviceKind kind, MetalKernel kernel)
      : workload_(workload), kind_(kind), kernel_(std::move(kernel)) {}

  Status upload() {
    for (const Bytes& bytes : workload_.buffers) {
      buffers_.push_back(NS::TransferPtr(
          kernel_.device()->newBuffer(bytes.data(), bytes.size(), MTL::ResourceStorageModeShared)));
      if (!buffers_.back()) return fail(ErrorKind::OutOfMemory, "cannot allocate its buffers");
      INGOT_LET(placed, moveOnGpu(buffers_.back(), MTL::ResourceStorageModePrivate));
      buffers_.back() = placed;
    }
    return {};
  }

  Result<double> run() override {
    const auto pool = makePool();
    const uint64_t start = hostNanoseconds();
    MTL::CommandBuffer* commands = kernel_.record([&](MTL::ComputeCommandEncoder* encoder) {
      size_t slot = 0;
      for (const auto& buffer : buffers_) encoder->setBuffer(buffer.get(), 0, slot++);
      for (const uint32_t& scalar : workload_.scalars)
        encoder->setBytes(&scalar, sizeof scalar, slot++);
      encoder->dispatchThreads(MTL::Size(workload_.threads[0], workload_.threads[1], 1),
                               MTL::Size(workload_.groupSize[0], workload_.groupSize[1], 1));
    });
    INGOT_TRY(finish(commands));
    return kind_ == DeviceKind::Gpu ? commands->GPUEndTime() - commands->GPUStartTime()
                                    : static_cast<double>(hostNanoseconds() - start) * 1e-9;
  }

  Result<Bytes> output() override {
    INGOT_LET(buffer, moveOnGpu(buffers_[workload_.output], MTL::ResourceStorageModeShared));
    const auto* bytes = static_cast<const std::byte*>(buffer->contents());
    return Bytes(bytes, bytes + buffer->length());
  }

 private:
  Result<Buffer> moveOnGpu(const Buffer& source, MTL::ResourceOptions options) const {
    if (kind_ == DeviceKind::Cpu) return source;
    const auto pool = makePool();
    Buffer copy = NS::TransferPtr(kernel_.device()->newBuffer(source->length(), options));
    MTL::CommandBuffer* commands = kernel_.queue()->commandBuffer();
    MTL::BlitCommandEncoder* blit = commands->blitCommandEncoder();
    blit->copyFromBuffer(source.get(), 0, copy.get(), 0, source->length());
    blit->endEncoding();
    INGOT_TRY(finish(commands));
    return copy;
  }

  const Workload& workload_;
  DeviceKind kind_;
  MetalKernel kernel_;
  std::vector<Buffer> buffers_;
};

class Ingot final : public Runtime {
 public:
  Ingot(MTL::Device* device, DeviceKind kind, bool validates)
      : device_(device), kind_(kind), validates_(validates) {}

  std::string_view name() const override { return "Ingot"; }
  std::string describe() const override {
    const auto pool = makePool();
    return fmt::format("Ingot on {}", device_->name()->utf8String());
  }

  Result<std::unique_ptr<Job>> prepare(const Workload& workload) override {
    INGOT_LET(kernel, MetalKernel::compile(kind_, workload.name, workload.prelude, validates_));
    auto job = std::make_unique<IngotJob>(workload, kind_, kernel);
    INGOT_TRY(job->upload());
    return job;
  }

 private:
  MTL::Device* device_;
  DeviceKind kind_;
  bool validates_;
};

}  // namespace

Result<std::shared_ptr<Runtime>> openIngot(DeviceKind kind, bool validates) {
  INGOT_LET(device, findDevice(kind));
  return std::make_shared<Ingot>(device, kind, validates);
}

}  // namespace ingot::bench
