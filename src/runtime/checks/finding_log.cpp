#include "runtime/checks/finding_log.hpp"

#include <fmt/ranges.h>

#include <utility>

namespace ingot::runtime {

std::string describeFrames(const abi::Site& site) {
  std::string text;
  for (const auto& [file, line, function] : site.frames)
    text += fmt::format("\n  {} {}:{}, in {}", text.empty() ? "at" : "from", file, line, function);
  return text;
}

Finding findingAt(const char* kind, const std::string& kernel, const abi::Site& site,
                  std::string_view what, const ThreadPlace& place) {
  const auto frame = site.frames.empty() ? abi::Site::Frame{} : site.frames.front();
  return {kind,
          kernel,
          frame.file,
          frame.line,
          verbOf(site) + describeFrames(site),
          fmt::format("kernel {} {}{}\n  in thread ({}) of threadgroup ({})", kernel, what,
                      describeFrames(site), fmt::join(place.thread, ", "),
                      fmt::join(place.group, ", "))};
}

Finding describeFalseAssertion(const std::string& kernel, const abi::Site& site,
                               const ThreadPlace& place) {
  Finding finding = findingAt("assertion", kernel, site,
                              fmt::format("asserts `{}`, which is false", site.text), place);
  finding.identity += site.text;
  return finding;
}

void addRival(Finding& finding, const abi::Site& rival, const std::string& who) {
  finding.message +=
      fmt::format("\n  and, {} {} them{}", who, verbOf(rival), describeFrames(rival));
  // Either side may have come first.
  const std::string theirs = verbOf(rival) + describeFrames(rival);
  finding.identity = std::min(finding.identity, theirs) + std::max(finding.identity, theirs);
  if (rival.frames.empty()) return;
  const bool hasOwnPlace = finding.line != 0;
  (hasOwnPlace ? finding.otherFile : finding.file) = rival.frames.front().file;
  (hasOwnPlace ? finding.otherLine : finding.line) = rival.frames.front().line;
}

Finding* FindingLog::add(const char* kind, const Action& action, const abi::Site* other) {
  const auto [found, isNew] = places_.try_emplace(
      {kind, action.site, other, group_.arguments->slotAt(action.address)}, findings_.size());
  if (isNew) return &findings_.emplace_back();
  ++findings_[found->second].count;
  return nullptr;
}

Finding FindingLog::describe(const char* kind, const Action& access,
                             const std::string& remark) const {
  const std::string target = access.site->isInGroupMemory
                                 ? "of threadgroup memory"
                                 : group_.arguments->describeAddress(access.address);
  return findingAt(
      kind, group_.arguments->kernel(), *access.site,
      fmt::format("{} {} bytes {}{}", verbOf(*access.site), access.bytes, target, remark),
      group_.placeOf(access.thread));
}

void FindingLog::note(const char* kind, const Action& action, std::string_view what,
                      const Text& remark) {
  Finding* finding = add(kind, action);
  if (finding == nullptr) return;
  *finding = findingAt(kind, group_.arguments->kernel(), *action.site, what,
                       group_.placeOf(action.thread));
  if (remark) finding->message += remark();
}

void FindingLog::noteFalseAssertion(const Action& action) {
  if (Finding* finding = add("assertion", action)) {
    *finding = describeFalseAssertion(group_.arguments->kernel(), *action.site,
                                      group_.placeOf(action.thread));
  }
}

void FindingLog::noteMisaligned(const Action& access) {
  Finding* finding = add("misaligned", access);
  if (finding == nullptr) return;
  const abi::Site& site = *access.site;
  // The site of a value's first piece has the size of the whole as its text.
  const std::string size = site.text.empty() ? fmt::format("{} bytes", access.bytes) : site.text;
  *finding =
      findingAt("misaligned", group_.arguments->kernel(), site,
                fmt::format("{} {} {}, which is no multiple of {}", verbOf(site), size,
                            group_.arguments->describeAddress(access.address), site.alignment),
                group_.placeOf(access.thread));
}

void FindingLog::noteAccess(const char* kind, const Action& access, const Text& remark) {
  if (Finding* finding = add(kind, access)) *finding = describe(kind, access, remark());
}

void FindingLog::noteConflict(const char* kind, const Action& access, const abi::Site& other,
                              const Text& who) {
  Finding* finding = add(kind, access, &other);
  if (finding == nullptr) return;
  *finding = describe(kind, access, "");
  addRival(*finding, other, who());
}

std::vector<Finding> FindingLog::take() {
  for (const auto& [place, index] : std::exchange(places_, {}))
    findings_[index].identity += fmt::format(" {}", std::get<uint32_t>(place));
  return std::exchange(findings_, {});
}

}  // namespace ingot::runtime
