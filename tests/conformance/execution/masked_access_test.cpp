// Threads that skip an access touch no memory, however close their neighbours' accesses are.
#include "portable_kernels.hpp"

namespace ingot::test {
namespace {

constexpr const char* kSource = R"(
  kernel void k(device const uint* from, device uint* to, constant uint& first, constant uint& mask,
                uint i [[thread_position_in_grid]]) {
    if ((mask >> i & 1) != 0) to[i] = from[first + i] + 1000000;
  })";

TEST(MaskedAccesses, TouchOnlyTheirOwnElementsUpToAnInaccessiblePage) {
  constexpr uint32_t kWords = kPage / sizeof(uint32_t);
  Pages pages(2 * kPage);
  ASSERT_EQ(mprotect(&pages.bytes[kPage], kPage, PROT_NONE), 0);
  auto* words = reinterpret_cast<uint32_t*>(pages.bytes.data());
  for (uint32_t index = 0; index < kWords; ++index) words[index] = index;
  MTL::Buffer* from = pages.wrap(0, kPage);

  // With the second, the last 11 threads would read past the end.
  for (const uint32_t first : {3U, kWords - 21}) {
    for (uint32_t mask : {0x1U, 0x8000'0000U, 0xf0f0'0ff0U, 0x7fff'fffeU, 0x5a3c'1e7fU}) {
      if (first != 3) mask &= (1U << 21) - 1;
      std::vector<uint32_t> to(32, 7);
      ASSERT_TRUE(run(kSource, "k", threads(32, 32), from, to, first, mask));
      for (uint32_t i = 0; i < 32; ++i)
        EXPECT_EQ(to[i], (mask >> i & 1) != 0 ? first + i + 1'000'000 : 7) << mask << ' ' << i;
    }
  }
}

}  // namespace
}  // namespace ingot::test
