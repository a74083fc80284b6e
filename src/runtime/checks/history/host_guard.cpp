#include "runtime/checks/history/host_guard.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "runtime/checks/finding_log.hpp"
#include "runtime/checks/races/site_table.hpp"
#include "support/math.hpp"

namespace ingot::runtime {
namespace {

using Range = HostGuard::Range;

constexpr int kOpen = PROT_READ | PROT_WRITE;

Range pagesOf(Range range) {
  const uint64_t size = getpagesize();
  return {range.begin - range.begin % size, alignUp(range.end, size)};
}

bool protect(Range range, int protection) {
  return mprotect(reinterpret_cast<void*>(range.begin), range.end - range.begin, protection) == 0;
}

// The program's threads may be writing to a page while it is copied or compared. That is no race of
// theirs, and at worst hides a write.
[[gnu::no_sanitize("thread")]] std::byte peek(uint64_t address) {
  return *reinterpret_cast<const volatile std::byte*>(address);
}

// Many passes touch the same pages, and each protection is a system call.
std::vector<Range> merged(std::vector<Range> ranges) {
  std::ranges::sort(ranges);
  std::vector<Range> result;
  for (const Range& range : ranges) {
    if (result.empty() || !result.back().overlaps(range)) result.push_back(range);
    result.back().end = std::max(result.back().end, range.end);
  }
  return result;
}

}  // namespace

void HostRace::report(const CallStack* stack) const {
  const KnownSite& known = siteNumbered(trace->site());
  const char* verb = isWrite ? "writes" : "reads";
  Finding finding{
      .kind = "host-race",
      .kernel = known.kernel,
      .identity = verb,
      .message = fmt::format("the host {} bytes {}, and has not waited for {}", verb,
                             describeAddress(*pass->device, address), pass->commandBuffer)};
  addRival(finding, known.site, "in that, " + known.describeOwner());
  // The host's line is the one to mend, so it takes the kernel's place if it is known.
  finding.otherFile = finding.file;
  finding.otherLine = finding.line;
  finding.calls.push_back({isWrite ? "written" : "read",
                           stack != nullptr ? stack->frames() : std::vector<HostFrame>()});
  finding.calls.push_back({"committed", pass->commit.frames()});
  if (const auto& frames = finding.calls.front().frames; !frames.empty())
    finding.identity += std::to_string(frames.front().address);
  reportFinding(finding);
}

void HostGuard::close(const std::multiset<Range>& spared) {
  std::vector<Range> touched;
  std::vector<Range> written;
  for (const auto& pass : passes_) {
    for (const Pass::Reach& reach : pass->reaches) {
      const auto add = [&](std::vector<Range>& ranges, uint64_t begin, uint64_t end) {
        Range pages = pagesOf({begin, end});
        pages.end = std::min(pages.end, reach.protectableEnd);
        const auto overlaps = [&](Range other) { return other.overlaps(pages); };
        if (pages.begin < pages.end && std::ranges::none_of(spared, overlaps))
          ranges.push_back(pages);
      };
      if (reach.buffer.expired()) continue;
      add(touched, reach.begin, reach.end);
      add(written, reach.writtenBegin, reach.writtenEnd);
    }
  }
  touched.insert(touched.end(), written.begin(), written.end());
  closed_ = merged(std::move(touched));
  for (const Range& range : closed_) protect(range, PROT_READ);
  for (const Range& range : merged(std::move(written))) protect(range, PROT_NONE);
}

std::vector<HostRace> HostGuard::open() {
  for (const Range& range : std::exchange(closed_, {})) protect(range, kOpen);
  std::vector<HostRace> races;
  for (const auto& [page, before] : std::exchange(copies_, {})) {
    for (size_t offset = 0; offset < before.size(); ++offset) {
      if (peek(page + offset) == before[offset]) continue;
      const auto race = findRace({page + offset, page + offset + 1}, /*isWrite=*/true);
      if (!race) continue;
      races.push_back(*race);
      break;
    }
  }
  return races;
}

void HostGuard::forget(Range range) {
  std::erase_if(closed_,
                [&](Range pages) { return pages.overlaps(range) && protect(pages, kOpen); });
  copies_.erase(copies_.lower_bound(range.begin), copies_.lower_bound(range.end));
}

bool HostGuard::protects(Range range) const {
  return std::ranges::any_of(closed_, [&](Range pages) { return pages.overlaps(range); });
}

std::optional<HostRace> HostGuard::findRace(Range range, bool isWrite) const {
  std::optional<HostRace> race;
  for (const auto& pass : passes_) {
    for (const Pass::Reach& reach : pass->reaches) {
      const Range common{std::max(range.begin, reach.begin), std::min(range.end, reach.end)};
      if (common.begin >= common.end || reach.buffer.expired()) continue;
      forEachLine(common.begin, common.end - common.begin, [&](uint64_t line, ByteSet bytes) {
        const ShadowMemory::Page* page = race ? nullptr : pass->footprint.find(line);
        if (page == nullptr) return;
        for (const Trace* trace = page->tracesAt(line); trace != nullptr; trace = trace->next) {
          if ((trace->bytes & bytes) != 0 && (isWrite || writes(trace->kind())))
            race = {pass, trace, line + std::countr_zero(trace->bytes & bytes), isWrite};
        }
      });
    }
  }
  return race;
}

void HostGuard::letThrough(uint64_t address, bool isWrite) {
  const Range page = pagesOf({address, address + 1});
  // Linux allows only so many mappings, and each page that differs from its neighbours is one.
  if (!protect(page, kOpen)) return forget(page);
  // A page with a race on it has been reported, and one that no pass has touched can have none.
  if (findRace({address, address + 1}, isWrite) || !findRace(page, /*isWrite=*/true)) return;
  const auto [copy, isNew] = copies_.try_emplace(page.begin, page.end - page.begin);
  if (!isNew) return;
  uint64_t next = page.begin;
  for (std::byte& byte : copy->second) byte = peek(next++);
}

}  // namespace ingot::runtime
