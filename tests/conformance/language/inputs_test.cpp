// Kernel arguments and function constants.
#include <array>

#include "language/checks.hpp"

namespace ingot::test {
namespace {

TEST(Attributes, DescribeARaggedGrid) {
  constexpr std::array<uint32_t, 3> kGrid{11, 7, 3};
  constexpr std::array<uint32_t, 3> kGroup{8, 5, 2};
  constexpr size_t kValues = 28;
  std::vector<uint32_t> out(size_t{kGrid[0]} * kGrid[1] * kGrid[2] * kValues);
  ASSERT_TRUE(run(R"(
    kernel void k(device uint* out, uint3 at [[thread_position_in_grid]],
                  ushort3 local [[thread_position_in_threadgroup]],
                  uint3 group [[threadgroup_position_in_grid]], uint3 grid [[threads_per_grid]],
                  ushort3 size [[threads_per_threadgroup]], uint3 groups [[threadgroups_per_grid]],
                  uint3 full [[dispatch_threads_per_threadgroup]],
                  ushort index [[thread_index_in_threadgroup]],
                  uint lane [[thread_index_in_simdgroup]],
                  ushort simd [[simdgroup_index_in_threadgroup]],
                  uint simds [[simdgroups_per_threadgroup]],
                  uint fullSimds [[dispatch_simdgroups_per_threadgroup]],
                  ushort width [[threads_per_simdgroup]],
                  uint corner [[thread_index_in_quadgroup]],
                  uint quad [[quadgroup_index_in_threadgroup]],
                  uint quads [[quadgroups_per_threadgroup]],
                  uint fullQuads [[dispatch_quadgroups_per_threadgroup]]) {
      out += ((at.z * 7 + at.y) * 11 + at.x) * 28;
      for (int i = 0; i < 3; ++i) {
        const uint along[] = {local[i], group[i], grid[i], size[i], groups[i], full[i]};
        for (uint value : along) *out++ = value;
      }
      const uint rest[] = {index, lane, simd, simds, fullSimds,
                           width, corner, quad, quads, fullQuads};
      for (uint value : rest) *out++ = value;
    })",
                  "k", threads({kGrid[0], kGrid[1], kGrid[2]}, {kGroup[0], kGroup[1], kGroup[2]}),
                  out));

  for (uint32_t thread = 0; thread < out.size() / kValues; ++thread) {
    std::vector<uint32_t> expected;
    uint32_t index = 0;
    uint32_t count = 1;
    for (uint32_t axis = 0, rest = thread; axis < 3; rest /= kGrid[axis++]) {
      const uint32_t local = rest % kGrid[axis] % kGroup[axis];
      const uint32_t group = rest % kGrid[axis] / kGroup[axis];
      const uint32_t size = std::min(kGroup[axis], kGrid[axis] - group * kGroup[axis]);
      expected.insert(expected.end(), {local, group, kGrid[axis], size, 2, kGroup[axis]});
      index += local * count;
      count *= size;
    }
    expected.insert(expected.end(), {index, index % 32, index / 32, (count + 31) / 32, 3, 32,
                                     index % 4, index / 4, (count + 3) / 4, 20});
    ASSERT_THAT(std::span(out).subspan(thread * kValues, kValues), ElementsAreArray(expected))
        << thread;
  }
}

TEST(Attributes, MayBeMembersOfAStruct) {
  std::vector<int> out(2);
  ASSERT_TRUE(run(R"(
    struct Inputs {
      ushort i [[thread_position_in_grid]];
      constant int& step [[buffer(1)]];
      device int* out;
    };
    kernel void k(Inputs in) { in.out[in.i] = (in.i + 1) * in.step; })",
                  "k", threads(2, 2), out, 5));
  EXPECT_THAT(out, ElementsAre(5, 10));
}

TEST(Attributes, MayBeAtProgramScope) {
  std::vector<uint32_t> out(4);
  ASSERT_TRUE(run(R"(
    uint2 at [[thread_position_in_grid]];
    const ushort lane [[thread_index_in_simdgroup]];
    uint digits() { return 10 * at.y + at.x; }
    kernel void k(device uint* out) { out[lane] = 100 * at.yx.y + digits(); })",
                  "k", groups(1, {2, 2}), out));
  EXPECT_THAT(out, ElementsAre(0, 101, 10, 111));
}

TEST(FunctionConstants, FeedProgramScopeConstants) {
  EXPECT_TRUE(holds(R"(
    constant int n [[function_constant(0)]];
    constant float2 pair [[function_constant(1)]];
    constant bool flag [[function_constant(2)]];
    constant short absent [[function_constant(3)]];
    int factorial(int x) { int product = 1; for (; x > 1; --x) product *= x; return product; }
    struct Both { char c; float3 v; };
    constant int twice = 2 * n;
    constant int chained = flag ? factorial(n) + twice : -1;
    constant Both both = {char(n), float3(pair.yx, sqrt(pair.y)) + 1};
    constant float grown = exp2(float(n));
    constant int fallback = is_function_constant_defined(absent) ? absent : 77;)",
                    R"(
    check(twice == 10 && chained == 130 && fallback == 77 && grown == 32);
    check(both.c == 5 && all(both.v == float3(10, 1.5f, 4)));
    check(pair[one] == 9 && is_function_constant_defined(flag));)",
                    Constant(0, 5), Constant(1, MTL::DataTypeFloat2, std::array{0.5F, 9.0F}),
                    Constant(2, true)));
}

TEST(FunctionConstants, GateArguments) {
  const char* source = R"(
    constant bool wide [[function_constant(0)]];
    constant bool narrow = !wide;
    kernel void k(device int* out, constant int& a [[buffer(1), function_constant(wide)]],
                  constant short& b [[buffer(1)]] [[function_constant(narrow)]],
                  device int* unbound [[buffer(2), function_constant(narrow)]]) {
      *out = wide ? a : b;
      if (narrow) *unbound = 1;
    })";
  std::vector<int> out(1);
  std::vector<int> extra(1);
  ASSERT_TRUE(run(source, "k", threads(1, 1), out, 0x10002, Constant(0, true)));
  EXPECT_EQ(out[0], 0x10002);
  ASSERT_TRUE(run(source, "k", threads(1, 1), out, 0x10002, extra, Constant(0, false)));
  EXPECT_EQ(out[0], 2);
  EXPECT_EQ(extra[0], 1);
}

TEST(Bindings, MayBeAtProgramScope) {
  expectFindings({"api-misuse"});
  std::vector<int> out(2);
  const std::vector<int> in{3, 4};
  constexpr auto kSource = R"(
    extern device int* constant out [[buffer(0)]];
    device int* constant out [[buffer(0)]];
    device int* constant alias [[buffer(0)]];
    device int* constant unused [[buffer(7)]];
    constant int& scale [[buffer(2)]];
    threadgroup int* constant tile [[threadgroup(3)]];
    void put(uint i) { out[i] = tile[1 - i]; alias[i] *= scale; }
    kernel void k(const device int* in, uint i [[thread_position_in_grid]]) {
      tile[i] = in[i];
      threadgroup_barrier(mem_flags::mem_threadgroup);
      put(i);
    })";
  ASSERT_TRUE(run(kSource, "k", groups(1, 2), out, in, 10, GroupMemory{3, 16}));
  EXPECT_THAT(out, ElementsAre(40, 30));
  EXPECT_THAT(run(kSource, "k", groups(1, 2), out, in, GroupMemory{3, 16}).message(),
              HasSubstr(R"(argument "scale", but nothing is bound at buffer index 2)"));
}

TEST(Bindings, MayTakeTheirIndicesFromFunctionConstants) {
  constexpr auto kSource = R"(
    constant short first [[function_constant(0)]];
    constant int second = 1 - first;
    template <class T>
    kernel void copy(device T* to [[buffer(first)]], const device T* from [[buffer(second)]],
                     threadgroup T* tile [[threadgroup(second)]]) { *to = *tile = *from + 1; }
    template [[host_name("k")]] kernel void copy(device int*, const device int*, threadgroup int*);)";
  std::vector<int> a{10};
  std::vector<int> b{20};
  ASSERT_TRUE(run(kSource, "k", groups(1, 1), a, b, Constant(0, int16_t{0}), GroupMemory{1, 16}));
  EXPECT_EQ(a[0], 21);
  ASSERT_TRUE(run(kSource, "k", groups(1, 1), a, b, Constant(0, int16_t{1}), GroupMemory{0, 16}));
  EXPECT_EQ(b[0], 22);
  EXPECT_THAT(run(kSource, "k", groups(1, 1), a, b, Constant(0, int16_t{2})).message(),
              HasSubstr("argument 'from' of kernel 'k' the index -1"));
}

}  // namespace
}  // namespace ingot::test
