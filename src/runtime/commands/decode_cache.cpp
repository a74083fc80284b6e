#include "runtime/commands/decode_cache.hpp"

#include <cstring>

namespace ingot::runtime {
namespace {

// Each takes up to 1.6 KiB.
constexpr size_t kMaxHeldCommands = 16384;

}  // namespace

Status DecodeCache::append(ListBuilder& list, uint64_t first, Commands commands,
                           const Decode& decode) {
  if (commands.empty() || commands.size() > kMaxHeldCommands || !list.takesReusable())
    return decode(list, commands);

  const std::scoped_lock lock(mutex_);
  const std::pair range(first, commands.size());
  if (!entries_.contains(range)) heldCommands_ += commands.size();
  if (heldCommands_ > kMaxHeldCommands) {
    entries_.clear();
    heldCommands_ = commands.size();
  }
  Entry& entry = entries_[range];
  const bool isUnchanged =
      !entry.source.empty() &&
      std::memcmp(entry.source.data(), commands.data(), commands.size_bytes()) == 0;
  if (isUnchanged) {
    // Only now, since commands that a kernel encodes may never come twice.
    if (!std::exchange(entry.isTried, true)) {
      ListBuilder alone(list.device(), /*isTimed=*/false, /*log=*/nullptr, /*pass=*/nullptr);
      if (decode(alone, entry.source)) entry.reusable = alone.asReusable();
    }
    if (!entry.reusable) return decode(list, commands);
    if (list.add(*entry.reusable)) return {};
  }
  entry.source.assign(commands.begin(), commands.end());
  entry.isTried = false;
  entry.reusable.reset();
  return decode(list, commands);
}

}  // namespace ingot::runtime
