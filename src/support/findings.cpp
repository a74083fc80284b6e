#include "support/findings.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/report.hpp"

namespace ingot {
namespace {

std::atomic<bool> hasPrinted;

using Json = nlohmann::ordered_json;

Json describe(const Finding& finding) {
  return {{"kind", finding.kind}, {"kernel", finding.kernel},   {"file", finding.file},
          {"line", finding.line}, {"message", finding.message}, {"count", finding.count}};
}

std::string textOf(const Json& json, int indent) {
  return json.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

bool isUnderCheck() { return !Config::initial().findingsFile.empty(); }

bool isStrict() { return Config::initial().checksStrictly; }

unsigned groupSizeToWarnAbove() { return Config::initial().groupSizeToWarnAbove; }

bool checksApi() { return isUnderCheck() || Config::initial().checksApi; }

void reportMisuse(const char* kind, const std::string& message, const std::string& kernel) {
  if (checksApi())
    reportFinding({.kind = kind, .kernel = kernel, .identity = message, .message = message});
}

void noteRefusal(const std::string& message) {
  if (isUnderCheck()) reportMisuse("api-misuse", message);
}

void reportFinding(const Finding& finding) {
  const std::string path = Config::read().value_or(Config::initial()).findingsFile;
  if (!path.empty()) {
    Json json = describe(finding);
    json["identity"] = finding.identity;
    // One write, so that the lines of several processes stay whole.
    const std::string line = textOf(json, -1);
    const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    const bool isWritten = write(file, line.data(), line.size()) == std::ssize(line);
    close(file);
    if (isWritten) return;
  }
  printFinding(finding);
}

bool hasPrintedFinding() { return hasPrinted; }

void printFinding(const Finding& finding) {
  hasPrinted = true;
  report("{}{}: {}{}", finding.isWarning() ? "warning: " : "", finding.kind, finding.message,
         finding.count > 1 ? fmt::format("\n  seen {} times", finding.count) : "");
}

std::vector<Finding> parseFindings(const std::string& text) {
  std::vector<Finding> findings;
  std::map<std::array<std::string, 3>, size_t> places;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const Json json = Json::parse(line, nullptr, /*allow_exceptions=*/false);
    if (!json.is_object()) continue;
    const Finding finding{json.value("kind", ""),          json.value("kernel", ""),
                          json.value("file", ""),          json.value("line", 0U),
                          json.value("identity", ""),      json.value("message", ""),
                          json.value("count", uint64_t{1})};
    const auto [place, isNew] =
        places.try_emplace({finding.kind, finding.kernel, finding.identity}, findings.size());
    if (isNew) {
      findings.push_back(finding);
    } else {
      findings[place->second].count += finding.count;
    }
  }
  return findings;
}

std::string toJson(const std::vector<Finding>& findings) {
  Json json{{"findings", Json::array()}, {"warnings", Json::array()}};
  for (const Finding& finding : findings)
    json[finding.isWarning() ? "warnings" : "findings"].push_back(describe(finding));
  return textOf(json, 2);
}

}  // namespace ingot
