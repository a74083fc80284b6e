#include "runtime/checks/finding_log.hpp"

#include <fmt/ranges.h>

namespace ingot::runtime {

std::string describeFrames(const abi::Site& site) {
  std::string text;
  for (const auto& [file, line, function] : site.frames)
    text += fmt::format("\n  {} {}:{}, in {}", text.empty() ? "at" : "from", file, line, function);
  return text;
}

Finding findingAt(const char* kind, const Pipeline& pipeline, const abi::Site& site,
                  const std::string& what, const ThreadPlace& place) {
  const std::string& kernel = pipeline.recipe().kernel.linkedName();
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

Finding* FindingLog::add(const char* kind, const abi::Site* site, const abi::Site* other) {
  const auto [found, isNew] = places_.try_emplace({kind, site, other}, findings_.size());
  if (isNew) return &findings_.emplace_back();
  ++findings_[found->second].count;
  return nullptr;
}

Finding FindingLog::describe(const char* kind, const Action& access,
                             const std::string& remark) const {
  std::string target = access.site->isInGroupMemory ? "of threadgroup memory" : "that were set";
  if (const auto buffer = group_.pipeline->device().allocations().find(access.address))
    target =
        fmt::format("at offset {} of {}", access.address - buffer->address(), buffer->describe());
  return findingAt(
      kind, *group_.pipeline, *access.site,
      fmt::format("{} {} bytes {}{}", verbOf(*access.site), access.bytes, target, remark),
      group_.placeOf(access.thread));
}

void FindingLog::note(const char* kind, const Action& action, const char* what,
                      const Text& remark) {
  Finding* finding = add(kind, action.site);
  if (finding == nullptr) return;
  *finding = findingAt(kind, *group_.pipeline, *action.site, what, group_.placeOf(action.thread));
  if (remark) finding->message += remark();
}

void FindingLog::noteAccess(const char* kind, const Action& access, const Text& remark) {
  if (Finding* finding = add(kind, access.site)) *finding = describe(kind, access, remark());
}

void FindingLog::noteConflict(const char* kind, const Action& access, const abi::Site& other,
                              const Text& who) {
  Finding* finding = add(kind, access.site, &other);
  if (finding == nullptr) return;
  *finding = describe(kind, access, "");
  finding->message += fmt::format("\n  and, with no barrier between, {} {} them{}", who(),
                                  verbOf(other), describeFrames(other));
  // Either side may have come first.
  const std::string theirs = verbOf(other) + describeFrames(other);
  finding->identity = std::min(finding->identity, theirs) + std::max(finding->identity, theirs);
}

void FindingLog::report() const {
  for (const Finding& finding : findings_) reportFinding(finding);
}

}  // namespace ingot::runtime
