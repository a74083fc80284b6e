#include "bench/measure.hpp"
#include "bench/quick.hpp"
#include "bench/reports/reports.hpp"
#include "support/clock.hpp"

namespace ingot::bench {
namespace {

constexpr int kProcesses = 5;

// The medians of a process's first kernel and of its second. With `isCached`, an earlier process
// has filled the runtime's disk cache.
Result<std::array<double, 2>> timeFirstResults(std::string_view runtime, bool isCached) {
  std::array<std::vector<double>, 2> times;
  const Scratch kept("cache");
  for (int run = isCached ? -1 : 0; run < (isQuick() ? 1 : kProcesses); ++run) {
    const Scratch fresh("fresh-cache");
    const std::string& cache = isCached ? kept.path : fresh.path;
    INGOT_LET(finished, runProcess({sibling("bench"), "first", std::string(runtime)},
                                   {{"INGOT_CACHE_DIR", cache},
                                    {"INGOT_CACHE_SIZE", ""},
                                    {"POCL_CACHE_DIR", cache},
                                    {"INGOT_DEVICE", "cpu"}}));
    for (size_t i = 0; run >= 0 && i < times.size(); ++i)
      times[i].push_back(finished.numbers().at(i));
  }
  return std::array{median(times[0]), median(times[1])};
}

}  // namespace

Status printFirstResults(std::string_view name) {
  std::shared_ptr<Runtime> runtime;
  for (const std::string_view kernel : {"saxpy", "stencil"}) {
    const Workload workload = findBenchmark(kernel)->workload(Scale::Small);
    const uint64_t start = hostNanoseconds();
    if (!runtime) {
      INGOT_LET(opened, openOnCpu(name));
      runtime = opened;
    }
    const auto job = prepareAndCheck(*runtime, workload);
    INGOT_TRY(job);
    fmt::print("{}\n", static_cast<double>(hostNanoseconds() - start) * 1e-9);
  }
  return {};
}

Status reportStartUp() {
  fmt::print("\n{:<24}{:>14}{:>14}{:>14}{:>14}\n", "source to result, ms", "new process",
             "next kernel", "cached, new", "cached, next");
  for (const std::string_view runtime : {std::string_view("Ingot"), kCpuPeers[0], kCpuPeers[1]}) {
    if (!openOnCpu(runtime)) continue;
    INGOT_LET(cold, timeFirstResults(runtime, false));
    INGOT_LET(warm, timeFirstResults(runtime, true));
    fmt::print("{:<24}{:>14.1f}{:>14.1f}{:>14.1f}{:>14.1f}\n", runtime, cold[0] * 1e3,
               cold[1] * 1e3, warm[0] * 1e3, warm[1] * 1e3);
  }
  return {};
}

}  // namespace ingot::bench
