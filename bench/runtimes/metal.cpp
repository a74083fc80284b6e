#include "bench/runtimes/metal.hpp"

#include "support/config.hpp"

namespace ingot::bench {
namespace {

NS::String* string(std::string_view text) {
  return NS::String::string(std::string(text).c_str(), NS::UTF8StringEncoding);
}

tl::unexpected<Error> failure(const NS::Error* error) {
  return fail(ErrorKind::Device, "{}", error->localizedDescription()->utf8String());
}

}  // namespace

Result<MTL::Device*> findDevice(DeviceKind kind) {
  const auto pool = makePool();
  const auto devices = NS::TransferPtr(MTL::CopyAllDevices());
  // The GPUs come first, and then the CPU.
  const NS::UInteger count = devices->count();
  INGOT_LET(config, Config::read());
  const bool hasCpu = count != 0 && config.device.value_or(DeviceId{}).kind == DeviceId::Kind::Cpu;
  if (kind == DeviceKind::Cpu && hasCpu) return devices->object<MTL::Device>(count - 1);
  if (kind == DeviceKind::Gpu && count > (hasCpu ? 1 : 0)) return devices->object<MTL::Device>(0);
  return fail(ErrorKind::NotFound, "there is no such device, or INGOT_DEVICE leaves it out");
}

Status finish(MTL::CommandBuffer* commands) {
  commands->commit();
  commands->waitUntilCompleted();
  if (commands->error() != nullptr) return failure(commands->error());
  return {};
}

Result<MetalKernel> MetalKernel::compile(DeviceKind kind, std::string_view name,
                                         std::string_view prelude, bool validates) {
  const auto pool = makePool();
  INGOT_LET(device, findDevice(kind));
  NS::Error* error = nullptr;
  const std::string source = std::string(prelude).append(kernelSource(name, "metal"));
  auto* library = device->newLibrary(string(source), nullptr, &error)->autorelease();
  if (library == nullptr) return failure(error);
  auto* descriptor = MTL::ComputePipelineDescriptor::alloc()->init()->autorelease();
  descriptor->setComputeFunction(library->newFunction(string(name))->autorelease());
  descriptor->setSupportIndirectCommandBuffers(true);
  if (validates) descriptor->setShaderValidation(MTL::ShaderValidationEnabled);
  MetalKernel kernel;
  kernel.pipeline_ =
      NS::TransferPtr(device->newComputePipelineState(descriptor, 0, nullptr, &error));
  if (!kernel.pipeline_) return failure(error);
  kernel.queue_ = NS::TransferPtr(device->newCommandQueue());
  return kernel;
}

MTL::CommandBuffer* MetalKernel::record(const Encode& encode) const {
  MTL::CommandBuffer* commands = queue_->commandBuffer();
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(pipeline());
  encode(encoder);
  encoder->endEncoding();
  return commands;
}

Status MetalKernel::run(MTL::Size threads, MTL::Size groupSize, const Encode& bind) const {
  const auto pool = makePool();
  return finish(record([&](MTL::ComputeCommandEncoder* encoder) {
    bind(encoder);
    encoder->dispatchThreads(threads, groupSize);
  }));
}

}  // namespace ingot::bench
