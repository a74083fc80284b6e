#include "bench/measure.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <sstream>
#include <thread>

#include "bench/quick.hpp"
#include "bench/workloads/inputs.hpp"
#include "support/clock.hpp"

namespace ingot::bench {
namespace {

constexpr size_t kMinRuns = 5;
constexpr uint64_t kNanoseconds = 2'000'000'000;
constexpr std::chrono::milliseconds kPauseBetweenTurns{3};
constexpr std::array<std::string_view, 3> kScaleNames{"small", "cpu", "gpu"};

// The rival's threads spin for a while. Then this one's are slow to wake, and its caches are cold.
Result<double> runAfterRival(Job& job) {
  std::this_thread::sleep_for(kPauseBetweenTurns);
  const auto warm = std::chrono::steady_clock::now() + kPauseBetweenTurns;
  while (std::chrono::steady_clock::now() < warm) INGOT_TRY(job.run());
  return job.run();
}

Status compareWithC(const Workload& workload, Output output) {
  INGOT_LET(twin, openPlainC(CThreads::One)->prepare(workload));
  INGOT_TRY(twin->run());
  INGOT_LET(expected, twin->output());
  if (workload.tolerance == 0) {
    const size_t same = std::ranges::mismatch(output, expected).in1 - output.begin();
    if (same == output.size()) return {};
    return fail(ErrorKind::Internal, "byte {} differs from that of the twin in C", same);
  }
  for (size_t i = 0; i < as<float>(output).size(); ++i) {
    const double wanted = as<float>(expected)[i];
    INGOT_TRY(expectNear(i, as<float>(output)[i], wanted,
                         workload.tolerance * std::max(1.0, std::abs(wanted))));
  }
  return {};
}

}  // namespace

Trial timed(std::function<Status()> work) {
  return [work = std::move(work)]() -> Result<double> {
    const uint64_t start = hostNanoseconds();
    INGOT_TRY(work());
    return static_cast<double>(hostNanoseconds() - start) * 1e-9;
  };
}

double median(std::vector<double> values) {
  const auto middle = values.begin() + static_cast<ptrdiff_t>(values.size() / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

Result<std::vector<double>> medians(const std::vector<Trial>& trials, size_t maxRuns) {
  std::vector<std::vector<double>> times(trials.size());
  const uint64_t deadline = hostNanoseconds() + kNanoseconds;
  const auto wantsMore = [&](size_t runs) {
    if (isQuick()) return runs == 0;
    return runs < kMinRuns || (runs < maxRuns && hostNanoseconds() < deadline);
  };
  for (size_t run = 0; wantsMore(run); ++run) {
    for (size_t i = 0; i < trials.size(); ++i) {
      INGOT_LET(seconds, trials[i]());
      times[i].push_back(seconds);
    }
  }
  std::vector<double> result(times.size());
  std::ranges::transform(times, result.begin(), median);
  return result;
}

Result<std::unique_ptr<Job>> prepareAndCheck(Runtime& runtime, const Workload& workload) {
  const auto check = [&](std::unique_ptr<Job> job) -> Result<std::unique_ptr<Job>> {
    INGOT_TRY(job->run());
    INGOT_LET(output, job->output());
    INGOT_TRY(workload.check ? workload.check(workload, output) : compareWithC(workload, output));
    return job;
  };
  auto job = runtime.prepare(workload).and_then(check);
  if (!job) job = runtime.prepareAccurate(workload).and_then(check);
  if (job) return job;
  return fail(job.error().kind, "{} on {}: {}", workload.name, runtime.describe(),
              job.error().message);
}

Result<std::vector<double>> measure(const Runtimes& runtimes, const Workload& workload,
                                    size_t maxRuns) {
  std::vector<Trial> trials;
  for (const auto& runtime : runtimes) {
    INGOT_LET(prepared, prepareAndCheck(*runtime, workload));
    trials.emplace_back(
        [job = std::shared_ptr<Job>(std::move(prepared)), hasRivals = runtimes.size() > 1] {
          return hasRivals ? runAfterRival(*job) : job->run();
        });
  }
  return medians(trials, maxRuns);
}

Result<Finished> measureInProcess(std::vector<std::string> launcher, std::string_view runtimes,
                                  Scale scale, std::string_view kernel,
                                  const std::map<std::string, std::string>& settings) {
  if (isQuick()) scale = Scale::Small;
  launcher.insert(launcher.end(),
                  {sibling("bench"), "time", std::string(runtimes),
                   std::string(kScaleNames[static_cast<size_t>(scale)]), std::string(kernel)});
  return runProcess(launcher, settings);
}

Status printTime(std::string_view runtimes, std::string_view scale, std::string_view kernel) {
  const size_t index = std::ranges::find(kScaleNames, scale) - kScaleNames.begin();
  if (index == kScaleNames.size())
    return invalid("the scale is small, cpu or gpu, not '{}'", scale);
  INGOT_LET(benchmark, findBenchmark(kernel));
  Runtimes opened;
  std::istringstream names{std::string(runtimes)};
  for (std::string name; std::getline(names, name, ',');) {
    INGOT_LET(runtime, openOnCpu(name));
    opened.push_back(runtime);
  }
  INGOT_LET(seconds, measure(opened, benchmark.workload(static_cast<Scale>(index))));
  fmt::print("{}\n", fmt::join(seconds, "\n"));
  return {};
}

Status compare(std::string_view what, const std::function<Status()>& ours, std::string_view peer,
               const std::function<Status()>& theirs) {
  INGOT_LET(seconds, medians({timed(ours), timed(theirs)}));
  fmt::print("\n{}: Ingot {:.1f} ms, {} {:.1f} ms, speed-up {:.2f}\n", what, seconds[0] * 1e3, peer,
             seconds[1] * 1e3, seconds[1] / seconds[0]);
  return {};
}

}  // namespace ingot::bench
