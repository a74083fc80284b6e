#include "bench/measure.hpp"
#include "bench/peak_memory.hpp"
#include "bench/reports/reports.hpp"

namespace ingot::bench {
namespace {

std::vector<std::string> checker() { return {sibling("ingot"), "check", "--"}; }

Result<Finished> underCheck(Scale scale, std::string_view kernel) {
  return measureInProcess(checker(), "Ingot", scale, kernel);
}

// On inputs that are small enough for an interpreter.
Result<std::string> compareWithOclgrind(std::string_view kernel) {
  const auto theirs = measureInProcess({"oclgrind", "--data-races", "--uninitialized"}, "Oclgrind",
                                       Scale::Small, kernel);
  if (!theirs) return theirs.error().kind == ErrorKind::NotFound ? "not installed" : "it failed";
  INGOT_LET(ours, underCheck(Scale::Small, kernel));
  return fmt::format("{:.0f}", theirs->numbers().at(0) / ours.numbers().at(0));
}

}  // namespace

Status reportBounds(std::span<const Benchmark> chosen) {
  INGOT_LET(plain, openIngot(DeviceKind::Cpu));
  INGOT_LET(validated, openIngot(DeviceKind::Cpu, /*validates=*/true));
  fmt::print("\n{:<16}{:>10}{:>12}\n", "bounds checks", "plain ms", "checked");
  for (const Benchmark& benchmark : chosen) {
    INGOT_LET(seconds, measure({plain, validated}, benchmark.workload(Scale::Cpu)));
    fmt::print("{:<16}{:>10.2f}{:>11.1f}x\n", benchmark.name, seconds[0] * 1e3,
               seconds[1] / seconds[0]);
  }
  return {};
}

Status reportChecking(std::span<const Benchmark> chosen) {
  INGOT_LET(plain, openIngot(DeviceKind::Cpu));
  fmt::print("\n{:<16}{:>10}{:>12}{:>24}\n", "checking", "plain ms", "all checks",
             "speed-up on Oclgrind");
  for (const Benchmark& benchmark : chosen) {
    INGOT_LET(seconds, measure({plain}, benchmark.workload(Scale::Cpu)));
    INGOT_LET(checked, underCheck(Scale::Cpu, benchmark.name));
    INGOT_LET(speedUp, compareWithOclgrind(benchmark.name));
    fmt::print("{:<16}{:>10.2f}{:>11.1f}x{:>24}\n", benchmark.name, seconds[0] * 1e3,
               checked.numbers().at(0) / seconds[0], speedUp);
  }
  const PeakMemory peak;
  INGOT_TRY(measureInProcess(peak.watch(checker()), "Ingot", Scale::Gpu, "saxpy"));
  INGOT_LET(mebibytes, peak.mebibytes());
  fmt::print("saxpy over 1 GiB of buffers is checked in {:.1f} GiB, with the program's own 2.5\n",
             mebibytes / 1024);
  return {};
}

}  // namespace ingot::bench
