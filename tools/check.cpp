#include <fnmatch.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <sstream>

#include "child.hpp"
#include "commands.hpp"
#include "files/disk.hpp"
#include "support/findings.hpp"
#include "support/report.hpp"

namespace ingot::tools {
namespace {

constexpr int kPollMilliseconds = 50;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct Suppression {
  std::string kind;
  std::string kernel = "*";
  std::string place = "*";

  bool covers(const Finding& finding) const {
    const auto matches = [](const std::string& pattern, const std::string& text) {
      return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
    };
    return matches(kind, finding.kind) && matches(kernel, finding.kernel) &&
           matches(place, fmt::format("{}:{}", finding.file, finding.line));
  }
};

Result<std::vector<Suppression>> suppressionsOf(const CheckOptions& options) {
  std::vector<Suppression> all;
  all.reserve(options.disabled.size());
  for (const std::string& kind : options.disabled) all.push_back({kind});
  if (options.suppressions.empty()) return all;
  INGOT_LET(text, files::readFile(options.suppressions));
  std::istringstream lines(
      text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  size_t number = 0;
  for (std::string line; ++number, std::getline(lines, line);) {
    Suppression suppression;
    std::istringstream words(line.substr(0, line.find('#')));
    if (!(words >> suppression.kind)) continue;
    if (suppression.kind != "*" && std::ranges::count(kFindingKinds, suppression.kind) == 0)
      return invalid(R"({}:{}: "{}" is no kind of finding)", options.suppressions, number,
                     suppression.kind);
    // A file's name may have spaces.
    if (std::string rest; words >> suppression.kernel && std::getline(words >> std::ws, rest))
      suppression.place = rest.substr(0, rest.find_last_not_of(" \t\r") + 1);
    all.push_back(std::move(suppression));
  }
  return all;
}

int runCommand(const CheckOptions& options, const std::string& findingsFile) {
  auto child = Child::start(
      options.command,
      {{kFindingsVariable, findingsFile},
       {kStrictVariable, options.isStrict ? "1" : ""},
       {kGroupLimitVariable, options.maxGroupSize != 0 ? std::to_string(options.maxGroupSize) : ""},
       {"INGOT_DEVICE", "cpu"},
       {"INGOT_CPU_EXECUTOR", "vector"}},
      [] {});
  if (!child) {
    report("{}", child.error().message);
    return Child::statusOf(child.error());
  }
  while (!child->isDone()) poll(nullptr, 0, kPollMilliseconds);
  return child->status();
}

Result<int> check(const CheckOptions& options) {
  INGOT_LET(suppressions, suppressionsOf(options));
  std::error_code ignored;  // Making the file then fails, and says why.
  std::string path = std::filesystem::absolute(std::filesystem::temp_directory_path(ignored) /
                                               "ingot-check-XXXXXX");
  const int file = mkstemp(path.data());
  if (file < 0) return fail(ErrorKind::Internal, "cannot make {}: {}", path, std::strerror(errno));
  close(file);
  const int status = runCommand(options, path);
  const auto text = files::readFile(path);
  unlink(path.c_str());
  INGOT_TRY(text);

  std::vector<Finding> findings = parseFindings(*text);
  const size_t hidden = std::erase_if(findings, [&](const Finding& finding) {
    return std::ranges::any_of(suppressions,
                               [&](const Suppression& known) { return known.covers(finding); });
  });
  std::ranges::for_each(findings, printFinding);
  const size_t warnings = std::ranges::count_if(findings, &Finding::isWarning);
  const auto counted = [](size_t count, const char* noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  };
  report("{}{}{}", counted(findings.size() - warnings, "finding"),
         warnings != 0 ? ", " + counted(warnings, "warning") : "",
         hidden != 0 ? fmt::format(", and {} suppressed", hidden) : "");
  if (!options.json.empty()) INGOT_TRY(files::writeFile(options.json, toJson(findings)));
  return findings.size() == warnings ? status : EXIT_FAILURE;
}

}  // namespace

int checkCommand(const CheckOptions& options) {
  const Result<int> status = check(options);
  if (!status) report("{}", status.error().message);
  return status.value_or(kUsageError);
}

}  // namespace ingot::tools
