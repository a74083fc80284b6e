#include "backends/cuda/memory/merger.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace ingot::cuda {

namespace {

constexpr const char* kMergePtx =
#include "memory/merge.ptx.inc"
    ;

// As in merge.ptx.
constexpr size_t kSegmentsPerLaunch = 64;
constexpr unsigned kThreadsPerBlock = 256;
constexpr uint64_t kBytesPerBlock = kThreadsPerBlock * kMergeAlignment;

constexpr uint64_t kMaxBlocksPerSegment = 4096;

// Every segment of a launch gets as many blocks as the longest, so long ones go alone.
constexpr uint64_t kLongSegment = 64 * kBytesPerBlock;

// One block takes each entry of a table.
constexpr uint64_t kLongestTableEntry = 8 * kBytesPerBlock;
constexpr uint64_t kLongestInTable = 64 * kLongestTableEntry;
constexpr size_t kEntriesPerLaunch = 0xffff;

constexpr std::string_view kAction = "synchronise a shared buffer";

struct Batch {
  std::array<Segment, kSegmentsPerLaunch> segments;
  unsigned count = 0;
  uint64_t longest = 0;

  void add(const Segment& segment) {
    segments[count++] = segment;
    longest = std::max(longest, segment.size);
  }
};

}  // namespace

Result<Merger> Merger::load(const Context& context) {
  INGOT_LET(module, Module::load(context, kMergePtx, "ingot_merge"));
  return Merger(std::move(module));
}

Status Merger::enqueue(std::span<const Segment> segments, CUstream stream, uint32_t granule,
                       CUdeviceptr changedFlags, CUdeviceptr claim) const {
  const auto flush = [&](Batch& batch) -> Status {
    if (batch.count == 0) return {};
    const uint64_t blocks = std::min(
        divideRoundingUp(std::exchange(batch.longest, 0), kBytesPerBlock), kMaxBlocksPerSegment);
    CUdeviceptr noTable = 0;
    std::array<void*, 5> parameters{batch.segments.data(), &changedFlags, &granule, &noTable,
                                    &claim};
    return check(
        driver().cuLaunchKernel(module_->entry(), blocks, std::exchange(batch.count, 0), 1,
                                kThreadsPerBlock, 1, 1, 0, stream, parameters.data(), nullptr),
        kAction);
  };
  Batch shortOnes;
  Batch longOne;
  for (const Segment& segment : segments) {
    const bool isLong = segment.size >= kLongSegment;
    Batch& batch = isLong ? longOne : shortOnes;
    batch.add(segment);
    if (isLong || batch.count == kSegmentsPerLaunch) INGOT_TRY(flush(batch));
  }
  return flush(shortOnes);
}

bool Merger::addToTable(Segment segment, std::vector<Segment>& table) {
  if (segment.size > kLongestInTable) return false;
  for (uint64_t at = 0; at < segment.size; at += kLongestTableEntry) {
    table.push_back({segment.source + at, segment.twin + at, segment.destination + at,
                     std::min(kLongestTableEntry, segment.size - at)});
  }
  return true;
}

Status Merger::enqueueTable(CUdeviceptr table, size_t length, CUstream stream,
                            uint32_t granule) const {
  Batch unused;
  CUdeviceptr none = 0;
  for (size_t first = 0; first < length; first += kEntriesPerLaunch) {
    CUdeviceptr part = table + first * sizeof(Segment);
    std::array<void*, 5> parameters{unused.segments.data(), &none, &granule, &part, &none};
    INGOT_TRY(check(
        driver().cuLaunchKernel(module_->entry(), 1, std::min(kEntriesPerLaunch, length - first), 1,
                                kThreadsPerBlock, 1, 1, 0, stream, parameters.data(), nullptr),
        kAction));
  }
  return {};
}

}  // namespace ingot::cuda
