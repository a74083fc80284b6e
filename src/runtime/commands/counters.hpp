#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "support/result.hpp"

namespace ingot::runtime {

// The timestamps of a counter heap or sample buffer, in hostNanoseconds(). Entries start as 0. Safe
// to use from many threads.
class Counters {
 public:
  static constexpr uint64_t kMaxCount = 1 << 24;

  // `noun` names the object in messages. A sample whose command buffer fails gets `failure`.
  static Result<std::shared_ptr<Counters>> create(const char* noun, uint64_t count,
                                                  uint64_t failure);
  Counters(const char* noun, uint64_t count, uint64_t failure)
      : noun_(noun), failure_(failure), entries_(count) {}

  const char* noun() const { return noun_; }
  uint64_t count() const { return entries_.size(); }
  uint64_t failure() const { return failure_; }

  Status checkIndex(uint64_t index) const;
  Status checkRange(uint64_t first, uint64_t count) const;

  // These take what has been checked.
  void store(uint64_t index, uint64_t value) { entries_[index] = value; }
  void read(uint64_t first, std::span<uint64_t> values) const;

 private:
  const char* noun_;
  uint64_t failure_;
  std::vector<std::atomic<uint64_t>> entries_;
};

}  // namespace ingot::runtime
