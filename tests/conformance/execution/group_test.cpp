// Threadgroup memory, barriers and atomics: how the threads of a dispatch work together.
#include <algorithm>
#include <numeric>

#include "harness.hpp"

namespace ingot::test {
namespace {

using Values = std::vector<uint32_t>;

template <class Function>
Values tabulate(uint32_t count, Function valueAt) {
  Values values(count);
  for (uint32_t i = 0; i < count; ++i) values[i] = valueAt(i);
  return values;
}

// Runs `body` with `shared`, 1,024 zeros in threadgroup memory, and returns what it left in `mine`.
Values runInGroups(std::string_view body, const Grid& grid, uint32_t threadCount) {
  const std::string source = R"(
    #define BARRIER threadgroup_barrier(mem_flags::mem_threadgroup)
    kernel void k(device uint* out, uint i [[thread_position_in_grid]],
                  uint t [[thread_position_in_threadgroup]], uint size [[threads_per_threadgroup]],
                  uint group [[threadgroup_position_in_grid]], uint lane [[thread_index_in_simdgroup]],
                  uint simdgroup [[simdgroup_index_in_threadgroup]]) {
      threadgroup uint shared[1024];
      for (uint j = t; j < 1024; j += size) shared[j] = 0;
      BARRIER;
      device uint& mine = out[i];
    )" + std::string(body) + "}";
  Values out(threadCount);
  EXPECT_TRUE(run(source, "k", grid, out));
  return out;
}

TEST(GroupMemory, EachGroupHasItsOwn) {
  const Values out =
      runInGroups("shared[t] = i; BARRIER; mine = shared[size - 1 - t];", groups(40, 96), 40 * 96);
  EXPECT_EQ(out, tabulate(40 * 96, [](uint32_t i) { return i / 96 * 96 + 95 - i % 96; }));
}

TEST(GroupMemory, VariablesAndArgumentsDoNotOverlap) {
  expectFindings({"api-misuse"});
  Values out(64);
  ASSERT_TRUE(run(R"(
    kernel void k(device uint* out, threadgroup uchar* bytes [[threadgroup(0)]],
                  threadgroup uint4* quads [[threadgroup(3)]], uint t [[thread_position_in_grid]]) {
      threadgroup ushort shorts[67];
      threadgroup uint flag;
      bytes[t] = t;
      quads[t] = uint4(t) << 8;
      shorts[t] = t + 100;
      if (t == 63) flag = 1u << 31;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      const uint other = 63 - t;
      out[t] = bytes[other] | quads[other].w | uint(shorts[other]) << 16 | flag;
    })",
                  "k", groups(1, 64), out, GroupMemory{0, 65}, GroupMemory{3, 1024}));
  EXPECT_EQ(out,
            tabulate(64, [](uint32_t t) { return (63 - t) * 0x101 | (163 - t) << 16 | 1U << 31; }));
}

TEST(GroupMemory, All32KiBAreUsable) {
  Values out(1024);
  ASSERT_TRUE(run(R"(
    kernel void k(device uint* out, threadgroup uint* second [[threadgroup(0)]],
                  uint t [[thread_position_in_grid]]) {
      threadgroup uint first[4096];
      for (uint j = t; j < 4096; j += 1024) { first[j] = j; second[j] = 3 * j; }
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[t] = first[4095 - t] + second[4095 - 4 * t];
    })",
                  "k", groups(1, 1024), out, GroupMemory{0, 16384}));
  EXPECT_EQ(out, tabulate(1024, [](uint32_t t) { return 4095 - t + 3 * (4095 - 4 * t); }));
}

TEST(Barrier, SeparatesTheRoundsOfAScanInRaggedGroups) {
  const Values out = runInGroups(R"(
    shared[t] = t + 1;
    for (uint distance = 1; distance < size; distance *= 2) {
      BARRIER;
      const uint before = t >= distance ? shared[t - distance] : 0;
      BARRIER;
      shared[t] += before;
    }
    mine = shared[t];)",
                                 threads(589, 256), 589);
  EXPECT_EQ(out, tabulate(589, [](uint32_t i) { return (i % 256 + 1) * (i % 256 + 2) / 2; }));
}

TEST(Barrier, OrdersDeviceMemory) {
  const Values out = runInGroups(R"(
    mine = i;
    threadgroup_barrier(mem_flags::mem_device);
    const uint other = out[i ^ 127];
    threadgroup_barrier(mem_flags::mem_device);
    mine = other;)",
                                 groups(4, 128), 512);
  EXPECT_EQ(out, tabulate(512, [](uint32_t i) { return i ^ 127; }));
}

// Real kernels rely on this, although the specification does not promise it.
TEST(Barrier, OrdersGroupMemoryWhateverItsFlags) {
  const Values out = runInGroups(
      "shared[t] = t; threadgroup_barrier(mem_flags::mem_none); mine = shared[t ^ 127];",
      groups(1, 128), 128);
  EXPECT_EQ(out, tabulate(128, [](uint32_t t) { return t ^ 127; }));
}

TEST(Barrier, OfASimdGroupOrdersItsLanes) {
  const Values out = runInGroups(R"(
    if (lane % 2 == 1) {
      shared[t] = t;
      simdgroup_barrier(mem_flags::mem_threadgroup);
      mine = shared[t ^ 30];
    })",
                                 groups(1, 64), 64);
  EXPECT_EQ(out, tabulate(64, [](uint32_t t) { return t % 2 == 1 ? t ^ 30 : 0; }));
}

// The later SIMD-groups take longer, so that one which does not wait reads too early.
constexpr std::string_view kSlowValue = R"(
  uint slow = simdgroup + 1;
  for (uint j = 0; j < 500 * simdgroup; ++j) slow += shared[512 + (slow + j) % 512];
)";

TEST(Barrier, OneLaneArrivesForItsWholeSimdGroup) {
  const Values out = runInGroups(std::string(kSlowValue) + R"(
    if (lane == 5) { shared[simdgroup] = slow; BARRIER; }
    mine = shared[0] + 10 * shared[1] + 100 * shared[2] + 1000 * shared[3];)",
                                 groups(3, 128), 384);
  EXPECT_EQ(out, Values(384, 4321));
}

TEST(Barrier, OneLaneCallsItInALoopBeforeAllLanesCallAnother) {
  const Values out = runInGroups(R"(
    uint value = simdgroup;
    if (lane == simdgroup) {
      for (uint round = 0; round < size / 32 - 1; ++round) {
        shared[simdgroup] = value;
        BARRIER;
        value = shared[(simdgroup + 1) % 4] + 10;
        BARRIER;
      }
      shared[simdgroup] = value;
    }
    BARRIER;
    mine = shared[simdgroup] * 100 + value;)",
                                 groups(1, 128), 128);
  EXPECT_EQ(out, tabulate(128, [](uint32_t t) {
              const uint32_t last = (t / 32 + 3) % 4 + 30;
              return last * 100 + (t % 32 == t / 32 ? last : t / 32);
            }));
}

TEST(Barrier, LanesLeaveItsLoopAtDifferentTimes) {
  const Values out = runInGroups(R"(
    uint sum = 0;
    for (uint round = 0; round <= lane % 4; ++round) {
      shared[t] = t + round;
      BARRIER;
      sum += shared[t ^ 32] + 1000 * simd_sum(1u);
      BARRIER;
    }
    shared[t] = sum;
    BARRIER;
    mine = shared[t ^ 63];)",
                                 groups(1, 64), 64);
  EXPECT_EQ(out, tabulate(64, [](uint32_t t) {
              const uint32_t other = t ^ 63;
              uint32_t sum = 0;
              for (uint32_t round = 0; round <= other % 4; ++round) {
                sum += (other ^ 32) + round + 1000 * (32 - 8 * round);
              }
              return sum;
            }));
}

TEST(Barrier, DoesNotWaitForThreadsThatReturned) {
  const Values out = runInGroups(R"(
    if (t >= 70) return;
    shared[t] = t + 1;
    BARRIER;
    const uint other = shared[69 - t];
    if (t % 3 == 0) { mine = 1000 + other; return; }
    BARRIER;
    shared[t] = other;
    BARRIER;
    mine = shared[69 - t];)",
                                 groups(2, 160), 320);
  EXPECT_EQ(out, tabulate(320, [](uint32_t i) -> uint32_t {
              const uint32_t t = i % 160;
              if (t >= 70) return 0;
              return t % 3 == 0 ? 1070 - t : t + 1;
            }));
}

TEST(Barrier, DoesNotWaitForThreadsThatReturnedFromItsLoop) {
  const Values out = runInGroups(R"(
    shared[t] = t;
    for (uint live = size / 2;; live /= 2) {
      BARRIER;
      if (t >= live) { mine = shared[t]; return; }
      shared[t] += shared[t + live];
    })",
                                 groups(1, 256), 256);
  Values expected = tabulate(256, std::identity());
  for (uint32_t live = 128; live != 0; live /= 2) {
    for (uint32_t t = 0; t < live; ++t) expected[t] += expected[t + live];
  }
  EXPECT_EQ(out, expected);
}

constexpr std::string_view kEveryUpdate = R"(
  template <class Unsigned, class Signed>
  void update(Unsigned u, Signed s, uint i) {
    const auto relaxed = memory_order_relaxed;
    atomic_fetch_add_explicit(u + 0, i, relaxed);
    atomic_fetch_sub_explicit(u + 1, 2u, relaxed);
    atomic_fetch_or_explicit(u + 2, 1u << (i % 20), relaxed);
    atomic_fetch_and_explicit(u + 3, ~(1u << (i % 20)), relaxed);
    atomic_fetch_xor_explicit(u + 4, i + 1, relaxed);
    atomic_fetch_max_explicit(u + 5, i - 1, relaxed);
    atomic_fetch_min_explicit(u + 6, i - 1, relaxed);
    uint seen = atomic_load_explicit(u + 7, relaxed);
    while (!atomic_compare_exchange_weak_explicit(u + 7, &seen, seen + 3, relaxed, relaxed)) {}
    atomic_fetch_max_explicit(s + 8, int(i) - 100, relaxed);
    atomic_fetch_min_explicit(s + 9, int(i) - 100, relaxed);
  }
  kernel void inDevice(device atomic_uint* u, uint i [[thread_position_in_grid]]) {
    update(u, (device atomic_int*)u, i);
  }
  kernel void inGroup(device uint* out, uint i [[thread_position_in_grid]]) {
    threadgroup atomic_uint u[10];
    if (i < 10) atomic_store_explicit(u + i, out[i], memory_order_relaxed);
    threadgroup_barrier(mem_flags::mem_threadgroup);
    update(&u[0], (threadgroup atomic_int*)u, i);
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (i < 10) out[i] = atomic_load_explicit(u + i, memory_order_relaxed);
  })";

// The count is a multiple of 4, so that 1 ^ 2 ^ ... ^ count is the count.
void expectEveryUpdate(std::string_view kernel, uint32_t count, uint32_t groupSize) {
  Values values{0, 0, 0, ~0U, 0, 0, ~0U, 0, 0, 0};
  ASSERT_TRUE(run(kEveryUpdate, kernel, threads(count, groupSize), values));
  EXPECT_THAT(values, ElementsAre(count * (count - 1) / 2, -2 * count, 0xfffff, ~0xfffffU, count,
                                  ~0U, 0, 3 * count, count - 101, -100U));
}

TEST(Atomics, UpdateDeviceMemory) { expectEveryUpdate("inDevice", 4100, 128); }
TEST(Atomics, UpdateGroupMemory) { expectEveryUpdate("inGroup", 1000, 1000); }

TEST(Atomics, GiveEachThreadTheValueBeforeItsOwn) {
  constexpr uint32_t kCount = 5000;
  Values state{0, kCount};
  Values tickets(kCount);
  Values swapped(kCount);
  ASSERT_TRUE(run(R"(
    kernel void k(device atomic_uint* state, device uint* tickets, device uint* swapped,
                  uint i [[thread_position_in_grid]]) {
      tickets[i] = atomic_fetch_add_explicit(state, 1, memory_order_relaxed);
      swapped[i] = atomic_exchange_explicit(state + 1, i, memory_order_relaxed);
    })",
                  "k", threads(kCount, 64), state, tickets, swapped));
  swapped.push_back(state[1]);
  std::ranges::sort(tickets);
  std::ranges::sort(swapped);
  EXPECT_EQ(tickets, tabulate(kCount, std::identity()));
  EXPECT_EQ(swapped, tabulate(kCount + 1, std::identity()));
}

TEST(Atomics, AddFloats) {
  std::vector<float> sums(2);
  ASSERT_TRUE(run(R"(
    kernel void k(device atomic_float* sums, uint i [[thread_position_in_grid]]) {
      atomic_fetch_add_explicit(sums, 0.5f, memory_order_relaxed);
      if (i % 3 == 0) atomic_fetch_sub_explicit(sums + 1, 0.25f, memory_order_relaxed);
    })",
                  "k", threads(3000, 256), sums));
  EXPECT_THAT(sums, ElementsAre(1500, -250));
}

}  // namespace
}  // namespace ingot::test
