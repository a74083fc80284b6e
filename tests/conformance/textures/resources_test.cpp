#include "commands/support.hpp"
#include "textures/support.hpp"

namespace ingot::test::textures {
namespace {

using commands::complaintOf;

constexpr MTL::PixelFormat kFloat = MTL::PixelFormatR32Float;

TEST(Textures, ViewsShareTexelsAndMaySwizzle) {
  auto* parent = makeTexture(MTL::TextureType2DArray, MTL::PixelFormatRGBA8Unorm, {4, 4}, 2, 3);
  store<uint32_t>(parent, {0, 0, 0, 0x04030201}, 1, 2);
  auto* view = parent
                   ->newTextureView(MTL::PixelFormatRGBA8Uint, MTL::TextureType2D, {1, 1}, {2, 1},
                                    {MTL::TextureSwizzleAlpha, MTL::TextureSwizzleOne,
                                     MTL::TextureSwizzleRed, MTL::TextureSwizzleZero})
                   ->autorelease();
  EXPECT_EQ(view->parentTexture(), parent);
  EXPECT_EQ(view->parentRelativeSlice(), 2);
  EXPECT_THAT(evaluate("texture2d<uint> t",
                       "for (int i = 0; i < 4; ++i) put(t.read(uint2(1))[i]); put(t.get_width());",
                       binding({view})),
              ElementsAre(4, 1, 1, 0, 2));
}

TEST(Textures, LieOnBuffersAndHeaps) {
  MTL::Buffer* buffer = makeBuffer(counting(16));
  auto* rows =
      buffer->newTexture(describe(MTL::TextureType2D, kFloat, {2, 3}), 16, 16)->autorelease();
  auto* line =
      buffer->newTexture(MTL::TextureDescriptor::textureBufferDescriptor(kFloat, 16, 0, 0), 0, 64)
          ->autorelease();
  auto* descriptor = describe(MTL::TextureType2D, kFloat, {2, 2});
  auto* heapDescriptor = MTL::HeapDescriptor::alloc()->init()->autorelease();
  heapDescriptor->setStorageMode(MTL::StorageModeShared);
  heapDescriptor->setSize(device()->heapTextureSizeAndAlign(descriptor).size);
  MTL::Heap* heap = device()->newHeap(heapDescriptor)->autorelease();
  auto* inHeap = store(heap->newTexture(descriptor)->autorelease(), counting(4, 20));
  EXPECT_EQ(inHeap->heap(), heap);
  EXPECT_EQ(heap->newTexture(descriptor), nullptr);
  EXPECT_THAT(
      evaluate(
          "texture2d<float, access::read_write> a, texture_buffer<float> b, texture2d<float> c",
          "put(a.read(uint2(1, 2)).x), put(b.read(3).x), put(c.read(uint2(1)).x); a.write(-1, "
          "uint2(0, 1));",
          binding({rows, line, inHeap})),
      ElementsAre(13, 3, 23));
  EXPECT_EQ(read<float>(buffer)[8], -1);
}

TEST(Textures, ComeInArraysAndAtProgramScope) {
  auto* big = countingPlane(3, 3);
  EXPECT_THAT(evaluate(
                  "array<texture2d<float>, 4> all", R"(
      for (uint i = uint(out[0]); i < 3; ++i) put(is_null_texture(all[i]) ? -1.0f : all[i].get_width());
      put(corner());)",
                  [&](auto* encoder) {
                    binding({countingPlane(2, 2), nullptr, big})(encoder);
                    encoder->setTexture(big, 127);
                  },
                  "constant texture2d<float> last [[texture(127)]]; float corner() { return "
                  "last.read(uint2(2)).x; }"),
              ElementsAre(2, -1, 3, 8));
}

TEST(Textures, ComeInArgumentBuffers) {
  const std::string declarations =
      "struct Set { texture2d<float> in[2]; sampler s [[id(5)]]; texture2d<float, access::write> "
      "to; };";
  auto* encoder = makeFunction(declarations + "kernel void k(constant Set&) {}", "k")
                      ->newArgumentEncoder(0)
                      ->autorelease();
  MTL::Buffer* arguments = makeBuffer(std::vector<uint64_t>(4));
  auto* from = countingPlane(2, 2);
  auto* to = countingPlane(1, 1);
  auto* sampler = makeSampler(
      [](auto* descriptor) { descriptor->setMagFilter(MTL::SamplerMinMagFilterLinear); });
  encoder->setArgumentBuffer(arguments, 0);
  encoder->setTexture(from, 1);
  encoder->setSamplerState(sampler, 5);
  encoder->setTexture(to, 6);
  EXPECT_THAT(read<uint64_t>(arguments),
              ElementsAre(0, from->gpuResourceID()._impl, sampler->gpuResourceID()._impl,
                          to->gpuResourceID()._impl));
  evaluate(
      "constant Set& set [[buffer(1)]]",
      "set.to.write(set.in[1].sample(set.s, float2(0.5)), uint2(0));",
      [&](auto* compute) {
        compute->setBuffer(arguments, 0, 1);
        compute->useResource(from, MTL::ResourceUsageRead);
        compute->useResource(to, MTL::ResourceUsageWrite);
      },
      declarations);
  EXPECT_THAT(load<float>(to), ElementsAre(1.5));
}

TEST(Textures, ComeInMetal4ArgumentTables) {
  auto* from = countingPlane(2, 2, 2);
  auto* to = countingPlane(1, 1);
  auto* descriptor = MTL4::ArgumentTableDescriptor::alloc()->init()->autorelease();
  descriptor->setMaxTextureBindCount(2);
  descriptor->setMaxSamplerStateBindCount(1);
  auto* table = device()->newArgumentTable(descriptor, nullptr)->autorelease();
  table->setTexture(from->gpuResourceID(), 0);
  table->setTexture(to->gpuResourceID(), 1);
  table->setSamplerState(makeSampler([](auto* sampler) {
                           sampler->setMipFilter(MTL::SamplerMipFilterNearest);
                         })->gpuResourceID(),
                         0);
  MTL4::CommandBuffer* commands = device()->newCommandBuffer()->autorelease();
  commands->beginCommandBuffer(device()->newCommandAllocator()->autorelease());
  auto* encoder = commands->computeCommandEncoder();
  encoder->generateMipmaps(from);
  encoder->barrierAfterEncoderStages(MTL::StageBlit, MTL::StageDispatch,
                                     MTL4::VisibilityOptionDevice);
  encoder->setComputePipelineState(makePipeline(R"(
    kernel void k(texture2d<float> a, texture2d<float, access::write> b, sampler s) {
      b.write(a.sample(s, float2(0), level(1)), uint2(0));
    })",
                                                "k"));
  encoder->setArgumentTable(table);
  encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
  encoder->endEncoding();
  commands->endCommandBuffer();
  auto* metal4 = device()->newMTL4CommandQueue()->autorelease();
  auto* done = device()->newSharedEvent()->autorelease();
  metal4->commit(&commands, 1);
  metal4->signalEvent(done, 1);
  ASSERT_TRUE(done->waitUntilSignaledValue(1, commands::kPatienceMs));
  EXPECT_THAT(load<float>(to), ElementsAre(1.5));
}

TEST(TextureBlits, CopyRegionsThroughAPrivateTexture) {
  auto* descriptor = describe(MTL::TextureType3D, kFloat, {4, 3, 3});
  descriptor->setStorageMode(MTL::StorageModePrivate);
  auto* hidden = device()->newTexture(descriptor)->autorelease();
  auto* plane = makeTexture(MTL::TextureType2D, kFloat, {3, 2});
  auto* twin = makeTexture(MTL::TextureType2D, kFloat, {6, 4}, 2);
  MTL::Buffer* out = makeBuffer(std::vector<float>(6));
  ASSERT_TRUE(blit([&](auto* encoder) {
    encoder->copyFromBuffer(makeBuffer(counting(32)), 4, 12, 40, {2, 2, 2}, hidden, 0, 0,
                            {1, 1, 1});
    encoder->copyFromTexture(hidden, 0, 0, {1, 1, 2}, {2, 2, 1}, plane, 0, 0, {1, 0, 0});
    encoder->copyFromTexture(hidden, 0, 0, {2, 2, 0}, {1, 1, 3}, out, 4, 4, 8);
    encoder->copyFromTexture(plane, twin);
  }));
  EXPECT_THAT(load<float>(twin, 1), ElementsAre(0, 11, 12, 0, 14, 15));
  EXPECT_THAT(read<float>(out), ElementsAre(0, 0, 0, 5, 0, 15));
}

TEST(TextureBlits, MipmapsAverageEachLayerInLinearLight) {
  auto* layers = makeTexture(MTL::TextureType2DArray, kFloat, {4, 2}, 3, 2);
  store(store(layers, counting(8)), counting(8, 100), 0, 1);
  auto* volume = store(makeTexture(MTL::TextureType3D, kFloat, {2, 2, 2}, 2), counting(8));
  auto* srgb =
      store<uint8_t>(makeTexture(MTL::TextureType2D, MTL::PixelFormatR8Unorm_sRGB, 2, 2), {0, 255});
  ASSERT_TRUE(blit([&](auto* encoder) {
    for (auto* texture : {layers, volume, srgb}) encoder->generateMipmaps(texture);
  }));
  EXPECT_THAT(load<float>(layers, 1), ElementsAre(2.5, 4.5));
  EXPECT_THAT(load<float>(layers, 2, 1), ElementsAre(103.5));
  EXPECT_THAT(load<float>(volume, 1), ElementsAre(3.5));
  EXPECT_THAT(load<uint8_t>(srgb, 1), ElementsAre(188));
}

TEST(Textures, AreReflected) {
  auto* library = makeLibrary(
      "kernel void k(array<texturecube<half, access::write>, 3> a [[texture(2)]], depth2d<float> "
      "d, sampler s) {}");
  const NS::Array* bindings = library->reflectionForFunction(string("k"))->bindings();
  const auto* cubes = bindings->object<MTL::TextureBinding>(0);
  EXPECT_EQ(std::tuple(cubes->type(), cubes->index(), cubes->arrayLength(), cubes->access(),
                       cubes->textureType(), cubes->textureDataType()),
            std::tuple(MTL::BindingTypeTexture, 2, 3, MTL::BindingAccessWriteOnly,
                       MTL::TextureTypeCube, MTL::DataTypeHalf));
  EXPECT_TRUE(bindings->object<MTL::TextureBinding>(1)->isDepthTexture());
  EXPECT_EQ(bindings->object<MTL::Binding>(2)->type(), MTL::BindingTypeSampler);
}

TEST(TextureErrors, NameTheValues) {
  expectFindings({"api-misuse"});
  const auto refusal = [](const MTL::TextureDescriptor* descriptor) {
    return complaintOf([&] { EXPECT_EQ(device()->newTexture(descriptor), nullptr); });
  };
  EXPECT_THAT(refusal(describe(MTL::TextureType2D, MTL::PixelFormatBC1_RGBA, 4)),
              HasSubstr("compressed formats are not supported"));
  EXPECT_THAT(refusal(describe(MTL::TextureType2DMultisample, kFloat, 4)),
              HasSubstr("not supported"));
  EXPECT_THAT(refusal(describe(MTL::TextureType2D, kFloat, 0)), HasSubstr("width is 0"));
  EXPECT_THAT(refusal(describe(MTL::TextureType2D, kFloat, {4, 4}, 4)),
              HasSubstr("mipmapLevelCount is 4, but must be from 1 to 3"));
  EXPECT_THAT(refusal(describe(MTL::TextureTypeCube, kFloat, {4, 2})), HasSubstr("4 x 2"));

  auto* texture = countingPlane(4, 4);
  std::vector<float> bytes(16);
  EXPECT_THAT(complaintOf([&] { texture->replaceRegion({3, 0, 2, 1}, 0, bytes.data(), 8); }),
              HasSubstr("2 x 1 x 1 at (3, 0, 0) is outside level 0"));
  EXPECT_THAT(complaintOf([&] { texture->getBytes(bytes.data(), 8, {0, 0, 4, 4}, 0); }),
              HasSubstr("bytesPerRow is 8"));
  EXPECT_THAT(complaintOf([&] { texture->newTextureView(MTL::PixelFormatR8Unorm); }),
              HasSubstr("cannot be viewed"));
  EXPECT_THAT(blit([&](auto* encoder) {
                encoder->copyFromBuffer(makeBuffer(bytes), 0, UINT64_MAX / 2, 0, {4, 4, 1}, texture,
                                        0, 0, {0, 0, 0});
              }).message(),
              HasSubstr("do not fit"));
  EXPECT_EQ(load<float>(texture), counting(16));
}

TEST(TextureErrors, ADispatchNeedsTheDeclaredType) {
  expectFindings({"api-misuse", "out-of-bounds"});
  auto* pipeline = makePipeline(
      "kernel void k(texture2d<uint, access::write> image) { image.write(1, uint2(0)); }", "k");
  const auto failure = [&](const std::vector<const MTL::Texture*>& textures) {
    return std::string(compute([&](auto* encoder) {
                         encoder->setComputePipelineState(pipeline);
                         binding(textures)(encoder);
                         encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
                       }).message());
  };
  EXPECT_THAT(failure({}), HasSubstr("\"image\", but nothing is bound at texture index 0"));
  EXPECT_THAT(failure({countingPlane(1, 1)}),
              HasSubstr("holds a texture2d of 1 x 1 x 1 in R32Float"));
  EXPECT_EQ(failure({nullptr}), "");
}

TEST(TextureErrors, TheCompilerHoldsToAccessAndIndices) {
  EXPECT_THAT(compileError("kernel void k(texture2d<float> t) { t.write(0, uint2(0)); }"),
              HasSubstr("access::write"));
  EXPECT_THAT(compileError("kernel void k(texture2d_ms<float> t) {}"), HasSubstr("not supported"));
  EXPECT_THAT(compileError(
                  "kernel void k(array<sampler, 2> a [[sampler(0)]], sampler b [[sampler(1)]]) {}"),
              HasSubstr("already taken by 'a'"));
  EXPECT_THAT(compileError("kernel void k(texture2d<float> t [[buffer(0)]]) {}"),
              HasSubstr("not valid for attribute 'buffer'"));
}

}  // namespace
}  // namespace ingot::test::textures
