#include "backends/cuda/replay_cache.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "backends/cuda/program.hpp"

namespace ingot::cuda {

namespace {

constexpr size_t kMinDispatches = 8;
constexpr size_t kMaxDispatches = 4096;
constexpr size_t kMaxEntries = 64;

// Making a graph costs as much as several runs save.
constexpr uint64_t kSightingsToRecord = 3;

uint64_t roomForInlineData(const hal::CommandList& list) {
  return std::bit_ceil(list.inlineData.size()) + abi::kBufferPadding;
}

// Covers what cannot change in a graph. Lists that are profiled, that copy, fill or may trap, or
// that have a dispatch of several launches, have none.
std::optional<std::array<uint64_t, 2>> shapeOf(const hal::CommandList& list) {
  if (list.commands.size() < kMinDispatches) return std::nullopt;
  XXH3_state_t state;
  XXH3_128bits_reset(&state);
  const auto add = [&](uint64_t value) { XXH3_128bits_update(&state, &value, sizeof value); };
  add(roomForInlineData(list));
  size_t dispatches = 0;
  for (const hal::Command& command : list.commands) {
    if (std::holds_alternative<hal::Barrier>(command)) continue;
    const auto* dispatch = std::get_if<hal::Dispatch>(&command);
    if (dispatch == nullptr || dispatch->labels != nullptr || dispatch->extras->fault != 0 ||
        !isOneLaunch(*dispatch) || ++dispatches > kMaxDispatches)
      return std::nullopt;
    add(Program::of(*dispatch).serial());
  }
  if (dispatches < kMinDispatches) return std::nullopt;
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return std::array{hash.low64, hash.high64};
}

}  // namespace

// A list whose graph cannot be made or changed, for want of memory, runs as it did before.
std::shared_ptr<const Replay> ReplayCache::find(const hal::CommandList& list,
                                                CUdeviceptr gridReport) {
  const auto shape = shapeOf(list);
  if (!shape) return nullptr;
  const auto found = std::ranges::find(entries_, *shape, &Entry::shape);
  if (found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
  } else {
    entries_.push_front({*shape});
    if (entries_.size() > kMaxEntries) entries_.pop_back();
  }
  Entry& entry = entries_.front();
  if (++entry.sightings == kSightingsToRecord) {
    entry.replay = record(list, gridReport).value_or(nullptr);
  } else if (entry.replay && !update(*entry.replay, list, gridReport)) {
    entry.replay = nullptr;
  }
  return entry.replay;
}

Status ReplayCache::forEachLaunchOf(const hal::CommandList& list, const ListAddresses& addresses,
                                    const std::function<Status(Launch&)>& take) const {
  for (const hal::Command& command : list.commands) {
    if (const auto* dispatch = std::get_if<hal::Dispatch>(&command))
      INGOT_TRY(forEachLaunch(context_, *dispatch, addresses, take));
  }
  return {};
}

Result<std::shared_ptr<Replay>> ReplayCache::record(const hal::CommandList& list,
                                                    CUdeviceptr gridReport) {
  INGOT_LET(inlineData, inlinePool_.allocate(roomForInlineData(list)));
  std::vector<Launch> launches;
  INGOT_TRY(forEachLaunchOf(list, {inlineData.address(), gridReport}, [&](const Launch& launch) {
    launches.push_back(launch);
    return Status();
  }));
  INGOT_LET(graph, Graph::create(std::move(launches)));
  return std::make_shared<Replay>(Replay{std::move(inlineData), std::move(graph)});
}

Status ReplayCache::update(Replay& replay, const hal::CommandList& list,
                           CUdeviceptr gridReport) const {
  size_t next = 0;
  return forEachLaunchOf(list, {replay.inlineData.address(), gridReport},
                         [&](const Launch& launch) { return replay.graph.update(next++, launch); });
}

}  // namespace ingot::cuda
