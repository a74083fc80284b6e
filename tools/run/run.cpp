#include <algorithm>
#include <filesystem>

#include "commands.hpp"
#include "files/disk.hpp"
#include "find_kernel.hpp"
#include "inputs.hpp"
#include "loaded_kernel.hpp"
#include "npy.hpp"
#include "outputs.hpp"
#include "progress.hpp"
#include "runtime/device_selection.hpp"
#include "support/clock.hpp"
#include "support/findings.hpp"
#include "support/report.hpp"
#include "value_syntax.hpp"

namespace ingot::tools {
namespace {

using Bounds = LoadedKernel::Bounds;

constexpr size_t kMaxTimedRuns = 101;
constexpr uint64_t kTimingNanoseconds = 1'000'000'000;

struct NamedDevice {
  std::string name;
  runtime::Device* device;
};

Result<std::vector<NamedDevice>> devicesFor(const RunOptions& options) {
  INGOT_LET(first, options.compares ? runtime::openDevice({}) : runtime::defaultDevice());
  std::vector<NamedDevice> devices{{first->id().name(), first}};
  if (!options.compares) return devices;
  for (const DeviceId id : runtime::cudaDevices().value_or(std::vector<DeviceId>())) {
    INGOT_LET(gpu, runtime::openDevice(id));
    devices.push_back({id.name(), gpu});
  }
  if (devices.size() == 1) {
    INGOT_LET(reference, runtime::openReferenceDevice());
    devices.push_back({"the CPU's reference executor", reference});
  }
  return devices;
}

Status printTime(LoadedKernel& kernel, const std::string& device) {
  INGOT_TRY(kernel.run());  // Generates the code.
  std::vector<double> seconds;
  const uint64_t start = hostNanoseconds();
  while (seconds.size() < kMaxTimedRuns && hostNanoseconds() - start < kTimingNanoseconds) {
    INGOT_LET(taken, kernel.run());
    seconds.push_back(taken);
  }
  std::ranges::sort(seconds);
  fmt::print("{:.4f} ms on {}, the median of {} runs\n", seconds[seconds.size() / 2] * 1e3, device,
             seconds.size());
  return {};
}

// One run of the command.
class Job {
 public:
  explicit Job(const RunOptions& options) : options_(options) {}

  // False if a result is not as expected or differs between devices, or an access is out of bounds.
  Result<bool> run() {
    INGOT_LET(kernel, findKernel(options_));
    INGOT_LET(arguments, parseArguments(kernel.code->info, options_.arguments));
    INGOT_TRY(readRequests(arguments));
    INGOT_LET(devices, devicesFor(options_));
    INGOT_LET(results, runOn(devices.front(), kernel, arguments));
    INGOT_TRY(deliver(results));
    for (const auto& [name, wanted] : expected_)
      expectClose(name, **findValues(results, name), devices.front().name, wanted, "was expected");

    for (const NamedDevice& other : std::span(devices).subspan(1)) {
      INGOT_LET(theirs, runOn(other, kernel, arguments));
      for (size_t i = 0; i < results.size(); ++i) {
        if (!results[i].isOutput()) continue;
        expectClose(results[i].name(), *theirs[i].values, other.name, *results[i].values,
                    "on " + devices.front().name);
      }
    }
    return holds_ && !hasPrintedFinding();
  }

 private:
  // Mistakes in these should not wait for a long run.
  Status readRequests(const Arguments& arguments) {
    for (const std::string& name : options_.printed) INGOT_TRY(findValues(arguments, name));
    for (const std::string& text : options_.saved) {
      INGOT_LET(request, Assignment::parse(text));
      INGOT_TRY(findValues(arguments, request.name));
      saved_.push_back(request);
    }
    for (const std::string& text : options_.expected) {
      INGOT_LET(request, Assignment::parse(text));
      INGOT_LET(values, findValues(arguments, request.name));
      auto wanted = parseExpected(request.value, values->layout);
      if (!wanted) return invalid("--expect {}: {}", request.name, wanted.error().message);
      if (wanted->count() != values->count()) {
        return invalid("--expect {}: the buffer has {} numbers, not {}", request.name,
                       values->count(), wanted->count());
      }
      expected_.emplace_back(request.name, std::move(*wanted));
    }
    return {};
  }

  Result<Arguments> runOn(const NamedDevice& target, const abi::SpecializedFunction& kernel,
                          const Arguments& arguments) const {
    std::optional<Progress> progress;
    progress.emplace(fmt::format("compiling and running {} on {}", options_.kernel, target.name));
    INGOT_LET(loaded,
              LoadedKernel::load(*target.device, kernel, arguments, options_, Bounds::Checked));
    INGOT_TRY(loaded.run());
    progress.reset();
    if (options_.times && !hasPrintedFinding()) {
      INGOT_LET(plain,
                LoadedKernel::load(*target.device, kernel, arguments, options_, Bounds::Unchecked));
      INGOT_TRY(printTime(plain, target.name));
    }
    return loaded.results();
  }

  Status deliver(const Arguments& results) const {
    std::string text;
    for (const std::string& name : options_.printed)
      text += formatValues(name, **findValues(results, name), Length::Whole);
    const bool hasOtherUse = !text.empty() || !saved_.empty() || !expected_.empty();
    for (const Argument& result : results) {
      if (!hasOtherUse && result.isOutput())
        text += formatValues(result.name(), *result.values, Length::Abridged);
    }
    for (const auto& [name, path] : saved_) {
      INGOT_LET(file, encodeNpy(**findValues(results, name)));
      INGOT_TRY(files::writeFile(path, file));
    }
    return writeOutput("-", text);
  }

  void expectClose(const std::string& name, const Values& got, const std::string& device,
                   const Values& wanted, const std::string& origin) {
    const auto difference = compare(got, wanted, options_.tolerance);
    if (!difference) return fmt::print("{} on {} is as {}\n", name, device, origin);
    const uint64_t first = difference->first;
    report("{}{} is {} on {}, but {} {}; {} of {} numbers differ", name, got.pathOf(first),
           got.format(first), device, wanted.format(first), origin, difference->count, got.count());
    holds_ = false;
  }

  const RunOptions& options_;
  std::vector<Assignment> saved_;
  std::vector<std::pair<std::string, Values>> expected_;
  bool holds_ = true;
};

}  // namespace

int runKernel(const RunOptions& options, std::vector<std::string> commandLine) {
  if (options.checks && !isUnderCheck()) {
    commandLine.front() = std::filesystem::read_symlink("/proc/self/exe");
    return checkCommand({.command = std::move(commandLine)});
  }
  const Result<bool> holds = Job(options).run();
  if (holds) return *holds ? EXIT_SUCCESS : EXIT_FAILURE;
  const int status = exitStatusOf(tl::unexpected(holds.error()));
  return holds.error().kind == ErrorKind::InvalidArgument ? kUsageError : status;
}

}  // namespace ingot::tools
