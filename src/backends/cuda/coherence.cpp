#include "backends/cuda/coherence.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "backends/cuda/slabs.hpp"
#include "support/math.hpp"

namespace ingot::cuda {

namespace {

constexpr uint64_t kMiB = uint64_t{1} << 20;
constexpr uint64_t kWindowBytes = 32 * kMiB;

constexpr std::string_view kUploading = "read a shared buffer";
constexpr std::string_view kWritingBack = "write back a shared buffer";

uint64_t mergeSize(uint64_t size) { return alignUp(size, kMergeAlignment); }

}  // namespace

class Coherence::Buffer final : public hal::Memory {
 public:
  Buffer(Coherence& owner, Block device, uint64_t size)
      : owner(owner), device(std::move(device)), size(size) {}
  ~Buffer() override { owner.retire(*this); }

  uint64_t address() const override { return device.address(); }
  Result<void*> contents() override { return owner.contentsOf(*this); }

  Coherence& owner;
  Block device;
  uint64_t size;

  // Set once, under the owner's mutex.
  Block twin;
  std::unique_ptr<Mirror> mirror;
  std::atomic<void*> host = nullptr;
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
      devicePool_(
          deviceSlabs(context),
          {.alignment = abi::kBufferAlignment, .slabBytes = 32 * kMiB, .idleBytes = 512 * kMiB}),
      pinnedPool_(pinnedSlabs(context, stream_.get()),
                  {.alignment = pageSize(), .slabBytes = 8 * kMiB, .idleBytes = 256 * kMiB}),
      published_(std::move(published)) {}

Result<std::unique_ptr<Coherence::Buffer>> Coherence::makeBuffer(uint64_t size) {
  const uint64_t padded = mergeSize(size) + abi::kBufferPadding;
  INGOT_LET(device, devicePool_.allocate(padded));
  INGOT_TRY(check(driver().cuMemsetD8Async(device.address(), 0, padded, stream_.get()),
                  "clear a new buffer"));
  const std::scoped_lock lock(mutex_);
  ++version_;
  return std::make_unique<Buffer>(*this, std::move(device), std::max<uint64_t>(size, 1));
}

Result<std::unique_ptr<hal::Memory>> Coherence::allocate(uint64_t size) { return makeBuffer(size); }

Result<std::unique_ptr<hal::Memory>> Coherence::wrap(void* host, uint64_t size) {
  INGOT_LET(buffer, makeBuffer(size));
  buffer->host = host;
  if (size == 0) return std::move(buffer);
  INGOT_LET(twin, devicePool_.allocate(mergeSize(size)));
  INGOT_TRY(check(driver().cuMemsetD8Async(twin.address(), 0, mergeSize(size), stream_.get()),
                  "clear a new buffer"));
  buffer->twin = std::move(twin);
  buffer->mirror = std::make_unique<Mirror>(std::span(static_cast<std::byte*>(host), size));

  const std::scoped_lock lock(mutex_);
  std::vector<Segment> segments;
  INGOT_TRY(addUpload(*buffer, {0, size}, segments));
  INGOT_TRY(merger_.enqueue(segments, stream_.get()));
  mirrored_.insert(buffer.get());
  return std::move(buffer);
}

// Kernels may be writing the buffer. Whatever the copy misses differs from the twin, and so their
// write-back finds it.
Result<void*> Coherence::contentsOf(Buffer& buffer) {
  if (void* host = buffer.host) return host;
  const ContextScope scope(context_);
  const uint64_t size = mergeSize(buffer.size);
  INGOT_LET(twin, devicePool_.allocate(size));
  INGOT_LET(pinned, pinnedPool_.allocate(size));
  void* host = reinterpret_cast<void*>(pinned.address());

  const std::scoped_lock lock(mutex_);
  if (buffer.mirror) return buffer.host.load();
  const Driver& cuda = driver();
  INGOT_TRY(check(cuda.cuMemcpyDtoDAsync(twin.address(), buffer.address(), size, stream_.get()),
                  kWritingBack));
  INGOT_TRY(check(cuda.cuMemcpyDtoHAsync(host, twin.address(), size, stream_.get()), kWritingBack));
  INGOT_TRY(check(cuda.cuStreamSynchronize(stream_.get()), kWritingBack));
  buffer.twin = std::move(twin);
  buffer.mirror = std::make_unique<Mirror>(std::move(pinned), buffer.size);
  mirrored_.insert(&buffer);
  buffer.host = host;
  return host;
}

void Coherence::retire(Buffer& buffer) {
  if (!buffer.mirror) return;
  {
    const std::scoped_lock lock(mutex_);
    mirrored_.erase(&buffer);
  }
  const ContextScope scope(context_);
  // A list that reaches any memory merges buffers that it does not keep alive.
  if (buffer.mirror->borrowed()) driver().cuStreamSynchronize(stream_.get());
  buffer.mirror.reset();
}

std::vector<Coherence::Buffer*> Coherence::mirroredBuffersOf(const hal::CommandList& list,
                                                             bool writtenOnly) const {
  if (list.reachesAnyMemory) return {mirrored_.begin(), mirrored_.end()};
  std::vector<Buffer*> buffers;
  for (const hal::MemoryUse& use : list.memory) {
    auto* buffer = static_cast<Buffer*>(use.memory);
    if (buffer->mirror && (use.written || !writtenOnly)) buffers.push_back(buffer);
  }
  return buffers;
}

Result<bool> Coherence::upload(const hal::CommandList& list, uint32_t granule, CUstream stream,
                               uint64_t& seen) {
  const std::scoped_lock lock(mutex_);
  std::vector<Segment> segments;
  for (const Buffer* buffer : mirroredBuffersOf(list, false)) {
    for (const Extent extent : buffer->mirror->takeWritten()) {
      INGOT_TRY(addUpload(*buffer, extent, segments));
    }
  }
  if (!segments.empty()) INGOT_TRY(merger_.enqueue(segments, stream_.get()));

  // A write-back that counts on larger granules must end before this list starts.
  if (granule < unpublishedGranule_) ++version_;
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
  runningGranules_.insert(granule);
  return mustWait;
}

Result<bool> Coherence::writeBack(const hal::CommandList& list, uint32_t granule, CUevent spare) {
  {
    const std::scoped_lock lock(mutex_);
    const uint32_t smallest = *runningGranules_.begin();
    runningGranules_.erase(runningGranules_.find(granule));
    std::vector<Segment> segments;
    const std::vector<Buffer*> written = mirroredBuffersOf(list, true);
    for (const Buffer* buffer : written) {
      if (const CUdeviceptr mirror = buffer->mirror->deviceAddress(); mirror != 0) {
        segments.push_back(
            {buffer->address(), buffer->twin.address(), mirror, mergeSize(buffer->size)});
      } else if (buffer->mirror->writable()) {
        INGOT_TRY(writeBackStaged(*buffer));
      }
    }
    if (segments.empty()) return !written.empty();
    unpublishedGranule_ = std::max(unpublishedGranule_, smallest);
    INGOT_TRY(merger_.enqueue(segments, stream_.get(), smallest));
    INGOT_TRY(check(driver().cuEventRecord(spare, stream_.get()), kWritingBack));
  }
  INGOT_TRY(check(driver().cuEventSynchronize(spare), kWritingBack));
  return true;
}

Status Coherence::addUpload(const Buffer& buffer, Extent extent, std::vector<Segment>& segments) {
  ++version_;
  const CUdeviceptr mirror = buffer.mirror->deviceAddress();
  if (mirror == 0) return uploadStaged(buffer, extent);
  segments.push_back({mirror + extent.offset, buffer.twin.address() + extent.offset,
                      buffer.address() + extent.offset, mergeSize(extent.size)});
  return {};
}

Status Coherence::uploadStaged(const Buffer& buffer, Extent extent) {
  INGOT_LET(window, pinnedPool_.allocate(std::min(mergeSize(extent.size), kWindowBytes)));
  void* staging = reinterpret_cast<void*>(window.address());
  CUdeviceptr source = 0;
  INGOT_TRY(check(driver().cuMemHostGetDevicePointer(&source, staging, 0), kUploading));
  const uint64_t end = extent.offset + extent.size;
  for (uint64_t offset = extent.offset; offset < end; offset += kWindowBytes) {
    const uint64_t length = std::min(kWindowBytes, end - offset);
    const uint64_t size = mergeSize(length);
    // Merges may still use the window: the last round's, or those of the block's last owner.
    INGOT_TRY(check(driver().cuStreamSynchronize(stream_.get()), kUploading));
    std::memcpy(staging, &buffer.mirror->bytes()[offset], length);
    std::memset(static_cast<std::byte*>(staging) + length, 0, size - length);
    const Segment segment{source, buffer.twin.address() + offset, buffer.address() + offset, size};
    INGOT_TRY(merger_.enqueue({&segment, 1}, stream_.get()));
  }
  return {};
}

// The kernel only brings the twin up to date. The host compares it with what it held before.
Status Coherence::writeBackStaged(const Buffer& buffer) {
  INGOT_LET(window, devicePool_.allocate(std::min(mergeSize(buffer.size), kWindowBytes)));
  INGOT_LET(flag, devicePool_.allocate(sizeof(uint32_t)));
  const Driver& cuda = driver();
  CUstream stream = stream_.get();
  const auto download = [&](void* host, CUdeviceptr address, uint64_t size) -> Status {
    INGOT_TRY(check(cuda.cuMemcpyDtoHAsync(host, address, size, stream), kWritingBack));
    return check(cuda.cuStreamSynchronize(stream), kWritingBack);
  };
  for (uint64_t offset = 0; offset < buffer.size; offset += kWindowBytes) {
    const uint64_t size = std::min(kWindowBytes, buffer.size - offset);
    const CUdeviceptr twin = buffer.twin.address() + offset;
    const Segment segment{buffer.address() + offset, twin, twin, mergeSize(size)};
    uint32_t changed = 0;
    INGOT_TRY(check(cuda.cuMemcpyDtoDAsync(window.address(), twin, size, stream), kWritingBack));
    INGOT_TRY(check(cuda.cuMemsetD8Async(flag.address(), 0, sizeof changed, stream), kWritingBack));
    INGOT_TRY(merger_.enqueue({&segment, 1}, stream, 1, flag.address()));
    INGOT_TRY(download(&changed, flag.address(), sizeof changed));
    if (changed == 0) continue;

    std::vector<std::byte> before(size);
    std::vector<std::byte> after(size);
    INGOT_TRY(download(before.data(), window.address(), size));
    INGOT_TRY(download(after.data(), twin, size));
    const std::span host = buffer.mirror->bytes().subspan(offset, size);
    for (size_t i = 0; i < size; ++i) {
      if (after[i] != before[i]) host[i] = after[i];
    }
  }
  return {};
}

}  // namespace ingot::cuda
