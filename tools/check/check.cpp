#include <fcntl.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "check/host_calls.hpp"
#include "check/suppressions.hpp"
#include "check/verdict.hpp"
#include "child.hpp"
#include "commands.hpp"
#include "inputs.hpp"
#include "places.hpp"
#include "support/crash_report.hpp"
#include "support/report.hpp"
#include "wording.hpp"

namespace ingot::tools {
namespace {

constexpr size_t kNamesToList = 5;

std::string inFrontOf(const char* variable, const std::string& first) {
  const char* rest = std::getenv(variable);
  return rest != nullptr && *rest != '\0' ? fmt::format("{}:{}", first, rest) : first;
}

Result<Child::Environment> settingsFor(const CheckOptions& options, const std::string& log) {
  // LD_PRELOAD cannot hold a path with a space or a colon, so it gets one to an open file.
  INGOT_LET(library, findLibrary("libingot-check.so"));
  const int file = open(library.c_str(), O_RDONLY | O_CLOEXEC);
  const bool hasSeparator = library.find_first_of(" :") != std::string::npos;
  const auto flag = [](bool isOn) { return isOn ? "1" : ""; };
  return Child::Environment{
      {kFindingsVariable, log},
      {kStrictVariable, flag(options.isStrict)},
      {kNanVariable, flag(options.findsNan)},
      {kCoverageVariable, flag(!options.coverage.empty())},
      {kSourceFolderVariable,
       options.coverage.empty()
           ? ""
           : std::filesystem::absolute(options.coverage + ".sources").string()},
      {kGroupLimitVariable, options.maxGroupSize != 0 ? std::to_string(options.maxGroupSize) : ""},
      {"INGOT_DEVICE", "cpu"},
      {"INGOT_CPU_EXECUTOR", "vector"},
      {"INGOT_DEBUG", ""},
      {"LD_PRELOAD",
       inFrontOf("LD_PRELOAD",
                 hasSeparator ? fmt::format("/proc/{}/fd/{}", getpid(), file) : library)},
      // Otherwise AddressSanitizer refuses to come after another library.
      {"ASAN_OPTIONS", inFrontOf("ASAN_OPTIONS", "verify_asan_link_order=0")}};
}

void noteDeath(const std::string& program, int signal, std::vector<Finding>& findings) {
  if (signal == 0 || std::ranges::any_of(findings, &Finding::isFatal)) return;
  findings.push_back(
      {.kind = "crash", .message = fmt::format("{} {}", program, describeDeath(signal))});
}

std::vector<std::string> gapsOf(const CheckOptions& options, const Verdict& verdict) {
  std::vector gaps(verdict.log.gaps.begin(), verdict.log.gaps.end());
  if (std::vector names = verdict.functionsNotRun(); !names.empty()) {
    const size_t count = names.size();
    names.resize(std::min(count, kNamesToList));
    gaps.push_back(fmt::format("{} that never ran ({}{})", counted(count, "function"),
                               fmt::join(names, ", "), count > names.size() ? ", ..." : ""));
  }
  if (!options.disabled.empty())
    gaps.push_back(
        fmt::format("the kinds that are disabled ({})", fmt::join(options.disabled, ", ")));
  return gaps;
}

size_t suppress(std::vector<Finding>& findings, std::span<Suppression> suppressions) {
  return std::erase_if(findings, [&](const Finding& finding) {
    bool isKnown = false;
    for (Suppression& suppression : suppressions) {
      if (suppression.covers(finding)) isKnown = suppression.isUsed = true;
    }
    return isKnown;
  });
}

// One that cannot be written does not cost the others.
bool writeReports(const CheckOptions& options, const Verdict& verdict) {
  bool isWritten = true;
  for (const auto& [path, format] : {std::pair(options.json, &formatJson),
                                     {options.sarif, formatSarif},
                                     {options.junit, formatJunit},
                                     {options.coverage, formatLcov}}) {
    if (!path.empty())
      isWritten &= exitStatusOf(writeOutput(path, format(verdict))) == EXIT_SUCCESS;
  }
  return isWritten;
}

Result<int> check(const CheckOptions& options) {
  INGOT_TRY(checkInputsSurvive({options.command.front(), options.suppressions},
                               {options.json, options.sarif, options.junit, options.coverage}));
  INGOT_LET(suppressions, options.suppressions.empty() ? std::vector<Suppression>()
                                                       : readSuppressions(options.suppressions));
  for (const std::string& kind : options.disabled) suppressions.push_back({kind});
  INGOT_LET(scratch, ScratchFolder::create());
  INGOT_LET(log, scratch.addFile("check"));
  INGOT_LET(settings, settingsFor(options, log));
  const auto child = Child::run(options.command, settings);
  if (!child) {
    report("{}", child.error().message);
    return Child::statusOf(child.error());
  }

  Verdict verdict{options.command.front(), child->status(), CheckLog::read(log)};
  std::vector<Finding>& findings = verdict.log.findings;
  const int signal = child->signal();
  noteDeath(verdict.command, signal, findings);
  std::ranges::for_each(findings, describeHostCalls);
  verdict.suppressed = suppress(findings, suppressions);
  verdict.gaps = gapsOf(options, verdict);

  std::ranges::for_each(findings, printFinding);
  for (const Suppression& suppression : suppressions) {
    if (!suppression.isUsed && !suppression.origin.empty())
      report("{}: this suppression matched nothing", suppression.origin);
  }
  for (const std::string& line : summarize(verdict)) report("{}", line);
  if (!writeReports(options, verdict)) return kUsageError;
  return verdict.faults() == 0 || signal != 0 ? verdict.status : EXIT_FAILURE;
}

}  // namespace

int checkCommand(const CheckOptions& options) {
  const Result<int> status = check(options);
  if (!status) report("{}", status.error().message);
  return status.value_or(kUsageError);
}

}  // namespace ingot::tools
