#include "backends/cuda/memory/transfers.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "backends/cuda/waiting.hpp"
#include "support/math.hpp"

namespace ingot::cuda {

namespace {

constexpr uint64_t kWindowBytes = 8 << 20;

constexpr std::string_view kUploading = "read a shared buffer";
constexpr std::string_view kWritingBack = "write back a shared buffer";

// Stores nothing where the two agree, since the program may be writing there. Returns the number of
// bytes that it has looked at, which are the whole granules.
template <class Granule>
size_t storeDifferences(std::span<std::byte> host, const std::byte* before,
                        const std::byte* after) {
  constexpr size_t kBlock = 256;
  const auto differs = [&](size_t at) {
    return std::memcmp(before + at, after + at, sizeof(Granule)) != 0;
  };
  const size_t size = host.size() - host.size() % sizeof(Granule);
  for (size_t start = 0; start < size; start += kBlock) {
    const size_t end = std::min(start + kBlock, size);
    uint32_t count = 0;
    for (size_t at = start; at < end; at += sizeof(Granule)) count += differs(at) ? 1 : 0;
    if (count * sizeof(Granule) == end - start) {
      std::memcpy(host.data() + start, after + start, end - start);
      continue;
    }
    for (size_t at = start; at < end && count != 0; at += sizeof(Granule)) {
      if (differs(at)) std::memcpy(host.data() + at, after + at, sizeof(Granule));
    }
  }
  return size;
}

}  // namespace

Status Transfers::upload(const Copies& copies, uint64_t start, uint64_t end) {
  if (const CUdeviceptr mirror = copies.mirror.deviceAddress(); mirror != 0) {
    segments_.push_back(
        {mirror + start, copies.twin + start, copies.device + start, mergeSize(end - start)});
    return {};
  }
  for (; start < end; start += kWindowBytes) {
    const uint64_t length = std::min(kWindowBytes, end - start);
    const uint64_t size = mergeSize(length);
    if (windowBytes_ + size > kWindowBytes) INGOT_TRY(flush());
    INGOT_LET(window, means_.devicePool.allocate(size));
    if (size != length) {
      INGOT_TRY(check(
          driver().cuMemsetD8Async(window.address() + length, 0, size - length, means_.stream),
          kUploading));
    }
    INGOT_TRY(check(driver().cuMemcpyHtoDAsync(window.address(), &copies.mirror.bytes()[start],
                                               length, means_.stream),
                    kUploading));
    segments_.push_back({window.address(), copies.twin + start, copies.device + start, size});
    windows_.push_back(std::move(window));
    windowBytes_ += size;
  }
  return {};
}

Status Transfers::flush() {
  const Status status = means_.merger.enqueue(segments_, means_.stream, granule_);
  segments_.clear();
  windows_.clear();
  windowBytes_ = 0;
  return status;
}

Status Transfers::writeBack(const Copies& copies) {
  if (const Segment whole = copies.toMirror(); whole.destination != 0) {
    segments_.push_back(whole);
    return {};
  }
  if (!copies.mirror.isWritable()) return {};
  INGOT_LET(runs, findChangedRuns(copies));
  for (auto first = runs.begin(); first != runs.end();) {
    uint64_t bytes = 0;
    auto last = first;
    for (; last != runs.end() && bytes < kWindowBytes; ++last)
      bytes += mergeSize(last->second - last->first);
    INGOT_TRY(patch(copies, {std::exchange(first, last), last}, bytes));
  }
  return {};
}

Result<Transfers::Runs> Transfers::findChangedRuns(const Copies& copies) {
  std::vector<uint8_t> flags(divideRoundingUp(copies.range.size(), kBytesPerChangedFlag));
  INGOT_LET(deviceFlags, means_.devicePool.allocate(flags.size()));
  const Segment whole = copies.toMirror();
  INGOT_TRY(check(driver().cuMemsetD8Async(deviceFlags.address(), 0, flags.size(), means_.stream),
                  kWritingBack));
  INGOT_TRY(means_.merger.enqueue({&whole, 1}, means_.stream, 1, deviceFlags.address()));
  INGOT_TRY(download(flags.data(), deviceFlags.address(), flags.size()));
  INGOT_TRY(check(awaitStream(means_.stream), kWritingBack));

  Runs runs;
  for (auto flag = flags.begin(); (flag = std::find(flag, flags.end(), 1)) != flags.end(); ++flag) {
    const uint64_t start = copies.range.start + (flag - flags.begin()) * kBytesPerChangedFlag;
    if (runs.empty() || runs.back().second != start || start % kWindowBytes == 0)
      runs.emplace_back(start, 0);
    runs.back().second = std::min(start + kBytesPerChangedFlag, copies.range.end);
  }
  return runs;
}

// The runs of the twin are gathered before and after they are brought up to date, and the host
// compares the two. A merge whose twin is its destination is a copy.
Status Transfers::patch(const Copies& copies, std::span<const Runs::value_type> runs,
                        uint64_t bytes) {
  INGOT_LET(gathered, means_.devicePool.allocate(2 * bytes));
  INGOT_LET(landing, means_.hostPool.allocate(2 * bytes));
  std::array<std::vector<Segment>, 3> steps;
  CUdeviceptr place = gathered.address();
  for (const auto& [start, end] : runs) {
    const uint64_t size = mergeSize(end - start);
    const CUdeviceptr twin = copies.twin + start;
    steps[0].push_back({twin, place, place, size});
    steps[1].push_back({copies.device + start, twin, twin, size});
    steps[2].push_back({twin, place + bytes, place + bytes, size});
    place += size;
  }
  for (const auto& step : steps) INGOT_TRY(means_.merger.enqueue(step, means_.stream));
  std::byte* old = means_.hostSlabs.pinnedViewOf(landing.address()).host;
  INGOT_TRY(download(old, gathered.address(), 2 * bytes));
  INGOT_TRY(check(awaitStream(means_.stream), kWritingBack));

  for (const auto& [start, end] : runs) {
    const std::span host = copies.mirror.bytes().subspan(start, end - start);
    const std::byte* fresh = old + bytes;
    const size_t done = granule_ == 4   ? storeDifferences<uint32_t>(host, old, fresh)
                        : granule_ == 2 ? storeDifferences<uint16_t>(host, old, fresh)
                                        : 0;
    storeDifferences<uint8_t>(host.subspan(done), old + done, fresh + done);
    old += mergeSize(host.size());
  }
  return {};
}

Status Transfers::download(void* host, CUdeviceptr address, uint64_t size) const {
  return check(driver().cuMemcpyDtoHAsync(host, address, size, means_.stream), kWritingBack);
}

}  // namespace ingot::cuda
