// Finds what the host writes to a slab of Ingot's own pages, for all the buffers in it at once.
//
// A scan takes time for each page, written or not. But the first write to a protected page of a
// file also sets the file's modification time. So if a slab has a file to itself, and that time is
// still the zero that it was given before the last scan, there is nothing to find.
//
// Without a WriteTracker, every page that a TouchWatch finds counts as written.
#pragma once

#include <optional>

#include "backends/cuda/memory/touch_watch.hpp"
#include "backends/cuda/memory/write_tracker.hpp"

namespace ingot::cuda {

// One thread at a time may use it.
class SlabWatch {
 public:
  enum class Sharing { Private, MappedTwice };

  // The pages are new. `file` is the descriptor of a file that holds them and no others, or -1.
  SlabWatch(std::span<std::byte> pages, Sharing sharing, int file);
  SlabWatch(const SlabWatch&) = delete;
  SlabWatch& operator=(const SlabWatch&) = delete;
  ~SlabWatch() { WriteTracker::instance().forget(pages_); }

  std::span<std::byte> pages() const { return pages_; }

  // As WriteTracker's, for a part that starts on a page boundary.
  std::optional<RangeSet> takeWritten(WriteTracker::Range part);

  // Looks at the whole slab. Gives the offsets that are written and not yet taken, or null if there
  // is no telling.
  const RangeSet* findWritten();

  bool isBlind() const { return !touches_ && !WriteTracker::instance().available(); }

  // If there is one, pages go on counting as written until it forgets them.
  TouchWatch* touches() const { return touches_.get(); }

  // Its pages have become private.
  void forgetFile() {
    file_ = -1;
    touches_ = nullptr;
  }

 private:
  bool isUntouched();
  bool clearTime() const;
  bool hasClearTime() const;

  std::span<std::byte> pages_;
  int file_;
  bool isAdvisedRandom_ = false;
  RangeSet written_;
  std::unique_ptr<TouchWatch> touches_;
};

}  // namespace ingot::cuda
