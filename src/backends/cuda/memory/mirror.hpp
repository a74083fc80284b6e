// The host's copy of a shared buffer, and what is known of its changes.
//
// Bytes count as unchanged only when every way to change them is watched:
//
// | Memory                          | Watched by |
// |---------------------------------|------------|
// | Ingot's own; private, anonymous | The WriteTracker |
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
#include "backends/cuda/memory/range_set.hpp"
#include "support/pool.hpp"

namespace ingot::cuda {

// One thread at a time may use it.
class Mirror {
 public:
  // In memory of Ingot's own, which already holds the buffer's bytes.
  Mirror(Block own, uint64_t size, CUdeviceptr deviceAddress);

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

  // Whether a write to one of the two can change the other.
  bool aliases(const Mirror& other) const;

  void noteModified(uint64_t offset, uint64_t size);

  // An upload calls these in order, and reads the bytes after them. The first returns how many
  // bytes the second might spare later uploads. That one is allowed only if the process then has no
  // pinned pages.
  uint64_t findChanges();
  void trustPagesUnknownToCuda();
  RangeSet takeChanges() { return std::exchange(changed_, {}); }

 private:
  Block own_;
  std::span<std::byte> bytes_;
  CUdeviceptr deviceAddress_ = 0;
  Mapping mapping_;
  bool isTracked_ = true;
  bool isWatched_ = true;  // Every way to change it is.
  std::vector<FileWatch> files_;
  RangeSet changed_;
  RangeSet exposed_;
};

}  // namespace ingot::cuda
