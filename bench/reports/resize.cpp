#include <algorithm>
#include <random>

#include "bench/measure.hpp"
#include "bench/reports/reports.hpp"
#include "bench/runtimes/metal.hpp"
#include "bench/runtimes/opencl.hpp"

namespace ingot::bench {
namespace {

constexpr size_t kFromSide = 1536;
constexpr size_t kToSide = 2048;
constexpr size_t kGroupSide = 16;

MTL::Texture* newTexture(MTL::Device* device, size_t side) {
  auto* descriptor =
      MTL::TextureDescriptor::texture2DDescriptor(MTL::PixelFormatRGBA8Unorm, side, side, false);
  descriptor->setUsage(MTL::TextureUsageShaderRead | MTL::TextureUsageShaderWrite);
  return device->newTexture(descriptor)->autorelease();
}

}  // namespace

Status reportResize() {
  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  std::vector<uint32_t> pixels(kFromSide * kFromSide);
  std::ranges::generate(pixels, std::mt19937());

  INGOT_LET(kernel, MetalKernel::compile(DeviceKind::Cpu, "resize"));
  const std::array textures{newTexture(kernel.queue()->device(), kFromSide),
                            newTexture(kernel.queue()->device(), kToSide)};
  textures[0]->replaceRegion({0, 0, kFromSide, kFromSide}, 0, pixels.data(), kFromSide * 4);
  const auto ours = [&] {
    return kernel.run({kToSide, kToSide, 1}, {kGroupSide, kGroupSide, 1},
                      [&](auto* encoder) { encoder->setTextures(textures.data(), {0, 2}); });
  };

  INGOT_LET(pocl, findOpenCl("PoCL"));
  const cl::Context context(pocl);
  const cl::CommandQueue queue(context);
  const cl::ImageFormat format(CL_RGBA, CL_UNORM_INT8);
  const cl::Image2D from(context, CL_MEM_COPY_HOST_PTR, format, kFromSide, kFromSide, 0,
                         pixels.data());
  const cl::Image2D to(context, CL_MEM_READ_WRITE, format, kToSide, kToSide);
  INGOT_LET(peer, buildKernel(context, "resize"));
  peer.setArg(0, from);
  peer.setArg(1, to);
  const auto theirs = [&]() -> Status {
    INGOT_TRY(check(queue.enqueueNDRangeKernel(peer, cl::NullRange, {kToSide, kToSide},
                                               {kGroupSide, kGroupSide}),
                    "start the kernel"));
    return check(queue.finish(), "run the kernel");
  };

  INGOT_TRY(ours().and_then(theirs));
  std::vector<uint8_t> found(kToSide * kToSide * 4);
  std::vector<uint8_t> expected(found.size());
  textures[1]->getBytes(found.data(), kToSide * 4, {0, 0, kToSide, kToSide}, 0);
  INGOT_TRY(check(
      queue.enqueueReadImage(to, CL_TRUE, {0, 0, 0}, {kToSide, kToSide, 1}, 0, 0, expected.data()),
      "read an image"));
  if (!std::ranges::equal(found, expected, [](int a, int b) { return std::abs(a - b) <= 1; }))
    return fail(ErrorKind::Internal, "the resized pictures differ");
  return compare("bilinear resize", ours, "PoCL", theirs);
}

}  // namespace ingot::bench
