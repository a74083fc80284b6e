#include "backends/cuda/memory/transfers.hpp"

#include <algorithm>
#include <cstring>

#include "backends/cuda/waiting.hpp"
#include "support/math.hpp"

namespace ingot::cuda {

namespace {

constexpr uint64_t kWindowBytes = 32 << 20;

constexpr std::string_view kUploading = "read a shared buffer";
constexpr std::string_view kWritingBack = "write back a shared buffer";

// Stores nothing where the two agree, since the program may be writing there. Returns the number of
// bytes that it has looked at, which are the whole granules.
template <class Granule>
size_t storeDifferences(std::span<std::byte> host, const std::byte* before,
                        const std::byte* after) {
  const size_t size = host.size() - host.size() % sizeof(Granule);
  for (size_t at = 0; at < size; at += sizeof(Granule)) {
    if (std::memcmp(before + at, after + at, sizeof(Granule)) != 0)
      std::memcpy(host.data() + at, after + at, sizeof(Granule));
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
  const uint64_t size = copies.mirror.bytes().size();
  if (const CUdeviceptr mirror = copies.mirror.deviceAddress(); mirror != 0) {
    segments_.push_back({copies.device, copies.twin, mirror, mergeSize(size)});
    return {};
  }
  for (uint64_t start = 0; start < size && copies.mirror.isWritable(); start += kWindowBytes)
    INGOT_TRY(writeBackWindow(copies, start, std::min(kWindowBytes, size - start)));
  return {};
}

// The kernel only brings the twin up to date, and says in which chunks it had to. The host compares
// those with what they held before.
Status Transfers::writeBackWindow(const Copies& copies, uint64_t start, uint64_t size) {
  std::vector<uint32_t> flags(divideRoundingUp(size, kBytesPerChangedFlag));
  const uint64_t flagBytes = flags.size() * sizeof(uint32_t);
  INGOT_LET(before, means_.devicePool.allocate(size));
  INGOT_LET(deviceFlags, means_.devicePool.allocate(flagBytes));
  const CUdeviceptr twin = copies.twin + start;
  const Segment segment{copies.device + start, twin, twin, mergeSize(size)};
  const Driver& cuda = driver();
  CUstream stream = means_.stream;
  INGOT_TRY(check(cuda.cuMemcpyDtoDAsync(before.address(), twin, size, stream), kWritingBack));
  INGOT_TRY(check(cuda.cuMemsetD8Async(deviceFlags.address(), 0, flagBytes, stream), kWritingBack));
  INGOT_TRY(means_.merger.enqueue({&segment, 1}, stream, 1, deviceFlags.address()));
  INGOT_TRY(download(flags.data(), deviceFlags.address(), flagBytes));
  INGOT_TRY(check(awaitStream(stream), kWritingBack));

  for (auto run = flags.begin(); (run = std::find(run, flags.end(), 1)) != flags.end();) {
    const uint64_t from = (run - flags.begin()) * kBytesPerChangedFlag;
    run = std::find(run, flags.end(), 0);
    const uint64_t to = std::min<uint64_t>((run - flags.begin()) * kBytesPerChangedFlag, size);
    INGOT_TRY(patch(copies.mirror.bytes().subspan(start + from, to - from), before.address() + from,
                    twin + from));
  }
  return {};
}

Status Transfers::patch(std::span<std::byte> host, CUdeviceptr before, CUdeviceptr after) {
  INGOT_LET(landing, means_.hostPool.allocate(2 * host.size()));
  std::byte* old = means_.hostSlabs.pinnedViewOf(landing.address()).host;
  std::byte* fresh = old + host.size();
  INGOT_TRY(download(old, before, host.size()));
  INGOT_TRY(download(fresh, after, host.size()));
  INGOT_TRY(check(awaitStream(means_.stream), kWritingBack));
  const size_t done = granule_ == 4   ? storeDifferences<uint32_t>(host, old, fresh)
                      : granule_ == 2 ? storeDifferences<uint16_t>(host, old, fresh)
                                      : 0;
  storeDifferences<uint8_t>(host.subspan(done), old + done, fresh + done);
  return {};
}

Status Transfers::download(void* host, CUdeviceptr address, uint64_t size) const {
  return check(driver().cuMemcpyDtoHAsync(host, address, size, means_.stream), kWritingBack);
}

}  // namespace ingot::cuda
