#include "runtime/commands/counters.hpp"

namespace ingot::runtime {

Result<std::shared_ptr<Counters>> Counters::create(const char* noun, uint64_t count,
                                                   uint64_t failure) {
  if (count == 0 || count > kMaxCount) {
    return fail(count == 0 ? ErrorKind::InvalidArgument : ErrorKind::OutOfMemory,
                "a {} holds 1 to {} entries, not {}", noun, kMaxCount, count);
  }
  return std::make_shared<Counters>(noun, count, failure);
}

Status Counters::checkIndex(uint64_t index) const {
  if (index < count()) return {};
  return fail(ErrorKind::InvalidArgument, "index {} is past the end of a {} of {} entries", index,
              noun_, count());
}

Status Counters::checkRange(uint64_t first, uint64_t count) const {
  if (first <= entries_.size() && count <= entries_.size() - first) return {};
  return fail(ErrorKind::InvalidArgument, "{} entries from index {} do not fit in a {} of {}",
              count, first, noun_, entries_.size());
}

void Counters::read(uint64_t first, std::span<uint64_t> values) const {
  for (uint64_t& value : values) value = entries_[first++];
}

}  // namespace ingot::runtime
