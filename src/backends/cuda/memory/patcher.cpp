#include "backends/cuda/memory/patcher.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "support/host_limits.hpp"
#include "support/processor/differing_bytes.hpp"

namespace ingot::cuda {

namespace {

// One core takes about as long over a piece as another does to wake up.
constexpr size_t kPieceBytes = 256 << 10;
constexpr size_t kLeastBytesToShare = 4 * kPieceBytes;
constexpr unsigned kMostThreads = 8;

// Returns the number of bytes that it has looked at, which are the whole granules.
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

void applyOne(const Patch& patch, uint32_t granule) {
  const auto& [host, before, after] = patch;
  if (storeDifferingBytesByMask(host, before, after)) return;
  const size_t done = granule == 4   ? storeDifferences<uint32_t>(host, before, after)
                      : granule == 2 ? storeDifferences<uint16_t>(host, before, after)
                                     : 0;
  storeDifferences<uint8_t>(host.subspan(done), before + done, after + done);
}

}  // namespace

Patcher::Patcher() : threads_(std::clamp(usableProcessors() / 2, 1U, kMostThreads)) {}

void Patcher::apply(std::span<const Patch> patches, uint32_t granule) {
  std::vector<Patch> pieces;
  size_t bytes = 0;
  for (const auto& [host, before, after] : patches) {
    bytes += host.size();
    for (size_t at = 0; at < host.size(); at += kPieceBytes) {
      pieces.push_back(
          {host.subspan(at, std::min(kPieceBytes, host.size() - at)), before + at, after + at});
    }
  }
  if (bytes < kLeastBytesToShare) {
    for (const Patch& piece : pieces) applyOne(piece, granule);
    return;
  }
  threads_.run(pieces.size(), ThreadPool::Items::Independent, [&](ThreadPool::Job& job) {
    while (const auto claimed = job.claim()) {
      for (uint64_t index = claimed->begin; index < claimed->end; ++index)
        applyOne(pieces[index], granule);
    }
  });
}

}  // namespace ingot::cuda
