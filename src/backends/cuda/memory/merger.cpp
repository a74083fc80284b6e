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
constexpr size_t kJobsPerLaunch = 64;
constexpr unsigned kThreadsPerBlock = 256;
constexpr uint64_t kBytesPerBlock = kThreadsPerBlock * kMergeAlignment;

constexpr uint64_t kMaxBlocksPerJob = 4096;

// Every job of a launch gets as many blocks as the longest, so long ones go alone.
constexpr uint64_t kLongJob = 64 * kBytesPerBlock;

// One block takes each entry of a table.
constexpr uint64_t kLongestTableEntry = 8 * kBytesPerBlock;
constexpr uint64_t kLongestInTable = 64 * kLongestTableEntry;
constexpr size_t kEntriesPerLaunch = 0xffff;

constexpr std::string_view kAction = "synchronise a shared buffer";

struct Batch {
  std::array<MergeJob, kJobsPerLaunch> jobs;
  unsigned count = 0;
  uint64_t longest = 0;

  void add(const MergeJob& job) {
    jobs[count++] = job;
    longest = std::max(longest, job.size);
  }
};

}  // namespace

Result<Merger> Merger::load(const Context& context) {
  INGOT_LET(module, Module::load(context, kMergePtx, "ingot_merge"));
  return Merger(std::move(module));
}

Status Merger::enqueue(std::span<const MergeJob> jobs, CUstream stream, uint32_t granule,
                       CUdeviceptr changedFlags, CUdeviceptr claim) const {
  const auto flush = [&](Batch& batch) -> Status {
    if (batch.count == 0) return {};
    const uint64_t blocks = std::min(
        divideRoundingUp(std::exchange(batch.longest, 0), kBytesPerBlock), kMaxBlocksPerJob);
    CUdeviceptr noTable = 0;
    std::array<void*, 5> parameters{batch.jobs.data(), &changedFlags, &granule, &noTable, &claim};
    return check(
        driver().cuLaunchKernel(module_->entry(), blocks, std::exchange(batch.count, 0), 1,
                                kThreadsPerBlock, 1, 1, 0, stream, parameters.data(), nullptr),
        kAction);
  };
  Batch shortOnes;
  Batch longOne;
  for (const MergeJob& job : jobs) {
    const bool isLong = job.size >= kLongJob;
    Batch& batch = isLong ? longOne : shortOnes;
    batch.add(job);
    if (isLong || batch.count == kJobsPerLaunch) INGOT_TRY(flush(batch));
  }
  return flush(shortOnes);
}

bool Merger::addToTable(MergeJob job, std::vector<MergeJob>& table) {
  if (job.size > kLongestInTable) return false;
  for (uint64_t at = 0; at < job.size; at += kLongestTableEntry) {
    table.push_back({job.source + at, job.twin + at, job.destination + at,
                     std::min(kLongestTableEntry, job.size - at)});
  }
  return true;
}

Status Merger::enqueueTable(CUdeviceptr table, size_t length, CUstream stream,
                            uint32_t granule) const {
  Batch unused;
  CUdeviceptr none = 0;
  for (size_t first = 0; first < length; first += kEntriesPerLaunch) {
    CUdeviceptr part = table + first * sizeof(MergeJob);
    std::array<void*, 5> parameters{unused.jobs.data(), &none, &granule, &part, &none};
    INGOT_TRY(check(
        driver().cuLaunchKernel(module_->entry(), 1, std::min(kEntriesPerLaunch, length - first), 1,
                                kThreadsPerBlock, 1, 1, 0, stream, parameters.data(), nullptr),
        kAction));
  }
  return {};
}

}  // namespace ingot::cuda
