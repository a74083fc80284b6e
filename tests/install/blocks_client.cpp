// Blocks that outlive the frames that made them.
#include <Metal/Metal.hpp>
#include <future>

namespace {

[[gnu::noinline]] void compileLater(MTL::Device* device, std::promise<MTL::Library*>* result) {
  device->newLibrary(MTLSTR("kernel void k() {}"), nullptr, ^(MTL::Library* library, NS::Error*) {
    result->set_value(library->retain());
  });
}

[[gnu::noinline]] void addHandler(MTL::CommandBuffer* commands, int number) {
  const MTL::CommandBufferHandler handler = ^(MTL::CommandBuffer* finished) {
    printf("handler %d: %d\n", number,
           finished->status() == MTL::CommandBufferStatusCompleted ? 1 : 0);
  };
  commands->addCompletedHandler(handler);
}

}  // namespace

int main() {
  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  MTL::Device* device = MTL::CreateSystemDefaultDevice()->autorelease();

  std::promise<MTL::Library*> library;
  compileLater(device, &library);
  printf("functions: %zu\n", library.get_future().get()->autorelease()->functionNames()->count());

  MTL::CommandBuffer* commands = device->newCommandQueue()->autorelease()->commandBuffer();
  addHandler(commands, 1);
  addHandler(commands, 2);
  commands->addCompletedHandler(
      MTL::HandlerFunction([word = std::string("kept")](MTL::CommandBuffer*) {
        printf("function: %s\n", word.c_str());
      }));
  commands->commit();
  commands->waitUntilCompleted();

  alignas(16384) static char page[16384];
  __block size_t freed = 0;
  device->newBuffer(page, sizeof page, MTL::ResourceStorageModeShared, nullptr)->release();
  device
      ->newBuffer(page, sizeof page, MTL::ResourceStorageModeShared,
                  ^(void*, NS::UInteger length) {
                    freed += length;
                  })
      ->release();
  dispatch_release(dispatch_data_create(page, 1, nullptr, ^{
    freed += 1;
  }));
  printf("freed: %zu\n", freed);
}
