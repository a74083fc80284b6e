// Runs a kernel from default.metallib, which the build makes from saxpy.metal.
#include <Metal/Metal.hpp>
#include <cstdio>
#include <cstdlib>

namespace {

int fail(const char* message) {
  std::fprintf(stderr, "error: %s\n", message);
  return EXIT_FAILURE;
}

}  // namespace

int main() {
  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  MTL::Device* device = MTL::CreateSystemDefaultDevice()->autorelease();
  MTL::Library* library = device->newDefaultLibrary()->autorelease();
  if (library == nullptr) return fail("no default.metallib lies beside this program");
  NS::Error* error = nullptr;
  MTL::ComputePipelineState* pipeline =
      device->newComputePipelineState(library->newFunction(MTLSTR("saxpy"))->autorelease(), &error);
  if (pipeline == nullptr) return fail(error->localizedDescription()->utf8String());

  const float a = 2;
  const float x[] = {0, 1, 2, 3};
  const float ones[] = {1, 1, 1, 1};
  MTL::Buffer* y = device->newBuffer(ones, sizeof ones, MTL::ResourceStorageModeShared);

  MTL::CommandBuffer* commands = device->newCommandQueue()->autorelease()->commandBuffer();
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(pipeline->autorelease());
  encoder->setBytes(x, sizeof x, 0);
  encoder->setBuffer(y->autorelease(), 0, 1);
  encoder->setBytes(&a, sizeof a, 2);
  encoder->dispatchThreads(MTL::Size(4, 1, 1), MTL::Size(4, 1, 1));
  encoder->endEncoding();
  commands->commit();
  commands->waitUntilCompleted();
  if (commands->error()) return fail(commands->error()->localizedDescription()->utf8String());

  const auto* result = static_cast<const float*>(y->contents());
  std::printf("y: %g %g %g %g\n", result[0], result[1], result[2], result[3]);
}
