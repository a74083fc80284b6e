#include "harness.hpp"

namespace ingot::test {
namespace {

constexpr const char* kSource = R"(
struct Term { device const int* values; short scale; };
struct Node { device const Node* next; int value; };
struct Arguments {
  device int* out [[id(0)]];
  int3 bias [[id(4)]];
  Term terms[2] [[id(10)]];             // Ids 10 to 13.
  array<device const int*, 2> extras;   // 14 and 15.
  device const Node* list;              // 16.
};
kernel void k(constant Arguments& a [[buffer(3)]]) {
  a.out[0] = a.bias.z;
  for (int i = 0; i < 2; ++i) a.out[1 + i] = *a.terms[i].values * a.terms[i].scale + *a.extras[i];
  for (device const Node* node = a.list; node; node = node->next) a.out[3] += node->value;
}
struct Plain { device const int* from; device int* to; int add; };
kernel void plain(constant Plain& p [[buffer(0)]], uint i [[thread_position_in_grid]]) {
  p.to[i] = p.from[i] + p.add;
})";

struct Plain {
  MTL::GPUAddress from;
  MTL::GPUAddress to;
  int add;
};

MTL::Buffer* newBufferFor(const MTL::ArgumentEncoder* encoder, size_t count = 1) {
  return device()->newBuffer(encoder->encodedLength() * count, 0)->autorelease();
}

template <class T>
void setConstant(MTL::ArgumentEncoder* encoder, size_t id, const T& value) {
  void* place = encoder->constantData(id);
  ASSERT_NE(place, nullptr);
  std::memcpy(place, &value, sizeof value);
}

TEST(ArgumentEncoder, EncodesNestedStructsArraysConstantsAndLinkedStructs) {
  MTL::ArgumentEncoder* encoder = makeFunction(kSource, "k")->newArgumentEncoder(3)->autorelease();
  EXPECT_EQ(encoder->encodedLength(), 96U);
  EXPECT_EQ(encoder->alignment(), 16U);
  MTL::Buffer* arguments = newBufferFor(encoder, 2);
  MTL::Buffer* out = makeBuffer(std::vector<int>(4));
  MTL::Buffer* numbers = makeBuffer<int>({2, 3, 100, 200});

  encoder->setArgumentBuffer(arguments, 0, 1);
  encoder->setBuffer(out, 0, 0);
  setConstant(encoder, 4, std::array{5, 6, 7});
  encoder->setBuffer(numbers, 0, 10);
  setConstant<short>(encoder, 11, 10);
  encoder->setBuffer(numbers, 4, 12);
  setConstant<short>(encoder, 13, -1);
  const MTL::Buffer* extras[] = {numbers, numbers};
  const NS::UInteger offsets[] = {8, 12};
  encoder->setBuffers(extras, offsets, {14, 2});

  MTL::ArgumentEncoder* first = encoder->newArgumentEncoder(16)->autorelease();
  MTL::ArgumentEncoder* second = first->newArgumentEncoder(0)->autorelease();
  MTL::Buffer* nodes = newBufferFor(first, 2);
  encoder->setBuffer(nodes, 0, 16);
  first->setArgumentBuffer(nodes, 0);
  first->setBuffer(nodes, first->encodedLength(), 0);
  setConstant(first, 1, 40);
  second->setArgumentBuffer(nodes, 0, 1);
  second->setBuffer(nullptr, 0, 0);
  setConstant(second, 1, 2);

  ASSERT_TRUE(compute([&](MTL::ComputeCommandEncoder* pass) {
    pass->setComputePipelineState(makePipeline(kSource, "k"));
    pass->setBuffer(arguments, encoder->encodedLength(), 3);
    const MTL::Resource* inputs[] = {numbers, nodes};
    pass->useResources(inputs, 2, MTL::ResourceUsageRead);
    pass->useResource(out, MTL::ResourceUsageRead | MTL::ResourceUsageWrite);
    pass->dispatchThreads({1, 1, 1}, {1, 1, 1});
  }));
  EXPECT_THAT(read<int>(out), ElementsAre(7, 120, 197, 42));
}

TEST(ArgumentEncoder, DescriptorsGiveThePlainStructsLayout) {
  const auto describe = [](MTL::DataType type, size_t index, size_t length) {
    auto* descriptor = MTL::ArgumentDescriptor::argumentDescriptor();
    descriptor->setDataType(type);
    descriptor->setIndex(index);
    descriptor->setArrayLength(length);
    return descriptor;
  };
  const NS::Object* members[] = {describe(MTL::DataTypeInt, 2, 0),
                                 describe(MTL::DataTypePointer, 0, 2),
                                 describe(MTL::DataTypeInt, 1, 0)};
  auto* encoder = device()->newArgumentEncoder(NS::Array::array(members, 2))->autorelease();
  ASSERT_EQ(encoder->encodedLength(), sizeof(Plain));
  MTL::Buffer* arguments = newBufferFor(encoder);
  encoder->setArgumentBuffer(arguments, 0);
  encoder->setBuffer(arguments, 8, 1);
  setConstant(encoder, 2, 5);
  EXPECT_EQ(read<Plain>(arguments)[0].to, arguments->gpuAddress() + 8);
  EXPECT_EQ(read<Plain>(arguments)[0].add, 5);
  EXPECT_EQ(device()->newArgumentEncoder(NS::Array::array(members, 3)), nullptr);
}

TEST(ArgumentEncoder, MisuseIsReportedAndWritesNothing) {
  expectFindings({"api-misuse"});
  MTL::Function* function = makeFunction(kSource, "plain");
  MTL::ArgumentEncoder* encoder = function->newArgumentEncoder(0)->autorelease();
  MTL::Buffer* arguments = newBufferFor(encoder);
  testing::internal::CaptureStderr();
  EXPECT_EQ(function->newArgumentEncoder(1), nullptr);
  encoder->setArgumentBuffer(arguments, 8);
  EXPECT_EQ(encoder->constantData(2), nullptr);
  encoder->setArgumentBuffer(arguments, 0);
  encoder->setBuffer(arguments, 0, 2);
  encoder->setBuffer(arguments, 0, 3);
  EXPECT_THAT(
      testing::internal::GetCapturedStderr(),
      testing::ContainsRegex("no argument at buffer index 1.*24 bytes at offset 8 do not fit.*no "
                             "argument buffer is set.*not a pointer.*has the id 3"));
  EXPECT_THAT(read<char>(arguments), testing::Each(0));
}

TEST(ArgumentBuffer, BuffersBehindAddressesStayCoherentEvenUndeclared) {
  SKIP_UNDER_CHECK("it drops accesses to undeclared buffers.");
  MTL::Buffer* from = makeBuffer<int>({1, 2, 3});
  MTL::Buffer* to = makeBuffer<int>({0, 0});
  const Plain plain{from->gpuAddress() + 4, to->gpuAddress(), 10};
  ASSERT_TRUE(run(kSource, "plain", threads(2, 2), plain));
  EXPECT_THAT(read<int>(to), ElementsAre(12, 13));
  static_cast<int*>(from->contents())[2] = 50;
  ASSERT_TRUE(run(kSource, "plain", threads(2, 2), std::vector{plain}));
  EXPECT_THAT(read<int>(to), ElementsAre(12, 60));
}

}  // namespace
}  // namespace ingot::test
