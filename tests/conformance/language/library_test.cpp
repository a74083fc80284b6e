#include "language/checks.hpp"

namespace ingot::test {
namespace {

MTL::CompileOptions* metal41() {
  MTL::CompileOptions* options = MTL::CompileOptions::alloc()->init()->autorelease();
  options->setLanguageVersion(MTL::LanguageVersion4_1);
  return options;
}

TEST(StandardLibrary, AtomicsTakeMemoryFlags) {
  EXPECT_TRUE(holds("", R"(
    device atomic_int* own = (device atomic_int*)memory;
    const mem_flags flags = mem_flags::mem_device | mem_flags::mem_threadgroup;
    atomic_store_explicit(own, 5 * one, memory_order_release, flags);
    check(atomic_fetch_add_explicit(own, 2, memory_order_acq_rel, flags) == 5);
    check(atomic_exchange_explicit(own, 9, memory_order_relaxed, mem_flags::mem_none) == 7);
    int expected = 1;
    check(!atomic_compare_exchange_weak_explicit(own, &expected, 3, memory_order_acq_rel, memory_order_acquire, flags));
    check(expected == 9 && atomic_load_explicit(own, memory_order_acquire, flags) == 9);
    threadgroup atomic_uint counts[32];
    atomic_store_explicit(counts + tid, tid, memory_order_release, mem_flags::mem_threadgroup);
    check(atomic_load_explicit(counts + tid, memory_order_relaxed) == tid);)",
                    metal41()));
}

TEST(StandardLibrary, AQuadVoteKeepsFourBits) {
  EXPECT_TRUE(holds("", R"(
    check(quad_vote::vote_t(quad_vote(0xf5 * one)) == 5);
    check(simd_vote::vote_t(simd_vote(0xf5 * one)) == 0xf5);)"));
}

TEST(StandardLibrary, UniformValuesHaveTheirTypesOperators) {
  EXPECT_TRUE(holds("", R"(
    uniform<int> n = make_uniform(23 * one);
    n %= 8, n <<= 2, n |= 3, n &= 29, n ^= 1, n >>= 1;
    check(n == 14 && n + n == 28);
    uniform<int2> v = make_uniform(int2(one, 2));
    check(v * v == int2(1, 4) && 3 - v == int2(2, 1) && int2(5) + v == int2(6, 7));
    check(v * n == int2(14, 28) && n * v == int2(14, 28));
    v += v;
    check(v == int2(2, 4) && 1 < v);)"));
}

TEST(StandardLibrary, PixelsCompareWithTheirNumbers) {
  EXPECT_TRUE(holds("", R"(
    device rgba8unorm<half4>& color = *(device rgba8unorm<half4>*)memory;
    color = half4(one, 0, 0, 1);
    check(color == half4(1, 0, 0, 1) && half4(0.5) != color && color == color);
    const r8snorm<float> gray = -2.0f * one;
    check(gray == -1.0f && 0 != gray);)"));
}

// De Casteljau's construction defines a Bezier curve, and the other curves are Bezier curves of
// other points.
TEST(StandardLibrary, CurvesMatchTheirConstructions) {
  EXPECT_TRUE(holds(R"(
    #include <metal_curves>
    float2 through(float t, float2 a, float2 b, float2 c) { return mix(mix(a, b, t), mix(b, c, t), t); }
    float2 through(float t, float2 a, float2 b, float2 c, float2 d) { return mix(through(t, a, b, c), through(t, b, c, d), t); }
    float2 slope(float t, float2 a, float2 b, float2 c) { return 2 * mix(b - a, c - b, t); }
    float2 slope(float t, float2 a, float2 b, float2 c, float2 d) { return 3 * through(t, b - a, c - b, d - c); }
    float2 bend(float t, float2 a, float2 b, float2 c) { return 2 * (a - 2 * b + c); }
    float2 bend(float t, float2 a, float2 b, float2 c, float2 d) { return 3 * slope(t, b - a, c - b, d - c); }
    #define same(name, given, points) (distance(name given, through points) < 1e-3 && \
        distance(name##_derivative given, slope points) < 1e-3 && distance(name##_second_derivative given, bend points) < 1e-3)
    )",
                    R"(
    const float t = tid / 31.0f;
    const float2 a(one, 2), b(-3, 5), c(7, 11), d(4, -6);
    check(same(bezier, (t, a, b, c), (t, a, b, c)));
    check(same(bezier, (t, a, b, c, d), (t, a, b, c, d)));
    check(same(bspline, (t, a, b, c), (t, (a + b) / 2, b, (b + c) / 2)));
    check(same(bspline, (t, a, b, c, d), (t, (a + 4 * b + c) / 6, (2 * b + c) / 3, (b + 2 * c) / 3, (b + 4 * c + d) / 6)));
    check(same(hermite, (t, a, b, c, d), (t, a, a + c / 3, b - d / 3, b)));
    check(same(catmull_rom, (t, a, b, c, d), (t, b, b + (c - a) / 6, c - (d - b) / 6, c)));
    check(bezier(0.5h, half(one), 2.0h, 7.0h) == 3);
    check(bezier(0.5h, packed_half3(one), half3(2), half3(7)) == 3);)"));
}

TEST(StandardLibrary, TensorsGetAndSetVectors) {
  EXPECT_TRUE(holds("#include <metal_tensor>", R"(
    device int* numbers = (device int*)memory;
    const auto t = tensor(numbers, dextents<int, 2>(6, 2));
    t.set(int4(one, 2, 3, 4), 1, 1);
    t.set(packed_int3(5, 6, 7), array<int, 2>{4, 0});
    check(numbers[4] == 5 && numbers[5] == 6 && numbers[6] == 0 && numbers[7] == 1 && numbers[10] == 4);
    check(t.get<int4>(3, 0) == int4(0, 5, 6, 0));
    check(t.get<packed_int2>(array<int, 2>{2, 1}) == int2(2, 3));)",
                    metal41()));
}

TEST(StandardLibrary, ATensorsValueTypeDoesNotNarrowItsIndex) {
  EXPECT_TRUE(holds("#include <metal_tensor>", R"(
    device char* bytes = (device char*)memory;
    const auto t = tensor(bytes, dextents<int, 1>(256));
    bytes[200] = 7;
    check(t.get<char>(200 * one) == 7);
    t.set<char>(8, 201 * one);
    check(bytes[201] == 8);)",
                    metal41()));
}

}  // namespace
}  // namespace ingot::test
