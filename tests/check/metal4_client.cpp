// Dispatches kernels through Metal 4, on one buffer of 1,024 ints, with 128 threads in groups
// of 64.
//
// usage: check_metal4_client SOURCE STEP...
//
// A step is a kernel's name, "fill", "encoder" to start another, "barrier" or "fence".
#include <Metal/Metal.hpp>
#include <string>

int main(int argc, char** argv) {
  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  const auto string = [](const char* text) {
    return NS::String::string(text, NS::UTF8StringEncoding);
  };
  MTL::Device* device = MTL::CreateSystemDefaultDevice();
  MTL::Library* library = device->newLibrary(string(argv[1]), nullptr, nullptr);
  if (library == nullptr) return 3;
  MTL::Buffer* data = device->newBuffer(1024 * sizeof(int), MTL::ResourceStorageModeShared);
  auto* descriptor = MTL4::ArgumentTableDescriptor::alloc()->init();
  descriptor->setMaxBufferBindCount(1);
  MTL4::ArgumentTable* table = device->newArgumentTable(descriptor, nullptr);
  table->setAddress(data->gpuAddress(), 0);

  MTL4::CommandBuffer* commands = device->newCommandBuffer();
  commands->beginCommandBuffer(device->newCommandAllocator());
  MTL4::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  for (int i = 2; i < argc; ++i) {
    const std::string step = argv[i];
    if (step == "fill") {
      encoder->fillBuffer(data, NS::Range(0, 16), 9);
    } else if (step == "barrier") {
      encoder->barrierAfterQueueStages(MTL::StageAll, MTL::StageAll, MTL4::VisibilityOptionDevice);
    } else if (step == "encoder" || step == "fence") {
      MTL::Fence* fence = step == "fence" ? device->newFence() : nullptr;
      if (fence != nullptr) encoder->updateFence(fence, MTL::StageDispatch);
      encoder->endEncoding();
      encoder = commands->computeCommandEncoder();
      if (fence != nullptr) encoder->waitForFence(fence, MTL::StageDispatch);
    } else {
      encoder->setArgumentTable(table);
      encoder->setComputePipelineState(device->newComputePipelineState(
          library->newFunction(string(argv[i])), static_cast<NS::Error**>(nullptr)));
      encoder->dispatchThreads({128, 1, 1}, {64, 1, 1});
    }
  }
  encoder->endEncoding();
  commands->endCommandBuffer();
  MTL4::CommandQueue* queue = device->newMTL4CommandQueue();
  MTL::SharedEvent* done = device->newSharedEvent();
  queue->commit(&commands, 1);
  queue->signalEvent(done, 1);
  return done->waitUntilSignaledValue(1, UINT64_MAX) ? 0 : 4;
}
