// Each prints one table or line. One that the machine cannot run fails with NotFound.
#pragma once

#include "bench/workloads/workload.hpp"

namespace ingot::bench {

// Kernels, beside the peers.
Status reportCpuKernels(std::span<const Benchmark> chosen);
Status reportGpuKernels(std::span<const Benchmark> chosen);
Status reportPlainC(std::span<const Benchmark> chosen);
Status reportScaling(std::span<const Benchmark> chosen);
Status reportMatrices();
Status reportResize();
Status reportRays();

// What the runtime adds.
Status reportCpuLatency();
Status reportGpuLatency();
Status reportEncoding();
Status reportMessages();
Status reportCoherence();
Status reportHabits();
Status reportDecoding();

// From source to a result. `bench first RUNTIME` is the side of the process that is measured.
Status reportStartUp();
Status printFirstResults(std::string_view runtime);
Status reportCodeGeneration();
Status reportCompileScaling();

// What checking and profiling cost.
Status reportBounds(std::span<const Benchmark> chosen);
Status reportChecking(std::span<const Benchmark> chosen);
Status reportRanges();
Status reportCounters();

}  // namespace ingot::bench
