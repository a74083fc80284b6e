// The PTX that kernels become. Whether it runs rightly is for the conformance suite, on a GPU.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>

#include "compiler/compiler.hpp"

namespace ingot::compiler {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct Request {
  std::string body;
  abi::Variant variant{abi::Size3{64, 2, 1}};
  uint32_t capability = 90;
  std::string name = "k";
  std::string before;               // Declarations.
  std::vector<std::string> linked;  // The visible functions among them.
  std::string file = "k.metal";
};

Result<std::shared_ptr<const abi::Kernel>> specialize(const Request& request) {
  const std::string source = R"(
    #include <metal_stdlib>
    using namespace metal;)" +
                             request.before + R"(
    [[host_name(")" + request.name +
                             R"(")]]
    kernel void k(device float* data, device atomic_uint* total, constant uint& n,
                  uint t [[thread_index_in_threadgroup]], uint at [[thread_position_in_grid]],
                  uint simdgroup [[simdgroup_index_in_threadgroup]]) {)" +
                             request.body + "}";
  INGOT_LET(library, ingotCompiler()->compile(source, {.name = request.file}));
  INGOT_LET(function, library->function(request.name));
  abi::KernelRecipe recipe{.kernel = {function},
                           .target = {abi::Architecture::Ptx, request.capability},
                           .maxCallDepth = 16};
  for (const std::string& name : request.linked) {
    INGOT_LET(visible, library->function(name));
    recipe.functions.push_back({visible});
  }
  return ingotCompiler()->specialize(recipe);
}

Result<abi::Image> generate(const Request& request) {
  INGOT_LET(kernel, specialize(request));
  return kernel->generate(request.variant);
}

std::string ptxOf(const Request& request) {
  const auto image = generate(request);
  EXPECT_TRUE(image) << image.error().message;
  return image ? image->code : "";
}

TEST(Ptx, UniformControlNeedsNoVotes) {
  EXPECT_THAT(ptxOf({R"(
    if (simdgroup >= n) return;
    for (uint i = 0; i < n; ++i) {
      if (t < i) data[t] = 0;
      threadgroup_barrier(mem_flags::mem_device);
      data[t] = simd_sum(data[i]);
    })"}),
              AllOf(HasSubstr("shfl.sync.bfly"), HasSubstr("bar.sync"), Not(HasSubstr("vote"))));
}

TEST(Ptx, DivergentControlVotesAndNeverAsksWhoIsActive) {
  EXPECT_THAT(
      ptxOf({"if (data[t] > 0) data[t] = uint(simd_vote::vote_t(simd_active_threads_mask()));"}),
      AllOf(HasSubstr("vote.sync.ballot"), Not(HasSubstr("activemask"))));
}

TEST(Ptx, ABarrierAfterAReturnIsNotTheAlignedKind) {
  EXPECT_THAT(ptxOf({R"(
    if (t >= n) return;
    data[t] = 1;
    threadgroup_barrier(mem_flags::mem_device);
    data[t + n] = data[n - t];)"}),
              AllOf(HasSubstr("barrier.sync"), Not(HasSubstr("bar.sync"))));
}

TEST(Ptx, AtomicsStayWithinTheDevice) {
  EXPECT_THAT(ptxOf({"data[t] = atomic_fetch_add_explicit(total, 1, memory_order_relaxed) +"
                     "atomic_load_explicit(total + 1, memory_order_relaxed);"}),
              AllOf(HasSubstr("atom."), HasSubstr("ld.relaxed.gpu"), Not(HasSubstr(".sys"))));
}

TEST(Ptx, AVectorIsCopiedInOneAccess) {
  EXPECT_THAT(
      ptxOf({"((device float4*)data)[at] = ((device float4*)total)[at];"}),
      AllOf(HasSubstr("ld.global.v"), HasSubstr("st.global.v"), Not(HasSubstr("ld.global.b"))));
}

// Two sums that share their right factors, for two steps.
std::string tileProduct(const std::string& element, int line) {
  return fmt::format(R"(
    threadgroup {0} tile[1024];
    tile[t] = {0}(data[t]);
    threadgroup_barrier(mem_flags::mem_threadgroup);
    simdgroup_float8x8 sums[2] = {{simdgroup_float8x8(0), simdgroup_float8x8(0)}};
    for (int k = 0; k < 16; k += 8) {{
      simdgroup_matrix<{0}, 8, 8> left, right;
      simdgroup_load(right, tile + simdgroup * 8, {1}, ulong2(16, k));
      for (int i = 0; i < 2; ++i) {{
        simdgroup_load(left, tile, {1}, ulong2(k, 8 * i));
        simdgroup_multiply_accumulate(sums[i], left, right, sums[i]);
      }}
    }}
    for (int i = 0; i < 2; ++i) simdgroup_store(sums[i], data + 64 * i);)",
                     element, line);
}

TEST(Ptx, FourProductsOfAlignedTilesAreOneMmaAndTwoLoads) {
  const std::string ptx = ptxOf({tileProduct("half", 48)});
  EXPECT_THAT(ptx, AllOf(HasSubstr("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"),
                         HasSubstr("ldmatrix.sync.aligned.m8n8.x4.shared"),
                         HasSubstr("ldmatrix.sync.aligned.m8n8.x2.trans"),
                         Not(HasSubstr("ld.shared")), Not(HasSubstr("shfl"))));
  EXPECT_EQ(ptx.find("mma.sync"), ptx.rfind("mma.sync"));
}

TEST(Ptx, TilesWithUnalignedLinesAreLoadedByEachLane) {
  EXPECT_THAT(ptxOf({tileProduct("bfloat", 50)}),
              AllOf(HasSubstr("m16n8k16.row.col.f32.bf16.bf16.f32"), HasSubstr("movmatrix"),
                    Not(HasSubstr("ldmatrix"))));
}

TEST(Ptx, FloatsAreSplitAndAnyGroupSizeWillDo) {
  EXPECT_THAT(ptxOf({tileProduct("float", 48)}),
              AllOf(HasSubstr("f32.bf16.bf16.f32"), Not(HasSubstr("shfl"))));
  EXPECT_THAT(ptxOf({tileProduct("half", 48), {}}), HasSubstr("f32.f16.f16.f32"));
}

TEST(Ptx, NeighboursAreLoadedTogetherOnlyWhereTheyAreLikelyToBeAligned) {
  const auto sumFrom = [](const char* first) {
    return ptxOf({fmt::format(
        "device float* p = data + {}; data[t] = (p[0] + p[1]) * (p[2] + p[3]);", first)});
  };
  EXPECT_THAT(sumFrom("t * n + 4 * at"), HasSubstr("ld.global.v"));
  EXPECT_THAT(sumFrom("t * n + 3 * at"), Not(HasSubstr("ld.global.v")));
}

TEST(Ptx, OnlyCodeForHopperAndLaterWaitsForTheKernelBeforeIt) {
  EXPECT_THAT(ptxOf({"data[t] = n;"}),
              AllOf(HasSubstr("griddepcontrol.wait"), Not(HasSubstr(".nc"))));
  EXPECT_THAT(ptxOf({.body = "data[t] = n;", .capability = 89}), Not(HasSubstr("griddepcontrol")));
}

TEST(Ptx, CodeForLongGridsWaitsForNoKernel) {
  const abi::Variant variant{.groupSize = abi::Size3{64, 1, 1}, .isForLongGrids = true};
  EXPECT_THAT(ptxOf({"data[t] = n;", variant}), Not(HasSubstr("griddepcontrol")));
}

TEST(Ptx, OlderGpusKeepOffTheTensorCores) {
  EXPECT_THAT(ptxOf({.body = tileProduct("half", 48), .capability = 75}), Not(HasSubstr("mma.")));
}

TEST(Ptx, TheEntryIsBoundedByItsGroupSize) {
  EXPECT_THAT(ptxOf({"data[t] = 1;"}), HasSubstr(".reqntid 128"));
  EXPECT_THAT(ptxOf({"data[t] = 1;", {}}), HasSubstr(".maxntid 1024"));
}

TEST(Ptx, TheStoreGranuleIsThatOfTheNarrowestStoreToDeviceMemory) {
  const auto granuleOf = [](const char* body) { return generate({body}).value().storeGranule; };
  EXPECT_EQ(granuleOf("uchar own[64]; own[t] = 1; data[t] = own[n];"), 4U);
  EXPECT_EQ(granuleOf("data[t] = 1; ((device half*)data)[n] = 1;"), 2U);
  EXPECT_EQ(granuleOf("struct S { uchar b[4]; }; ((device S*)data)[t] = ((device S*)data)[n];"),
            1U);
}

TEST(Usage, APointerFromAPrivateArrayIsTracedToItsBuffers) {
  const auto usageOf = [](const char* body) { return specialize({body}).value()->usage(); };
  const abi::KernelUsage reader = usageOf(R"(
    device float* rows[4];
    for (uint i = 0; i < n; ++i) rows[i % 4] = data + i * at;
    rows[t % 4] += 1;
    atomic_store_explicit(total, uint(*rows[at % 4]), memory_order_relaxed);)");
  EXPECT_FALSE(reader.followsPointers);
  EXPECT_EQ(reader.writtenBuffers.to_ulong(), 0b10U);

  const abi::KernelUsage writer = usageOf(R"(
    device float* first[2] = {data, (device float*)total};
    device float* second[4];
    for (uint i = 0; i < n; ++i) second[i % 4] = first[i % 2];
    *second[t % 4] = 1;)");
  EXPECT_FALSE(writer.followsPointers);
  EXPECT_EQ(writer.writtenBuffers.to_ulong(), 0b11U);

  EXPECT_TRUE(usageOf(R"(
    device float* rows[2] = {data, *(device float* device*)data};
    *rows[t % 2] = 1;)")
                  .storesThroughPointers);
}

TEST(Ptx, PrefetchesOnlyNarrowLoadsThatALaterGroupIsSureToMake) {
  const auto prefetches = [](const char* body) {
    return ptxOf({body}).find("prefetch.global.L2") != std::string::npos;
  };
  EXPECT_TRUE(prefetches("data[at] += 1;"));
  EXPECT_TRUE(prefetches("if (at >= n) return; data[at] = data[at * 2 + n];"));
  EXPECT_FALSE(prefetches("data[at] = data[t];"));
  EXPECT_FALSE(prefetches("if (simd_any(at == 9)) data[at] += 1;"));
  EXPECT_FALSE(prefetches("device float4* v = (device float4*)data; v[at] += v[at + n];"));
}

TEST(Ptx, TheEntryKeepsTheKernelsNameWherePtxAllowsIt) {
  const auto entryFor = [](const char* name) { return generate({.name = name}).value().entry; };
  EXPECT_EQ(entryFor("soft_max_f32"), "soft_max_f32");
  EXPECT_EQ(entryFor("a.b(); }"), "a_b_____");
  EXPECT_EQ(entryFor("4bit"), "kernel_4bit");
}

TEST(Ptx, HasTheLinesOfTheUsersSourceAndStaysOptimised) {
  const std::string ptx = ptxOf({"\n#line 70\ndata[t] = 1;\n#line 90\ndata[n] = sqrt(data[at]);"});
  EXPECT_THAT(ptx, AllOf(testing::ContainsRegex(R"(\.file\s+1 "[./]*k\.metal")"),
                         testing::ContainsRegex(R"(\.loc\s+1 70 )"),
                         testing::ContainsRegex(R"(\.loc\s+1 90 )"), Not(HasSubstr("/metal/")),
                         Not(HasSubstr(", debug"))));
}

// NOLINTBEGIN(bugprone-command-processor): the commands are constants.
TEST(Ptx, NvidiasAssemblerAcceptsIt) {
  if (std::system("command -v ptxas > /dev/null") != 0) GTEST_SKIP() << "ptxas is not on the PATH";
  const std::string body = R"(
    threadgroup atomic_uint counter;
    threadgroup bfloat shared[64];
    shared[t % 64] = bfloat(exp(data[t]) + sin(data[t]) + log(data[t]) + rsqrt(data[t]));
    for (uint i = t; i < n; i += simd_max(t) + simd_prefix_inclusive_sum(i)) {
      if (i % 3 == 0) threadgroup_barrier(mem_flags::mem_threadgroup);
      data[i] = simd_min(float(shared[i])) + atomic_fetch_or_explicit(&counter, i, memory_order_relaxed);
      simdgroup_barrier(mem_flags::mem_none);
    }
    simdgroup_float8x8 m;
    simdgroup_load(m, data);
    simdgroup_multiply(m, m, m);
    simdgroup_store(m, data);)";
  std::vector<Request> requests;
  for (const uint32_t capability : {70, 86, 120})
    requests.push_back({body, {}, capability, "function_name"});
  requests.push_back(
      {.body = "data[t] = visible_function_table<int(int)>{(device ulong*)total}[t](n);",
       .before = "[[visible]] int a(int x) { return simd_sum(x); } [[visible]] int b(int x) { "
                 "return -x; }",
       .linked = {"a", "b"}});
  requests.push_back({.body = "data[t] = walk({{1, 2, 3}}, t).v[t % 3];", .before = R"(
    struct S { int v[3]; };
    S walk(S s, int n) { s.v[n % 3] += n; return n < 2 ? s : walk(walk(s, n - 1), n - 2); })"});
  requests.push_back({.body = "data[t] = 1;", .file = "a \"b\"\\\n} é;.metal"});
  for (const Request& request : requests) {
    const std::string ptx = ptxOf(request);
    const std::string command =
        "ptxas -o /dev/null - -arch=sm_" + std::to_string(std::max(request.capability, 90U));
    FILE* assembler = popen(command.c_str(), "w");
    ASSERT_NE(assembler, nullptr);
    std::fputs(ptx.c_str(), assembler);
    EXPECT_EQ(pclose(assembler), 0) << ptx;
  }
}
// NOLINTEND(bugprone-command-processor)

}  // namespace
}  // namespace ingot::compiler
