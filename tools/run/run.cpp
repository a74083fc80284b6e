#include <algorithm>
#include <cmath>
#include <filesystem>

#include <fmt/ranges.h>

#include "commands.hpp"
#include "files/disk.hpp"
#include "find_kernel.hpp"
#include "inputs.hpp"
#include "loaded_kernel.hpp"
#include "npy.hpp"
#include "outputs.hpp"
#include "png.hpp"
#include "progress.hpp"
#include "runtime/device_selection.hpp"
#include "support/clock.hpp"
#include "support/findings.hpp"
#include "support/report.hpp"
#include "value_syntax.hpp"

namespace ingot::tools {
namespace {

using calls::Bounds;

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

// These are in order.
Result<std::vector<double>> timeRuns(LoadedKernel& kernel) {
  INGOT_TRY(kernel.run());  // Generates the code.
  std::vector<double> seconds;
  const uint64_t start = hostNanoseconds();
  while (seconds.size() < kMaxTimedRuns && hostNanoseconds() - start < kTimingNanoseconds) {
    INGOT_LET(taken, kernel.run());
    seconds.push_back(taken);
  }
  std::ranges::sort(seconds);
  return seconds;
}

std::string describePosition(const Shape& position) {
  if (position.size() < 2) return "";
  const auto outer = std::span(position).first(position.size() - 2);
  return fmt::format(", in row {} and column {}{}", position[outer.size()], position.back(),
                     outer.empty() ? "" : fmt::format(" of matrix {}", fmt::join(outer, ", ")));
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
    for (const auto& [name, wanted, isFromPicture] : expected_) {
      Tolerance tolerance = options_.tolerance;
      if (isFromPicture && !tolerance.absolute) tolerance.absolute = 1.0 / UINT8_MAX;
      expectClose(name, **findValues(results, name), devices.front().name, wanted, "was expected",
                  tolerance);
    }

    for (const NamedDevice& other : std::span(devices).subspan(1)) {
      INGOT_LET(theirs, runOn(other, kernel, arguments));
      for (size_t i = 0; i < results.size(); ++i) {
        if (!results[i].isOutput()) continue;
        expectClose(results[i].name(), *theirs[i].values, other.name, *results[i].values,
                    "on " + devices.front().name, options_.tolerance);
      }
    }
    const bool passes = holds_ && !hasPrintedFinding();
    json_["device"] = devices.front().name;
    json_["passed"] = passes;
    if (!options_.json.empty()) INGOT_TRY(writeOutput(options_.json, textOf(json_)));
    return passes;
  }

 private:
  // Mistakes in these should not wait for a long run.
  Status readRequests(const Arguments& arguments) {
    for (const std::string& name : options_.printed) INGOT_TRY(findValues(arguments, name));
    for (const std::string& text : options_.saved) {
      INGOT_LET(request, Assignment::parse(text));
      INGOT_TRY(findValues(arguments, request.name));
      INGOT_TRY(checkInputsSurvive({options_.file}, {request.value}));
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
      expected_.push_back({request.name, std::move(*wanted), isPicture(request.value)});
    }
    return {};
  }

  Result<Arguments> runOn(const NamedDevice& target, const abi::SpecializedFunction& kernel,
                          const Arguments& arguments) {
    std::optional<Progress> progress;
    progress.emplace(fmt::format("compiling and running {} on {}", options_.kernel, target.name));
    INGOT_LET(loaded,
              LoadedKernel::load(*target.device, kernel, arguments, options_, Bounds::Checked));
    INGOT_TRY(loaded.run());
    progress.reset();
    if (options_.times && !hasPrintedFinding()) {
      INGOT_LET(plain,
                LoadedKernel::load(*target.device, kernel, arguments, options_, Bounds::Unchecked));
      INGOT_LET(seconds, timeRuns(plain));
      const double median = seconds[seconds.size() / 2] * 1e3;
      say(fmt::format("{:.4f} ms on {}, the median of {} runs\n", median, target.name,
                      seconds.size()));
      json_["times"].push_back(
          {{"device", target.name}, {"median_ms", median}, {"runs", seconds.size()}});
    }
    return loaded.results();
  }

  // Standard output holds either JSON or text.
  void say(const std::string& text) const {
    if (options_.json != "-") fmt::print("{}", text);
  }

  Status deliver(const Arguments& results) {
    std::string text;
    const auto show = [&](const std::string& name, const Values& values, Length length) {
      if (options_.json != "-") text += formatValues(name, values, length);
      if (!options_.json.empty()) json_["outputs"][name] = toJson(values);
    };
    for (const std::string& name : options_.printed)
      show(name, **findValues(results, name), Length::Whole);
    const bool hasOtherUse = !options_.printed.empty() || !saved_.empty() || !expected_.empty();
    for (const Argument& result : results) {
      if (!hasOtherUse && result.isOutput()) show(result.name(), *result.values, Length::Abridged);
    }
    for (const auto& [name, path] : saved_) {
      INGOT_LET(file, (isPicture(path) ? encodePng : encodeNpy)(**findValues(results, name)));
      INGOT_TRY(files::writeFile(path, file));
    }
    return writeOutput("-", text);
  }

  void expectClose(const std::string& name, const Values& got, const std::string& device,
                   const Values& wanted, const std::string& origin, Tolerance tolerance) {
    const auto difference = compare(got, wanted, tolerance);
    Json& json =
        json_["comparisons"].emplace_back(Json{{"name", name},
                                               {"device", device},
                                               {"numbers", got.count()},
                                               {"differing", difference ? difference->count : 0}});
    if (!difference) return say(fmt::format("{} on {} is as {}\n", name, device, origin));
    const auto& [first, count, largest, error] = *difference;
    const Shape position = positionIn(
        wanted.shape.size() > got.shape.size() ? wanted.shape : got.shape, got.layout, largest);
    report(
        "{}{} is {} on {}, but {} {}; {} of {} numbers differ\n"
        "  the largest error is {:g}, at {}{}{}: {} against {}",
        name, got.pathOf(first), got.format(first), device, wanted.format(first), origin, count,
        got.count(), static_cast<double>(error), name, got.pathOf(largest),
        describePosition(position), got.format(largest), wanted.format(largest));
    json["largestError"] = {
        {"error", std::isfinite(error) ? Json(static_cast<double>(error)) : Json("inf")},
        {"index", largest},
        {"position", position},
        {"got", numberAt(got, largest)},
        {"expected", numberAt(wanted, largest)}};
    holds_ = false;
  }

  struct Expectation {
    std::string name;
    Values values;
    bool isFromPicture;
  };

  const RunOptions& options_;
  std::vector<Assignment> saved_;
  std::vector<Expectation> expected_;
  Json json_{{"kernel", options_.kernel},
             {"outputs", Json::object()},
             {"comparisons", Json::array()},
             {"times", Json::array()}};
  bool holds_ = true;
};

}  // namespace

int runKernel(RunOptions options, std::vector<std::string> commandLine) {
  if (exitStatusOf(checkInputsSurvive({options.file}, {options.json})) != EXIT_SUCCESS)
    return kUsageError;
  if (namesNoKernel(options)) return listKernels(options, options.json);
  if ((options.checks || options.findsNan) && !isUnderCheck()) {
    commandLine.front() = std::filesystem::read_symlink("/proc/self/exe");
    return checkCommand({.command = std::move(commandLine), .findsNan = options.findsNan});
  }
  options.compilerFlags.emplace_back("-fmetal-enable-logging");
  const Result<bool> holds = Job(options).run();
  if (holds) return *holds ? EXIT_SUCCESS : EXIT_FAILURE;
  const int status = exitStatusOf(tl::unexpected(holds.error()));
  return holds.error().kind == ErrorKind::InvalidArgument ? kUsageError : status;
}

}  // namespace ingot::tools
