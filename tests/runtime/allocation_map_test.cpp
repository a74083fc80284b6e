#include <gtest/gtest.h>

#include "runtime/device_selection.hpp"
#include "runtime/memory/buffer.hpp"

namespace ingot::runtime {
namespace {

Device& cpu() { return *openDevice({DeviceId::Kind::Cpu}).value(); }

TEST(AllocationMap, FindsABufferByAnyOfItsBytesWhileItLives) {
  auto buffer = Buffer::allocate(cpu(), 100).value();
  const uint64_t address = buffer->address();
  const AllocationMap& map = cpu().allocations();
  EXPECT_EQ(map.find(address), buffer);
  EXPECT_EQ(map.find(address + 99), buffer);
  EXPECT_EQ(map.find(address + 100), nullptr);
  EXPECT_EQ(map.find(address - 1), nullptr);
  buffer.reset();
  EXPECT_EQ(map.find(address), nullptr);
  EXPECT_EQ(map.totalBytes(), 0U);
}

TEST(AllocationMap, CopesWithBuffersOverTheSameMemory) {
  constexpr size_t kPage = 64 * 1024;
  const auto host = std::unique_ptr<char, decltype(&std::free)>(
      static_cast<char*>(std::aligned_alloc(kPage, 3 * kPage)), std::free);
  auto whole = Buffer::wrap(cpu(), host.get(), 3 * kPage, nullptr).value();
  const auto twin = Buffer::wrap(cpu(), host.get(), 3 * kPage, nullptr).value();
  const auto middle = Buffer::wrap(cpu(), host.get() + kPage, kPage, nullptr).value();
  whole.reset();
  EXPECT_EQ(cpu().allocations().find(middle->address()), middle);
  EXPECT_EQ(cpu().allocations().find(middle->address() + kPage), twin);
}

}  // namespace
}  // namespace ingot::runtime
