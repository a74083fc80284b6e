// What is measured, in terms that every runtime can take.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "bench/quick.hpp"
#include "support/result.hpp"

namespace ingot::bench {

using Bytes = std::vector<std::byte>;

struct Workload {
  std::string_view name;     // Of the kernel, and of its files in kernels/.
  std::string_view prelude;  // Goes before the Metal source.
  // The kernel's arguments are the buffers and then the scalars.
  std::vector<Bytes> buffers;
  std::vector<uint32_t> scalars;
  std::array<size_t, 2> threads{};
  std::array<size_t, 2> groupSize{};

  size_t output = 0;  // Which buffer.
  // Compares the output of the first run with a reference that the host works out.
  std::function<Status(const Workload&, std::span<const std::byte> output)> check;
  // With no `check`, the reference is the kernel's twin in C. If this is not 0, the output is
  // floats that may differ by this much, times their size where that is over 1.
  double tolerance = 0;
};

// A GPU needs more work than a CPU for a run to outlast its launch, and an interpreter far less.
enum class Scale { Small, Cpu, Gpu };

Workload saxpy(Scale scale);
Workload transpose(Scale scale);
Workload stencil(Scale scale);
Workload empty(Scale scale);
Workload reduction(Scale scale);
Workload scan(Scale scale);
Workload softmax(Scale scale);
Workload histogram(Scale scale);
Workload matvec4(Scale scale);
Workload matmul(Scale scale);
Workload bfloatMatmul(Scale scale);
Workload sgemm(Scale scale);
Workload mandelbrot(Scale scale);
Workload nbody(Scale scale);

struct Benchmark {
  std::string_view name;
  Workload (*make)(Scale scale);

  Workload workload(Scale scale) const {
    Workload workload = make(scale == Scale::Cpu && isQuick() ? Scale::Small : scale);
    workload.name = name;
    return workload;
  }
};

std::span<const Benchmark> benchmarks();
std::span<const Benchmark> ordinaryBenchmarks();  // The last of them all.
inline constexpr Benchmark kEmpty{"empty", empty};

Result<Benchmark> findBenchmark(std::string_view name);

// The text of kernels/NAME.EXTENSION.
std::string_view kernelSource(std::string_view name, std::string_view extension);
bool hasKernelSource(std::string_view name, std::string_view extension);

}  // namespace ingot::bench
