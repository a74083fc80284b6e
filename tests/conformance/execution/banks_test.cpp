// Threadgroup memory that is written down its columns, which a GPU's compiler may lay out anew.
#include <fmt/format.h>

#include "harness.hpp"

namespace ingot::test {
namespace {

constexpr uint32_t kSide = 32;
constexpr uint32_t kTiles = 3;

struct Element {
  const char* type;
  uint32_t bytes;
};

void PrintTo(const Element& element, std::ostream* out) { *out << element.type; }

// The variable before the tile makes it start and end within a line of banks.
constexpr std::string_view kTranspose = R"(
  kernel void k(device const ELEMENT* in, device uchar* out, constant uint& tiles,
                threadgroup ELEMENT* tile [[threadgroup(0)]], uint t [[thread_index_in_threadgroup]]) {
    threadgroup atomic_uint arrivals[4];
    if (t < 4) atomic_store_explicit(&arrivals[t], 0, memory_order_relaxed);
    for (uint round = 0; round < tiles; ++round, in += 1024, out += 1024 * sizeof(ELEMENT)) {
      threadgroup_barrier(mem_flags::mem_threadgroup);
      atomic_fetch_add_explicit(&arrivals[t % 4], 1, memory_order_relaxed);
      for (uint i = t; i < 1024; i += 128) tile[i % 32 * 32 + i / 32] = in[i];
      threadgroup_barrier(mem_flags::mem_threadgroup);
      const uint count = atomic_load_explicit(&arrivals[3 - t % 4], memory_order_relaxed);
      for (uint i = t; i < 1024 * sizeof(ELEMENT); i += 128)
        out[i] = ((threadgroup uchar*)tile)[i] + count;
    }
  })";

class Banks : public testing::TestWithParam<Element> {};

TEST_P(Banks, HoldWhatAnotherTypeStored) {
  const auto [type, bytes] = GetParam();
  const uint32_t tileBytes = kSide * kSide * bytes;
  std::vector<uint8_t> in(size_t{kTiles} * tileBytes);
  for (size_t at = 0; at < in.size(); ++at) in[at] = at % 251;
  std::vector<uint8_t> out(in.size());
  ASSERT_TRUE(run(fmt::format("#define ELEMENT {}\n{}", type, kTranspose), "k", groups(1, 128), in,
                  out, kTiles, GroupMemory{0, tileBytes}));

  for (uint32_t at = 0; at < out.size(); ++at) {
    const uint32_t tile = at / tileBytes;
    const uint32_t element = at % tileBytes / bytes;
    const uint32_t from = (element % kSide * kSide + element / kSide) * bytes + at % bytes;
    ASSERT_EQ(out[at], static_cast<uint8_t>(in[tile * tileBytes + from] + 32 * (tile + 1))) << at;
  }
}

INSTANTIATE_TEST_SUITE_P(Elements, Banks,
                         testing::Values(Element{"uchar", 1}, Element{"ushort", 2},
                                         Element{"uint", 4}, Element{"uint2", 8},
                                         Element{"uint4", 16}, Element{"packed_uint3", 12}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace ingot::test
