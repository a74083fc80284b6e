#include <algorithm>

#include "bench/peak_memory.hpp"
#include "bench/process.hpp"
#include "bench/quick.hpp"
#include "bench/reports/reports.hpp"
#include "files/disk.hpp"

namespace ingot::bench {
namespace {

// About as long as the largest sources in use.
constexpr int kUsualLines = 12'000;

struct Cost {
  double seconds;
  double mebibytes;
};

// What a family of kernels has in a real source: a struct, a helper, a template and its instances.
constexpr std::string_view kFamily = R"(struct Arguments{0} {{ int count; float scale; }};
template <class T> static inline T activate{0}(T x, thread float& carry) {{
  carry += {0}.5;
  return x / (1 + exp(-x * T(carry)));
}}
template <class T, int N>
kernel void family{0}(constant Arguments{0}& arguments, device vec<T, N>* rows [[buffer(1)]],
                      uint lane [[thread_index_in_simdgroup]]) {{
  threadgroup float totals[32];
  float sum = 0, carry = arguments.scale;
  for (int i = lane; i < arguments.count; i += 32) {{
    const vec<T, N> row = rows[i];
    sum += activate{0}(row.x, carry) + dot(row.xy, row.yx);
  }}
  totals[lane] = simd_sum(sum);
  threadgroup_barrier(mem_flags::mem_threadgroup);
  rows[lane].xy = T(totals[0]);
}}
template [[host_name("a{0}")]] kernel decltype(family{0}<float, 4>) family{0}<float, 4>;
template [[host_name("b{0}")]] kernel decltype(family{0}<half, 2>) family{0}<half, 2>;
)";

std::string manyKernels(int lines) {
  std::string source = "using namespace metal;\n";
  for (int i = 0; i < lines / std::ranges::count(kFamily, '\n'); ++i)
    source += fmt::format(kFamily, i);
  return source;
}

std::string oneLongKernel(int lines) {
  std::string source = "kernel void k(device float* a) {\n";
  for (int i = 0; i < lines; ++i)
    source += fmt::format("  if (a[{0}] > 0) a[{0}] *= a[{0} + 1];\n", i);
  return source + "}\n";
}

Result<Cost> compile(const std::string& source) {
  const Scratch file("source.metal");
  INGOT_TRY(files::writeFile(file.path, source));
  const PeakMemory peak;
  INGOT_LET(finished, runProcess(peak.watch({sibling("ingot"), "compile", file.path})));
  INGOT_LET(mebibytes, peak.mebibytes());
  return Cost{finished.cpuSeconds, mebibytes};
}

}  // namespace

Status reportCompileScaling() {
  fmt::print("\n{:<18}{:>10}{:>10}{:>12}{:>10}{:>10}{:>14}\n", "compiling", "seconds", "at 10x",
             "time ratio", "MiB", "at 10x", "memory ratio");
  const int lines = isQuick() ? kUsualLines / 100 : kUsualLines;
  for (const auto& [name, write] :
       {std::pair("many kernels", &manyKernels), std::pair("one long kernel", &oneLongKernel)}) {
    INGOT_LET(usual, compile(write(lines)));
    INGOT_LET(large, compile(write(10 * lines)));
    fmt::print("{:<18}{:>10.2f}{:>10.2f}{:>12.1f}{:>10.0f}{:>10.0f}{:>14.1f}\n", name,
               usual.seconds, large.seconds, large.seconds / usual.seconds, usual.mebibytes,
               large.mebibytes, large.mebibytes / usual.mebibytes);
  }
  return {};
}

}  // namespace ingot::bench
