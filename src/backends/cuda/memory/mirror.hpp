// The host's copy of a shared buffer, and what is known of its changes.
//
// Bytes count as unchanged only when every way to change them is watched:
//
// | Memory                          | Watched by |
// |---------------------------------|------------|
// | Ingot's own                     | Its SlabWatch |
// | Private, anonymous              | The WriteTracker |
// | A private mapping of a file     | The WriteTracker and a FileWatch |
// | A read-only shared mapping      | A FileWatch |
// | Anything else                   | Nothing, so all of it is compared each time |
//
// A page that the tracker finds written may have been pinned instead, by io_uring or by CUDA, and
// writes through a pin leave no mark. So such a page stays *exposed*, and is compared each time,
// until a check finds no pin.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "backends/cuda/driver.hpp"
#include "backends/cuda/memory/mapping.hpp"
#include "backends/cuda/memory/slab_watch.hpp"
#include "hal/commands.hpp"
#include "support/pool.hpp"

namespace ingot::cuda {

// One thread at a time may use it.
class Mirror {
 public:
  // In memory of Ingot's own, which already holds the buffer's bytes.
  Mirror(PoolBlock own, SlabWatch& slab, uint64_t size, CUdeviceptr deviceAddress);

  // In the program's memory, all of which counts as changed. It is never pinned: the program could
  // discard the pages under the pin, and CUDA would write to them behind the tracker's back.
  explicit Mirror(std::span<std::byte> borrowed);

  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;
  ~Mirror();

  std::span<std::byte> bytes() const { return bytes_; }
  bool isWritable() const { return mapping_.isWritable; }

  // Where kernels reach the bytes, or 0 if they cannot.
  CUdeviceptr deviceAddress() const { return deviceAddress_; }

  // Null if the memory is the program's.
  SlabWatch* slab() const { return slab_; }

  // Whether only a write that its slab's watch finds could change it.
  bool isSettled() const { return slab_ != nullptr && exposed_.empty() && changed_.empty(); }

  // Whether it is compared each time only because there is no WriteTracker.
  bool lacksTracker() const {
    return slab_ != nullptr ? slab_->isBlind()
                            : isTracked_ && !WriteTracker::instance().available();
  }

  // Whether a write to one of the two can change the other.
  bool aliases(const Mirror& other) const;

  void noteModified(uint64_t offset, uint64_t size);

  // Says that Ingot is about to write to each page of a range, which then need not fault.
  void expectWrites(const hal::ByteRange& range) const;

  // An upload calls these in order, and reads the bytes after them. The first looks at a range
  // that starts on a page boundary, and returns how many bytes the second might spare later
  // uploads. That one is allowed whenever the process has no pinned pages.
  uint64_t findChanges(const hal::ByteRange& range);
  void trustPagesUnknownToCuda();
  RangeSet takeChanges();

 private:
  void forgetTouchesIfDue(std::span<std::byte> part, const RangeSet& touched);

  PoolBlock own_;
  SlabWatch* slab_ = nullptr;
  std::span<std::byte> bytes_;
  CUdeviceptr deviceAddress_ = 0;
  Mapping mapping_;
  bool isTracked_ = false;  // It has a watch of its own in the WriteTracker.
  bool isWatched_ = true;   // Every way to change it is.
  std::vector<FileWatch> files_;
  RangeSet changed_;
  RangeSet exposed_;
  unsigned uploadsWithTouches_ = 0;
};

}  // namespace ingot::cuda
