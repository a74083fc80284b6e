// Times Ingot beside its peers.
//
// usage: bench [--quick] [REPORT...] [KERNEL...]
//
// With no arguments it runs every report. Kernels narrow the reports that have a row for each.
// Alone, they imply `cpu` and `gpu`. `--quick` only shows that the reports work.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "bench/measure.hpp"
#include "bench/quick.hpp"
#include "bench/reports/reports.hpp"
#include "support/config.hpp"
#include "support/host_limits.hpp"

namespace ingot::bench {

namespace {

struct Report {
  std::string_view name;
  std::function<Status()> print;
};

// The runtimes read these when they start.
Status shareThreadCount() {
  INGOT_LET(config, Config::read());
  const unsigned threads = config.cpuThreads.value_or(usableProcessors());
  for (const char* name : {"INGOT_CPU_THREADS", "POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT",
                           "DPCPP_CPU_NUM_CUS", "OMP_NUM_THREADS"})
    setenv(name, std::to_string(threads).c_str(), 1);
  // Or after a pause Linux may wake all of its threads on one core.
  setenv("POCL_AFFINITY", "1", 1);
  return {};
}

Status run(const std::vector<std::string_view>& words) {
  INGOT_TRY(shareThreadCount());
  if (words.size() == 4 && words[0] == "time") return printTime(words[1], words[2], words[3]);
  if (words.size() == 2 && words[0] == "first") return printFirstResults(words[1]);

  std::vector<Benchmark> kernels;
  const std::vector<Report> all{{"cpu", [&] { return reportCpuKernels(kernels); }},
                                {"gpu", [&] { return reportGpuKernels(kernels); }},
                                {"c", [&] { return reportPlainC(kernels); }},
                                {"scaling", [&] { return reportScaling(kernels); }},
                                {"latency", reportCpuLatency},
                                {"start-up", reportStartUp},
                                {"matrices", reportMatrices},
                                {"launches", reportGpuLatency},
                                {"coherence", reportCoherence},
                                {"habits", reportHabits},
                                {"decode", reportDecoding},
                                {"encoding", reportEncoding},
                                {"messages", reportMessages},
                                {"resize", reportResize},
                                {"rays", reportRays},
                                {"bounds", [&] { return reportBounds(kernels); }},
                                {"checking", [&] { return reportChecking(kernels); }},
                                {"counters", reportCounters},
                                {"ranges", reportRanges},
                                {"codegen", reportCodeGeneration},
                                {"compile", reportCompileScaling}};
  std::vector<Report> chosen;
  for (const std::string_view word : words) {
    if (word == "--quick") {
      setenv(kQuickVariable, "1", 1);
      fmt::print("This run is quick, so its figures and its sizes mean nothing.\n");
    } else if (const auto found = std::ranges::find(all, word, &Report::name); found != all.end()) {
      chosen.push_back(*found);
    } else {
      INGOT_LET(kernel, findBenchmark(word));
      kernels.push_back(kernel);
    }
  }
  if (chosen.empty()) chosen.assign(all.begin(), kernels.empty() ? all.end() : all.begin() + 2);
  if (kernels.empty()) kernels.assign(benchmarks().begin(), benchmarks().end());
  for (const auto& [name, print] : chosen) {
    const Status status = print();
    if (status || status.error().kind != ErrorKind::NotFound) {
      INGOT_TRY(status);
    } else {
      fmt::print("\nSkipped {}: {}.\n", name, status.error().message);
    }
  }
  return {};
}

}  // namespace

}  // namespace ingot::bench

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const ingot::Status status = ingot::bench::run({argv + 1, argv + argc});
  if (!status) fmt::print(stderr, "bench: {}\n", status.error().message);
  return status ? EXIT_SUCCESS : EXIT_FAILURE;
}
