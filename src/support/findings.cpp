#include "support/findings.hpp"

#include <atomic>
#include <unordered_set>
#include <utility>

#include "support/check_log.hpp"
#include "support/mutex.hpp"
#include "support/report.hpp"

namespace ingot {
namespace {

std::atomic<bool> hasPrinted;
[[gnu::tls_model("initial-exec")]] thread_local constinit FindingScope* scope = nullptr;

bool isInCheckingScope() {
  return scope != nullptr && scope->checks != FindingScope::Checks::AsItIs;
}

}  // namespace

FindingScope::FindingScope(Checks checks) : checks(checks), outer_(std::exchange(scope, this)) {}

FindingScope::~FindingScope() { scope = outer_; }

bool isUnderCheck() {
  static const bool isAlways = !Config::initial().findingsFile.empty();
  return isAlways || isInCheckingScope();
}

bool findsNan() {
  return Config::initial().findsNan ||
         (scope != nullptr && scope->checks == FindingScope::Checks::AllAndNan);
}

bool checksApi() {
  static const bool isAlways =
      Config::initial().checksApi || !Config::initial().findingsFile.empty();
  return isAlways || isInCheckingScope();
}

void reportMisuse(const char* kind, const std::string& message, const std::string& kernel) {
  if (!checksApi()) return;
  Finding finding{.kind = kind, .kernel = kernel, .identity = message, .message = message};
  if (isUnderCheck()) finding.calls.push_back({"called", CallStack::capture().frames()});
  reportFinding(finding);
}

void noteRefusal(const std::string& message) {
  if (isUnderCheck()) reportMisuse("api-misuse", message);
}

void reportFinding(const Finding& finding) {
  if (scope != nullptr) return scope->findings.push_back(finding);
  if (logFinding(finding)) return;
  if (isFirstMention(finding.kind + finding.kernel + finding.identity)) printFinding(finding);
}

bool hasPrintedFinding() { return hasPrinted; }

void printFinding(const Finding& finding) {
  hasPrinted = true;
  report("{}{}: {}{}", finding.isWarning() ? "warning: " : "", finding.kind, finding.message,
         finding.count > 1 ? fmt::format("\n  seen {} times", finding.count) : "");
}

bool isFirstMention(const std::string& text) {
  constexpr size_t kMostRemembered = 1 << 16;
  static constinit Mutex mutex;
  static auto& known = *new std::unordered_set<size_t>;
  const Lock lock(mutex);
  if (known.size() == kMostRemembered) known.clear();
  return known.insert(std::hash<std::string>()(text)).second;
}

}  // namespace ingot
