#include "backends/cuda/memory/mirror.hpp"

#include <algorithm>

#include "backends/cuda/memory/write_tracker.hpp"
#include "support/math.hpp"

namespace ingot::cuda {

namespace {

// Comparing fewer bytes than this takes no less time.
constexpr uint64_t kFewBytes = 64 << 10;

// Lifting protection interrupts the process's other threads, which costs as much as a few faults.
constexpr uint64_t kBytesWorthUnprotecting = 32 << 10;

// To forget that a page was touched takes as long as comparing it a few times. The fault that
// follows, if the program does use it again, takes as long as many times.
constexpr unsigned kUploadsBeforeForgetting = 4;
constexpr unsigned kUploadsBetweenForgetting = 64;

// CUDA is asked about one address in this many bytes.
constexpr uint64_t kProbeStride = 64 << 10;

bool isPinnedByCuda(const std::byte* byte) {
  PointerAttribute attribute = PointerAttribute::MemoryType;
  unsigned type = 0;
  void* answer = &type;
  return driver().cuPointerGetAttributes(
             1, &attribute, &answer, reinterpret_cast<CUdeviceptr>(byte)) != CUresult::Success ||
         type != 0;
}

}  // namespace

Mirror::Mirror(PoolBlock own, SlabWatch& slab, uint64_t size, CUdeviceptr deviceAddress)
    : own_(std::move(own)),
      slab_(&slab),
      bytes_(reinterpret_cast<std::byte*>(own_.address()), size),
      deviceAddress_(deviceAddress) {
  slab.takeWritten(bytes_);
}

// A range that starts within a page shares it with other data, so it is not tracked.
Mirror::Mirror(std::span<std::byte> borrowed)
    : bytes_(borrowed),
      mapping_(mappingOf(borrowed)),
      isTracked_(!mapping_.hasShared &&
                 reinterpret_cast<uintptr_t>(borrowed.data()) % pageSize() == 0),
      isWatched_(isTracked_ || (!mapping_.hasPrivate && !mapping_.isWritable)),
      files_(mapping_.files.begin(), mapping_.files.end()),
      changed_(0, borrowed.size()) {
  if (!isTracked_) return;
  WriteTracker::instance().watch(bytes_);
  exposed_ = changed_;
}

Mirror::~Mirror() {
  if (isTracked_) WriteTracker::instance().forget(bytes_);
}

bool Mirror::aliases(const Mirror& other) const {
  if (!isWritable() && !other.isWritable()) return false;
  const auto start = [](const Mirror& each) {
    return reinterpret_cast<uint64_t>(each.bytes_.data());
  };
  if (start(*this) < start(other) + other.bytes_.size() &&
      start(other) < start(*this) + bytes_.size()) {
    return true;
  }
  return (mapping_.hasShared || other.mapping_.hasShared) &&
         std::ranges::any_of(mapping_.files, [&](const MappedFile& file) {
           return std::ranges::any_of(other.mapping_.files,
                                      [&](const MappedFile& each) { return file.overlaps(each); });
         });
}

void Mirror::noteModified(uint64_t offset, uint64_t size) {
  if (size == 0) return;
  changed_.add(offset - offset % pageSize(),
               std::min(alignUp(offset + size, pageSize()), bytes_.size()));
}

void Mirror::expectWrites(const hal::ByteRange& range) const {
  if (!isTracked_ || range.size() < kBytesWorthUnprotecting) return;
  const uint64_t start = range.start - range.start % pageSize();
  WriteTracker::instance().markWritten(bytes_, bytes_.subspan(start, range.end - start));
}

void Mirror::forgetTouchesIfDue(std::span<std::byte> part, const RangeSet& touched) {
  if (slab_->touches() == nullptr || touched.empty() ||
      ++uploadsWithTouches_ % kUploadsBetweenForgetting != kUploadsBeforeForgetting)
    return;
  for (const auto& [start, end] : touched)
    slab_->touches()->forget(part.subspan(start, end - start));
}

uint64_t Mirror::findChanges(const hal::ByteRange& range) {
  const std::span part = bytes_.subspan(range.start, range.size());
  std::optional<RangeSet> written;
  if (slab_ != nullptr) {
    written = slab_->takeWritten(part);
    if (written) forgetTouchesIfDue(part, *written);
  } else if (isWatched_) {
    written = isTracked_ ? WriteTracker::instance().takeWritten(bytes_, part) : RangeSet();
    for (FileWatch& file : files_) {
      if (file.mayHaveChanged()) changed_.add(0, bytes_.size());
    }
  }
  if (!written) {
    changed_.add(range.start, range.end);
    return 0;
  }
  for (const auto& [start, end] : *written) exposed_.add(range.start + start, range.start + end);
  if (exposed_.empty()) return 0;
  changed_.add(exposed_);
  // A program that rewrites the same few pages each time gains nothing from a check.
  if (exposed_.bytes() == written->bytes() && exposed_.bytes() <= kFewBytes) return 0;
  return std::max(exposed_.bytes(), kFewBytes);
}

// A pin may have written since the last upload, so the pages are read once more.
void Mirror::trustPagesUnknownToCuda() {
  changed_.add(exposed_);
  for (const auto& [start, end] : std::exchange(exposed_, {})) {
    bool isPinned = isPinnedByCuda(&bytes_[end - 1]);
    for (uint64_t offset = start; offset < end && !isPinned; offset += kProbeStride)
      isPinned = isPinnedByCuda(&bytes_[offset]);
    if (isPinned) exposed_.add(start, end);
  }
}

// A program may free the memory of a no-copy buffer that it never releases and never uses again.
// What cannot be read stays changed, in case it is only protected for now.
RangeSet Mirror::takeChanges() {
  if (slab_ != nullptr) return std::exchange(changed_, {});
  RangeSet readable;
  for (const auto& [start, end] : std::exchange(changed_, {})) {
    (canRead(bytes_.subspan(start, end - start)) ? readable : changed_).add(start, end);
  }
  return readable;
}

}  // namespace ingot::cuda
