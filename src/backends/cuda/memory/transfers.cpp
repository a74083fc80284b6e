#include "backends/cuda/memory/transfers.hpp"

#include <algorithm>
#include <array>

#include "backends/cuda/waiting.hpp"
#include "support/math.hpp"

namespace ingot::cuda {

namespace {

constexpr uint64_t kWindowBytes = 8 << 20;

// The host copies this much in the time that one call of the driver takes.
constexpr uint64_t kMostBytesToGather = 32 << 10;

constexpr std::string_view kUploading = "read a shared buffer";
constexpr std::string_view kWritingBack = "write back a shared buffer";

}  // namespace

Status Transfers::upload(const Copies& copies, uint64_t start, uint64_t end) {
  if (const CUdeviceptr mirror = copies.mirror.deviceAddress(); mirror != 0) {
    jobs_.push_back(
        {mirror + start, copies.twin + start, copies.device + start, mergeSize(end - start)});
    return {};
  }
  for (; start < end; start += kWindowBytes) {
    const uint64_t length = std::min(kWindowBytes, end - start);
    const uint64_t size = mergeSize(length);
    if (windowBytes_ + size > kWindowBytes) INGOT_TRY(flush());
    windowBytes_ += size;
    if (length <= kMostBytesToGather) {
      const std::span bytes = copies.mirror.bytes().subspan(start, length);
      gatheredJobs_.push_back({gathered_.size(), copies.twin + start, copies.device + start, size});
      gathered_.insert(gathered_.end(), bytes.begin(), bytes.end());
      gathered_.resize(mergeSize(gathered_.size()));
      continue;
    }
    INGOT_LET(window, means_.devicePool.allocate(size));
    if (size != length) {
      INGOT_TRY(check(
          driver().cuMemsetD8Async(window.address() + length, 0, size - length, means_.stream),
          kUploading));
    }
    INGOT_TRY(check(driver().cuMemcpyHtoDAsync(window.address(), &copies.mirror.bytes()[start],
                                               length, means_.stream),
                    kUploading));
    jobs_.push_back({window.address(), copies.twin + start, copies.device + start, size});
    windows_.push_back(std::move(window));
  }
  return {};
}

Status Transfers::uploadGathered() {
  if (gathered_.empty()) return {};
  INGOT_LET(window, means_.devicePool.allocate(gathered_.size()));
  INGOT_TRY(check(driver().cuMemcpyHtoDAsync(window.address(), gathered_.data(), gathered_.size(),
                                             means_.stream),
                  kUploading));
  for (MergeJob job : gatheredJobs_) {
    job.source += window.address();
    jobs_.push_back(job);
  }
  windows_.push_back(std::move(window));
  return {};
}

Status Transfers::flush() {
  const Status status = uploadGathered().and_then(
      [&] { return means_.merger.enqueue(jobs_, means_.stream, granule_); });
  gathered_.clear();
  gatheredJobs_.clear();
  jobs_.clear();
  windows_.clear();
  windowBytes_ = 0;
  return status;
}

Status Transfers::writeBack(std::span<const Copies> buffers) {
  std::vector<const Copies*> unpinned;
  for (const Copies& copies : buffers) {
    if (const MergeJob whole = copies.toMirror(); whole.destination != 0) {
      jobs_.push_back(whole);
    } else if (copies.mirror.isWritable()) {
      unpinned.push_back(&copies);
    }
  }
  if (unpinned.empty()) return {};
  INGOT_LET(runs, findChangedRuns(unpinned));
  for (auto first = runs.begin(); first != runs.end();) {
    uint64_t bytes = 0;
    auto last = first;
    for (; last != runs.end() && bytes < kWindowBytes; ++last) bytes += mergeSize(last->size());
    INGOT_TRY(patch({std::exchange(first, last), last}, bytes));
  }
  return {};
}

Result<std::vector<Transfers::Run>> Transfers::findChangedRuns(
    std::span<const Copies* const> buffers) {
  const auto flagsOf = [](const Copies* copies) {
    return divideRoundingUp(copies->range.size(), kBytesPerChangedFlag);
  };
  size_t count = 0;
  for (const Copies* copies : buffers) count += flagsOf(copies);
  std::vector<uint8_t> flags(count);
  INGOT_LET(deviceFlags, means_.devicePool.allocate(count));
  CUdeviceptr place = deviceFlags.address();
  INGOT_TRY(check(driver().cuMemsetD8Async(place, 0, count, means_.stream), kWritingBack));
  for (const Copies* copies : buffers) {
    const MergeJob whole = copies->toMirror();
    INGOT_TRY(means_.merger.enqueue({&whole, 1}, means_.stream, 1, place));
    place += flagsOf(copies);
  }
  INGOT_TRY(download(flags.data(), deviceFlags.address(), count));
  INGOT_TRY(check(awaitStream(means_.stream), kWritingBack));

  std::vector<Run> runs;
  const uint8_t* end = flags.data();
  for (const Copies* copies : buffers) {
    const uint8_t* first = std::exchange(end, end + flagsOf(copies));
    for (const uint8_t* flag = first; (flag = std::find(flag, end, 1)) != end; ++flag) {
      const uint64_t start = copies->range.start + (flag - first) * kBytesPerChangedFlag;
      const bool continues = !runs.empty() && runs.back().copies == copies &&
                             runs.back().end == start && start % kWindowBytes != 0;
      if (!continues) runs.push_back({copies, start});
      runs.back().end = std::min(start + kBytesPerChangedFlag, copies->range.end);
    }
  }
  return runs;
}

// The runs of the twin are gathered before and after they are brought up to date, and the host
// compares the two. A merge whose twin is its destination is a copy.
Status Transfers::patch(std::span<const Run> runs, uint64_t bytes) {
  INGOT_LET(gathered, means_.devicePool.allocate(2 * bytes));
  INGOT_LET(landing, means_.hostPool.allocate(2 * bytes));
  std::byte* const landed = means_.hostSlabs.pinnedViewOf(landing.address()).host;
  std::array<std::vector<MergeJob>, 3> steps;
  std::vector<Patch> patches;
  uint64_t offset = 0;
  for (const Run& run : runs) {
    const uint64_t size = mergeSize(run.size());
    const CUdeviceptr place = gathered.address() + offset;
    const CUdeviceptr twin = run.copies->twin + run.start;
    steps[0].push_back({twin, place, place, size});
    steps[1].push_back({run.copies->device + run.start, twin, twin, size});
    steps[2].push_back({twin, place + bytes, place + bytes, size});
    patches.push_back({run.copies->mirror.bytes().subspan(run.start, run.size()), landed + offset,
                       landed + bytes + offset});
    offset += size;
  }
  for (const auto& step : steps) INGOT_TRY(means_.merger.enqueue(step, means_.stream));
  INGOT_TRY(download(landed, gathered.address(), 2 * bytes));
  for (const Run& run : runs) run.copies->mirror.expectWrites({run.start, run.end});
  INGOT_TRY(check(awaitStream(means_.stream), kWritingBack));
  means_.patcher.apply(patches, granule_);
  return {};
}

Status Transfers::download(void* host, CUdeviceptr address, uint64_t size) const {
  return check(driver().cuMemcpyDtoHAsync(host, address, size, means_.stream), kWritingBack);
}

}  // namespace ingot::cuda
