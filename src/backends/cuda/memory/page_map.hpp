#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "backends/cuda/memory/range_set.hpp"
#include "support/fork.hpp"

namespace ingot::cuda {

uint64_t pageSize();

// Asks Linux about this process's page tables. Every range starts on a page boundary, and results
// are offsets in it. There is no result if Linux cannot tell. Safe to use from many threads.
class PageMap {
 public:
  using Range = std::span<const std::byte>;

  enum class AbsentPages { AsLinuxSees, CountAsWritten };

  static PageMap& instance();

  PageMap(const PageMap&) = delete;
  PageMap& operator=(const PageMap&) = delete;

  // For a range under userfaultfd's asynchronous protection. This lists the written pages, and
  // protects them again in the same step so that no write is missed.
  std::optional<RangeSet> takeWritten(Range range, AbsentPages absentPages) const;

  // The pages that are in the page tables.
  std::optional<RangeSet> findMapped(Range range) const;

 private:
  struct Scan;

  PageMap();
  ~PageMap() = default;

  std::optional<RangeSet> scan(Range range, Scan arguments) const;
  std::optional<RangeSet> readEntries(Range range) const;
  void leaveToParent();

  int file_;
  AfterFork afterFork_{[this] { leaveToParent(); }};
};

}  // namespace ingot::cuda
