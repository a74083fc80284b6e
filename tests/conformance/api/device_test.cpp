#include "harness.hpp"

namespace ingot::test {
namespace {

TEST(Device, ReportsTheIdentityAndLimitsOfAnApple7Gpu) {
  EXPECT_GT(device()->name()->length(), 0U);
  EXPECT_EQ(text(device()->name()).ends_with(" (as Apple M5)"),
            device()->location() != MTL::DeviceLocationSlot);
  EXPECT_EQ(text(device()->architecture()->name()),
            device()->location() == MTL::DeviceLocationSlot ? "applegpu_g13d" : "applegpu_g13g");
  EXPECT_TRUE(device()->supportsFamily(MTL::GPUFamilyApple7));
  EXPECT_TRUE(device()->supportsFamily(MTL::GPUFamilyMetal3));
  EXPECT_FALSE(device()->supportsFamily(MTL::GPUFamilyApple8));
  EXPECT_TRUE(device()->supportsFamily(MTL::GPUFamilyMetal4));
  EXPECT_EQ(device()->argumentBuffersSupport(), MTL::ArgumentBuffersTier2);
  EXPECT_EQ(device()->maxThreadgroupMemoryLength(), 32768U);
  EXPECT_EQ(device()->maxThreadsPerThreadgroup().width, 1024U);
  EXPECT_GE(device()->maxBufferLength(), 256U << 20);
}

TEST(Device, TheDefaultIsTheFirstOfAll) {
  const auto all = NS::TransferPtr(MTL::CopyAllDevices());
  ASSERT_GE(all->count(), 1U);
  EXPECT_EQ(all->object<MTL::Device>(0), device());
  EXPECT_EQ(NS::TransferPtr(MTL::CreateSystemDefaultDevice()).get(), device());
}

[[noreturn]] void exitWithDeviceCount(const char* setting) {
  setenv("INGOT_DEVICE", setting, 1);
  const bool hasDefault = MTL::CreateSystemDefaultDevice() != nullptr;
  std::exit((hasDefault ? 1 : 0) + MTL::CopyAllDevices()->autorelease()->count());
}

TEST(DeviceDeathTest, ABadSettingGivesNoDeviceAndSaysWhy) {
  expectFindings({"api-misuse"});
  EXPECT_EXIT(exitWithDeviceCount("gpu"), testing::ExitedWithCode(0),
              "INGOT_DEVICE is \"gpu\": expected cpu, cuda or cuda:N");
  EXPECT_EXIT(exitWithDeviceCount("cuda:-1"), testing::ExitedWithCode(0), "expected cpu");
  EXPECT_EXIT(exitWithDeviceCount("cuda:"), testing::ExitedWithCode(0), "expected cpu");
  EXPECT_EXIT(exitWithDeviceCount("cuda:999"), testing::ExitedWithCode(0),
              "INGOT_DEVICE is \"cuda:999\", but (CUDA is not available|the last GPU)");
}

TEST(Device, CallsOnNilReturnZero) {
  MTL::Device* none = nullptr;
  MTL::CommandBuffer* commands = none->newCommandQueue()->commandBuffer();
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setBuffer(none->newBuffer(4, 0), 0, 0);
  encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
  encoder->endEncoding();
  commands->commit();
  commands->waitUntilCompleted();
  EXPECT_EQ(commands->error()->localizedDescription()->utf8String(), nullptr);
  EXPECT_EQ(commands->GPUEndTime(), 0);
  EXPECT_EQ(none->maxThreadsPerThreadgroup().depth, 0U);
  EXPECT_FALSE(none->supportsFamily(MTL::GPUFamilyApple1));
  EXPECT_EQ(none->retain(), nullptr);
  none->release();
}

}  // namespace
}  // namespace ingot::test
