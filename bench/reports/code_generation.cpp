// How the time to generate the CPU's code grows with a kernel.
#include <array>

#include "bench/process.hpp"
#include "bench/quick.hpp"
#include "bench/reports/reports.hpp"
#include "files/disk.hpp"

namespace ingot::bench {
namespace {

// Each is repeated, with its number in place of the braces.
constexpr std::array<std::pair<const char*, std::string_view>, 4> kStatements{{
    {"ifs", "if (a[i + 64 * {0}] > {0}) b[i + 64 * {0}] = s += a[i];"},
    {"loads", "s = s * a[i * ({0} % 7 + 1) + 67 * {0}] + 1;"},
    {"barriers",
     "g[t] = s + a[i]; threadgroup_barrier(mem_flags::mem_threadgroup); s += g[t ^ {0} % 64];"},
    {"unrolled arrays",
     "{{ float v[8]; _Pragma(\"unroll\") for (int j = 0; j < 8; ++j) v[j] = s * a[i + 64 * j + "
     "{0}];"
     " _Pragma(\"unroll\") for (int j = 0; j < 8; ++j) s += v[j] * v[7 - j]; }}"},
}};

// Sixteen schoolbook products of numbers with twelve limbs.
constexpr std::string_view kLimbProducts = R"(
  struct Number { uint limbs[12]; };
  Number times(Number x, Number y) {
    Number product = {};
    UNROLL for (int i = 0; i < 12; ++i) {
      ulong carry = 0;
      UNROLL for (int j = 0; j < 12; ++j) {
        carry += ulong(x.limbs[i]) * y.limbs[j] + product.limbs[(i + j) % 12];
        product.limbs[(i + j) % 12] = uint(carry);
        carry >>= 32;
      }
    }
    return product;
  }
  Number fourth(Number x, Number y) { return times(times(times(times(x, y), x), y), x); }
  kernel void k(device Number* x, uint i [[thread_position_in_grid]]) {
    x[i] = fourth(fourth(fourth(fourth(x[i], x[0]), x[1]), x[2]), x[3]);
  })";

Result<double> secondsToGenerate(const std::string& source) {
  const Scratch file("source.metal");
  INGOT_TRY(files::writeFile(file.path, source));
  INGOT_LET(finished, runProcess({sibling("ingot"), "assembly", file.path, "k", "--target", "cpu",
                                  "--group-size", "64"},
                                 {{"INGOT_CACHE_SIZE", "0"}}));
  return finished.cpuSeconds;
}

Result<double> secondsToGenerate(std::string_view statement, int count) {
  std::string source = R"(using namespace metal;
    kernel void k(device float* a, device float* b, uint i [[thread_position_in_grid]],
                  uint t [[thread_index_in_threadgroup]]) {
      threadgroup float g[64];
      float s = 0;)";
  for (int i = 0; i < count; ++i) source += fmt::format(fmt::runtime(statement), i) + "\n";
  return secondsToGenerate(source + "b[i] = s; }");
}

}  // namespace

Status reportCodeGeneration() {
  const int count = isQuick() ? 2 : 50;
  fmt::print("\n{:<18}{:>10}{:>10}{:>12}\n", "CPU code, seconds", count, 10 * count, "time ratio");
  for (const auto& [name, statement] : kStatements) {
    INGOT_LET(usual, secondsToGenerate(statement, count));
    INGOT_LET(large, secondsToGenerate(statement, 10 * count));
    fmt::print("{:<18}{:>10.2f}{:>10.2f}{:>12.1f}\n", name, usual, large, large / usual);
  }
  INGOT_LET(asked,
            secondsToGenerate(fmt::format("#define UNROLL _Pragma(\"unroll\"){}", kLimbProducts)));
  INGOT_LET(plain, secondsToGenerate(fmt::format("#define UNROLL{}", kLimbProducts)));
  fmt::print("long multiplications take {:.2f} s with #pragma unroll, and {:.2f} s without\n",
             asked, plain);
  return {};
}

}  // namespace ingot::bench
