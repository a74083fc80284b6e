#include "bench/workloads/workload.hpp"

#include <map>

namespace ingot::bench {

std::span<const Benchmark> benchmarks() {
  static constexpr auto kAll = std::to_array<Benchmark>({
      {"saxpy", saxpy},
      {"reduction", reduction},
      {"simdsum", reduction},
      {"scan", scan},
      {"sgemm", sgemm},
      {"matmul", matmul},
      {"softmax", softmax},
      {"transpose", transpose},
      {"stencil", stencil},
      {"mandelbrot", mandelbrot},
      {"histogram", histogram},
      {"nbody", nbody},
      {"matvec4", matvec4},
  });
  return kAll;
}

Result<Benchmark> findBenchmark(std::string_view name) {
  std::string known;
  for (const Benchmark& benchmark : benchmarks()) {
    if (benchmark.name == name) return benchmark;
    known += fmt::format(" {}", benchmark.name);
  }
  return fail(ErrorKind::NotFound, "no kernel is named '{}'; there are:{}", name, known);
}

std::string_view kernelSource(std::string_view name, std::string_view extension) {
  static const std::map<std::string_view, std::string_view> sources{
#include "kernels.inc"
  };
  return sources.at(fmt::format("{}.{}", name, extension));
}

}  // namespace ingot::bench
