#include "backends/cuda/memory/coherence.hpp"

#include <algorithm>
#include <cstring>

#include "backends/cuda/waiting.hpp"

namespace ingot::cuda {

namespace {

constexpr uint64_t kMiB = uint64_t{1} << 20;

// A larger write-back takes far longer than a trip to the host, and later lists may share it.
constexpr uint64_t kMostChainedBytes = kMiB;

constexpr std::string_view kUploading = "read a shared buffer";
constexpr std::string_view kWritingBack = "write back a shared buffer";

enum class Uses { All, Written };

// Leaves one part of each buffer, which spans all that it had.
void joinParts(std::vector<SharedPart>& parts) {
  std::ranges::sort(parts, {}, &SharedPart::buffer);
  std::vector<SharedPart> joined;
  for (const SharedPart& part : parts) {
    if (joined.empty() || joined.back().buffer != part.buffer) joined.push_back(part);
    joined.back().range.extendTo(part.range);
  }
  parts = std::move(joined);
}

}  // namespace

class Coherence::Buffer final : public hal::Memory, public SharedBuffer {
 public:
  Buffer(Coherence& owner, PoolBlock device, uint64_t size)
      : SharedBuffer{.device = std::move(device), .size = size}, owner_(owner) {}
  ~Buffer() override { owner_.retire(*this); }

  uint64_t address() const override { return device.address(); }
  Result<void*> contents() override { return owner_.contentsOf(*this); }

  void noteModified(uint64_t offset, uint64_t length) override {
    const Lock lock(owner_.mutex_);
    if (mirror) owner_.changes_.noteModified(*this, offset, length);
  }

  // Adds what the list names of mirrored buffers.
  static void collect(const hal::CommandList& list, Uses uses, std::vector<SharedPart>& parts) {
    for (const hal::MemoryUse& use : list.memory) {
      if (use.memory->isBorrowed() || (uses == Uses::Written && !use.written)) continue;
      auto* buffer = static_cast<Buffer*>(use.memory);
      if (buffer->mirror) parts.emplace_back(*buffer, use.range);
    }
  }

  static std::vector<SharedPart> mirroredIn(const hal::CommandList& list, Uses uses) {
    std::vector<SharedPart> parts;
    collect(list, uses, parts);
    return parts;
  }

 private:
  Coherence& owner_;
};

Result<std::unique_ptr<Coherence>> Coherence::create(const Context& context) {
  INGOT_LET(stream, createStream(Priority::Highest, "coherence"));
  INGOT_LET(published, createEvent(EventUse::Ordering, "shared buffers uploaded"));
  INGOT_LET(merger, Merger::load(context));
  return std::make_unique<Coherence>(context, std::move(stream), std::move(published),
                                     std::move(merger));
}

Coherence::Coherence(const Context& context, StreamHandle stream, EventHandle published,
                     Merger merger)
    : context_(context),
      stream_(std::move(stream)),
      merger_(std::move(merger)),
      devicePool_(makeReapedPool(
          context, deviceSlabs(context),
          {.alignment = abi::kBufferAlignment, .slabBytes = 32 * kMiB, .idleBytes = 512 * kMiB})),
      published_(std::move(published)) {
  auto slabs = std::make_unique<HostSlabs>(context, stream_.get());
  hostSlabs_ = slabs.get();
  hostPool_ =
      makeReapedPool(context, std::move(slabs),
                     {.alignment = pageSize(), .slabBytes = 8 * kMiB, .idleBytes = 256 * kMiB});
  slabs = std::make_unique<HostSlabs>(context, stream_.get());
  mailboxSlabs_ = slabs.get();
  mailboxPool_ =
      makeReapedPool(context, std::move(slabs),
                     {.alignment = kMergeAlignment, .slabBytes = pageSize(), .idleBytes = kMiB});
}

Transfers Coherence::startTransfers(uint32_t granule) {
  return {{stream_.get(), merger_, *devicePool_, *hostPool_, *hostSlabs_, patcher_}, granule};
}

Result<PoolBlock> Coherence::allocateZeros(uint64_t size) {
  INGOT_LET(block, devicePool_->allocate(size));
  INGOT_TRY(check(driver().cuMemsetD8Async(block.address(), 0, size, stream_.get()),
                  "clear a new buffer"));
  return std::move(block);
}

Result<std::unique_ptr<Coherence::Buffer>> Coherence::makeBuffer(uint64_t size) {
  INGOT_LET(device, allocateZeros(mergeSize(size) + abi::kBufferPadding));
  const Lock lock(mutex_);
  ++version_;
  return std::make_unique<Buffer>(*this, std::move(device), std::max<uint64_t>(size, 1));
}

Result<std::unique_ptr<hal::Memory>> Coherence::allocate(uint64_t size) { return makeBuffer(size); }

Result<std::unique_ptr<hal::Memory>> Coherence::wrap(void* host, uint64_t size) {
  INGOT_LET(buffer, makeBuffer(size));
  if (size == 0) return std::move(buffer);
  auto mirror = std::make_unique<Mirror>(std::span(static_cast<std::byte*>(host), size));

  const Lock lock(mutex_);
  countAliasesOf(*buffer, *mirror, 1);
  addMirror(*buffer, std::move(mirror));
  INGOT_TRY(uploadChanges({{SharedPart(*buffer)}}));
  return std::move(buffer);
}

Result<Mailbox> Coherence::allocateMailbox(uint64_t size) {
  INGOT_LET(block, mailboxPool_->allocate(size));
  const HostSlabs::PinnedView view = mailboxSlabs_->pinnedViewOf(block.address());
  std::memset(view.host, 0, size);
  return Mailbox{std::move(block), view.host, view.device};
}

void Coherence::addMirror(SharedBuffer& buffer, std::unique_ptr<Mirror> mirror) {
  buffer.mirror = std::move(mirror);
  mirrored_.insert(&buffer);
  if (buffer.twin == 0 && buffer.mirror->isWritable()) twinless_.insert(&buffer);
  changes_.add(buffer);
  buffer.host = buffer.mirror->bytes().data();
}

// A twin is in the host's memory if the device has no room, so that any buffer which fits can be
// used.
Status Coherence::addTwin(SharedBuffer& buffer) {
  if (buffer.twin != 0) return {};
  const uint64_t size = mergeSize(buffer.size);
  Result<PoolBlock> block = devicePool_->allocate(size);
  CUdeviceptr twin = block ? block->address() : 0;
  const bool isOnHost = !block;
  if (isOnHost) {
    INGOT_LET(pages, hostPool_->allocate(size));
    twin = hostSlabs_->pinnedViewOf(pages.address()).device;
    if (twin == 0) return tl::unexpected(block.error());
    block = std::move(pages);
  }
  INGOT_TRY(check(driver().cuMemcpyDtoDAsync(twin, buffer.device.address(), size, stream_.get()),
                  kUploading));
  ++version_;
  buffer.twinBlock = std::move(*block);
  buffer.twin = twin;
  buffer.isTwinOnHost = isOnHost;
  if (!isOnHost) twinBytes_ += size;
  twinless_.erase(&buffer);
  wholeWriteBack_.reset();
  return {};
}

Status Coherence::addTwins(const hal::CommandList& list) {
  for (const SharedPart& part : Buffer::mirroredIn(list, Uses::Written))
    INGOT_TRY(addTwin(*part.buffer));
  while (list.writesAnyMemory && !twinless_.empty()) INGOT_TRY(addTwin(**twinless_.begin()));
  return {};
}

// If kernels are writing the buffer, whatever the copy misses differs from the twin, and so their
// write-back finds it.
Result<void*> Coherence::contentsOf(SharedBuffer& buffer) {
  if (void* host = buffer.host) return host;
  INGOT_TRY(checkNotForked());
  const ContextScope scope(context_);
  const uint64_t size = mergeSize(buffer.size);
  INGOT_LET(pages, hostPool_->allocate(size));
  const HostSlabs::PinnedView view = hostSlabs_->pinnedViewOf(pages.address());
  SlabWatch& slab = hostSlabs_->watchOf(pages.address());

  const Lock lock(mutex_);
  if (buffer.mirror) return buffer.host.load();
  if (buffer.writers != 0) INGOT_TRY(cancelChained());
  if (buffer.writers != 0 || writersOfAnyMemory_ != 0) INGOT_TRY(addTwin(buffer));
  const CUdeviceptr source = buffer.twin != 0 ? buffer.twin : buffer.device.address();
  INGOT_TRY(
      check(driver().cuMemcpyDtoHAsync(view.host, source, size, stream_.get()), kWritingBack));
  INGOT_TRY(check(awaitStream(stream_.get()), kWritingBack));
  addMirror(buffer, std::make_unique<Mirror>(std::move(pages), slab, buffer.size, view.device));
  return buffer.host.load();
}

void Coherence::retire(SharedBuffer& buffer) {
  if (buffer.host == nullptr) return;
  const Lock lock(mutex_);
  mirrored_.erase(&buffer);
  twinless_.erase(&buffer);
  changes_.remove(buffer);
  if (buffer.aliases != 0) countAliasesOf(buffer, *buffer.mirror, -1);
  if (buffer.twin == 0) return;
  wholeWriteBack_.reset();
  if (!buffer.isTwinOnHost) twinBytes_ -= mergeSize(buffer.size);
}

void Coherence::countAliasesOf(SharedBuffer& buffer, const Mirror& mirror, int change) {
  for (SharedBuffer* other : mirrored_) {
    if (!mirror.aliases(*other->mirror)) continue;
    buffer.aliases += change;
    other->aliases += change;
    aliasPairs_ += change;
  }
}

size_t Coherence::countAliased(const hal::CommandList& list) {
  if (aliasPairs_ == 0) return 0;
  const Lock lock(mutex_);
  const auto isAliased = [](const SharedBuffer* buffer) { return buffer->aliases != 0; };
  return list.reachesAnyMemory ? std::ranges::count_if(mirrored_, isAliased)
                               : std::ranges::count_if(Buffer::mirroredIn(list, Uses::All),
                                                       isAliased, &SharedPart::buffer);
}

void Coherence::countWriters(const hal::CommandList& list, int change) {
  if (list.writesAnyMemory) writersOfAnyMemory_ += change;
  for (const hal::MemoryUse& use : list.memory) {
    if (use.written && !use.memory->isBorrowed())
      static_cast<Buffer*>(use.memory)->writers += change;
  }
}

Status Coherence::uploadChanges(std::span<const SharedPart> parts) {
  changes_.findChanges(parts);
  Transfers transfers = startTransfers(1);
  const Status status = [&]() -> Status {
    for (const SharedPart& part : parts) {
      for (const auto& [start, end] : part.buffer->mirror->takeChanges()) {
        ++version_;
        INGOT_TRY(transfers.upload(part.copies(), start, end));
      }
    }
    return transfers.hasPending() ? transfers.flush() : Status();
  }();
  // After a failure, such as a lack of memory, there is no telling which changes went up.
  if (!status) {
    for (const SharedPart& part : parts) changes_.noteModified(*part.buffer, 0, part.buffer->size);
  }
  return status;
}

Result<bool> Coherence::upload(const Run& run, CUstream stream, uint64_t& seen) {
  const hal::CommandList& list = *run.list;
  const Lock lock(mutex_);
  INGOT_TRY(cancelChained());
  INGOT_TRY(uploadChanges(list.reachesAnyMemory ? changes_.suspects()
                                                : Buffer::mirroredIn(list, Uses::All)));
  INGOT_TRY(addTwins(list));

  // A write-back that counts on larger granules must end before this list starts.
  if (run.granule < unpublishedGranule_) ++version_;
  if (publishedVersion_ != version_) {
    INGOT_TRY(check(driver().cuEventRecord(published_.get(), stream_.get()), kUploading));
    publishedVersion_ = version_;
    unpublishedGranule_ = 1;
  }
  const bool mustWait = seen != version_;
  if (mustWait) {
    INGOT_TRY(check(driver().cuStreamWaitEvent(stream, published_.get(), 0), kUploading));
    seen = version_;
  }
  runningGranules_.insert(run.granule);
  countWriters(list, 1);
  return mustWait;
}

uint64_t Coherence::bytesToWriteBack(const hal::CommandList& list) {
  if (list.writesAnyMemory) return twinBytes_;
  const Lock lock(mutex_);
  uint64_t bytes = 0;
  for (const SharedPart& part : Buffer::mirroredIn(list, Uses::Written)) bytes += part.range.size();
  return bytes;
}

Result<std::shared_ptr<const ChainedWriteBack>> Coherence::chainWriteBack(const Run& run,
                                                                          CUstream stream,
                                                                          uint64_t seen,
                                                                          EventPool& events) {
  const Lock lock(mutex_);
  const bool isAlone = runningGranules_.size() == 1 && writeBacksOnStream_ == 0 && seen == version_;
  if (!isAlone || run.list->writesAnyMemory) return nullptr;
  std::vector<MergeJob> jobs;
  uint64_t bytes = 0;
  for (const SharedPart& part : Buffer::mirroredIn(*run.list, Uses::Written)) {
    jobs.push_back(part.copies().toMirror());
    bytes += part.range.size();
    if (jobs.back().destination == 0 || bytes > kMostChainedBytes) return nullptr;
  }
  if (jobs.empty()) return nullptr;
  Result<Mailbox> claim = allocateMailbox(sizeof(MergeClaim));
  if (!claim || claim->device == 0) return nullptr;

  const auto chained = std::make_shared<ChainedWriteBack>(ChainedWriteBack{std::move(*claim)});
  INGOT_TRY(events.take(chained->end));
  INGOT_TRY(merger_.enqueue(jobs, stream, run.granule, 0, chained->claim.device));
  INGOT_TRY(check(driver().cuEventRecord(chained->end.get(), stream), kWritingBack));
  return chained_ = chained;
}

Status Coherence::cancelChained() {
  const auto chained = std::exchange(chained_, nullptr);
  if (!chained || !chained->cancel()) return {};
  ++version_;
  return check(driver().cuStreamWaitEvent(stream_.get(), chained->end.get(), 0), kWritingBack);
}

Status Coherence::planWholeWriteBack() {
  WholeWriteBack plan;
  std::vector<MergeJob> table;
  for (SharedBuffer* buffer : mirrored_) {
    if (buffer->twin == 0) continue;
    const MergeJob whole = SharedPart(*buffer).copies().toMirror();
    if (whole.destination == 0 || !Merger::addToTable(whole, table))
      plan.others.emplace_back(*buffer);
  }
  plan.tableLength = table.size();
  if (!table.empty()) {
    const size_t bytes = std::span(table).size_bytes();
    INGOT_LET(block, devicePool_->allocate(bytes));
    INGOT_TRY(check(driver().cuMemcpyHtoDAsync(block.address(), table.data(), bytes, stream_.get()),
                    kWritingBack));
    plan.table = std::move(block);
  }
  wholeWriteBack_ = std::move(plan);
  return {};
}

Result<bool> Coherence::writeBack(std::span<const Run> runs, CUevent spare) {
  {
    const Lock lock(mutex_);
    const uint32_t smallest = *runningGranules_.begin();
    std::vector<SharedPart> written;
    bool writesAnyMemory = false;
    for (const auto& [list, granule] : runs) {
      runningGranules_.erase(runningGranules_.find(granule));
      countWriters(*list, -1);
      Buffer::collect(*list, Uses::Written, written);
      writesAnyMemory |= list->writesAnyMemory;
    }
    // Any other list would have cancelled it.
    if (std::exchange(chained_, nullptr)) return true;
    if (runs.size() > 1) joinParts(written);

    bool hasTable = false;
    if (writesAnyMemory) {
      if (!wholeWriteBack_) INGOT_TRY(planWholeWriteBack());
      written = wholeWriteBack_->others;
      hasTable = wholeWriteBack_->tableLength != 0;
    }
    Transfers transfers = startTransfers(smallest);
    std::vector<Copies> copies;
    copies.reserve(written.size());
    for (const SharedPart& part : written) copies.push_back(part.copies());
    INGOT_TRY(transfers.writeBack(copies));
    if (!transfers.hasPending() && !hasTable) return !written.empty();
    unpublishedGranule_ = std::max(unpublishedGranule_, smallest);
    if (hasTable) {
      INGOT_TRY(merger_.enqueueTable(wholeWriteBack_->table.address(), wholeWriteBack_->tableLength,
                                     stream_.get(), smallest));
    }
    INGOT_TRY(transfers.flush());
    INGOT_TRY(check(driver().cuEventRecord(spare, stream_.get()), kWritingBack));
    ++writeBacksOnStream_;
  }
  const CUresult result = awaitEvent(spare);
  --writeBacksOnStream_;
  INGOT_TRY(check(result, kWritingBack));
  return true;
}

}  // namespace ingot::cuda
