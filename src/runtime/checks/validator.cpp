#include "runtime/checks/validator.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "support/mutex.hpp"

namespace ingot::runtime {
namespace {

bool isNew(const std::string& finding) {
  static Mutex mutex;
  static auto& known = *new std::set<std::string>;
  const std::scoped_lock lock(mutex);
  return known.insert(finding).second;
}

// Lets each dispatch skip the reads of buffers that nothing in its phase may write.
void findSteadySlots(const Phase& phase, std::span<CheckedDispatch* const> dispatches) {
  std::vector<std::pair<uint64_t, uint64_t>> written;
  const auto isWork = [](const hal::Command& command) {
    return !std::holds_alternative<hal::Timestamp>(command);
  };
  if (std::ranges::count_if(phase.commands, isWork) != std::ssize(dispatches)) return;
  for (const CheckedDispatch* dispatch : dispatches) {
    const abi::KernelUsage& usage = dispatch->pipeline().usage();
    if (usage.followsPointers || std::ranges::any_of(usage.textures, &abi::TextureUse::isWritten))
      return;
    for (uint32_t slot = 0; slot < abi::kBufferSlots; ++slot) {
      if (!usage.writtenBuffers[slot]) continue;
      const Buffer* buffer = dispatch->buffer(slot);
      if (buffer == nullptr) return;
      written.emplace_back(buffer->address(), buffer->address() + buffer->size());
    }
  }
  // Each end becomes the greatest so far, so one search tells whether a range meets any.
  std::ranges::sort(written);
  for (size_t i = 1; i < written.size(); ++i)
    written[i].second = std::max(written[i].second, written[i - 1].second);
  const auto isSteady = [&](const Buffer& buffer) {
    const auto after =
        std::ranges::lower_bound(written, std::pair(buffer.address() + buffer.size(), uint64_t{0}));
    return after == written.begin() || std::prev(after)->second <= buffer.address();
  };
  for (const CheckedDispatch* dispatch : dispatches) {
    for (uint32_t slot = 0; slot < abi::kBufferSlots; ++slot) {
      const Buffer* buffer = dispatch->buffer(slot);
      if (buffer == nullptr || isSteady(*buffer)) dispatch->validation().steadySlots |= 1U << slot;
    }
  }
}

}  // namespace

Status Validator::add(const std::shared_ptr<const Pipeline>& pipeline, const BindingTable& table,
                      hal::Dispatch& dispatch, hal::CommandList& list) {
  const size_t records = pipeline->usage().checks.sites.size() * sizeof(abi::BadAccess);
  INGOT_LET(memory, pipeline->device().backend().allocate(sizeof(abi::Validation) + records));
  INGOT_LET(contents, memory->contents());
  dispatch.launch.validation = memory->address();
  list.memory.push_back({memory.get(), true});
  dispatches_.push_back(
      std::make_unique<CheckedDispatch>(pipeline, table, dispatch.launch.grid, std::move(memory),
                                        *static_cast<abi::Validation*>(contents)));
  return {};
}

Status Validator::seal(std::span<const hal::MemoryUse> declared, hal::CommandList& list) {
  Device& device = dispatches_.front()->pipeline().device();
  if (list.reachesAnyMemory) allocations_ = device.allocations().all();
  std::unordered_map<const hal::Memory*, bool> isWritable;
  for (const auto& [memory, written] : declared) isWritable[memory] |= written;

  INGOT_LET(memory, device.backend().allocate((allocations_.size() + 1) * sizeof(abi::Allocation)));
  INGOT_LET(contents, memory->contents());
  auto* entry = static_cast<abi::Allocation*>(contents);
  for (const std::shared_ptr<Buffer>& buffer : allocations_) {
    const auto found = isWritable.find(&buffer->memory());
    const bool mayWrite = buffer->isKeptResident() || (found != isWritable.end() && found->second);
    const bool mayRead = mayWrite || found != isWritable.end();
    *++entry = {buffer->address(), mayRead ? buffer->size() : 0, mayWrite ? buffer->size() : 0};
  }
  for (const auto& dispatch : dispatches_) {
    dispatch->validation().allocations = memory->address();
    dispatch->validation().allocationCount = allocations_.size() + 1;
  }
  list.memory.push_back({memory.get()});
  allocationList_ = std::move(memory);
  watch(list);
  return {};
}

void Validator::watch(const hal::CommandList& list) {
  std::unordered_map<uint64_t, CheckedDispatch*> observed;
  for (const auto& dispatch : dispatches_) {
    if (dispatch->pipeline().recipe().isObserved)
      observed[dispatch->memory().address()] = dispatch.get();
  }
  if (observed.empty()) return;
  watcher_ = std::make_unique<Watcher>();
  const auto isBarrier = [](const hal::Command& command) {
    return std::holds_alternative<hal::Barrier>(command);
  };
  for (auto first = list.commands.begin(); first != list.commands.end();) {
    const auto end = std::find_if(first, list.commands.end(), isBarrier);
    phases_.push_back({{first, end}});
    first = std::find_if_not(end, list.commands.end(), isBarrier);
  }
  for (const Phase& phase : phases_) {
    std::vector<CheckedDispatch*> members;
    for (const hal::Command& command : phase.commands) {
      const auto* dispatch = std::get_if<hal::Dispatch>(&command);
      if (dispatch == nullptr || !observed.contains(dispatch->launch.validation)) continue;
      members.emplace_back(observed[dispatch->launch.validation])->watch(*watcher_, phase);
    }
    findSteadySlots(phase, members);
  }
}

void Validator::report() {
  for (const auto& dispatch : dispatches_) {
    for (const Finding& finding : dispatch->badAccesses(allocations_)) {
      if (isUnderCheck() ||
          isNew(fmt::format("{} {}", dispatch->pipeline().id(), finding.identity)))
        reportFinding(finding);
    }
  }
  if (watcher_) std::exchange(watcher_, nullptr)->report();
}

}  // namespace ingot::runtime
