#include "runtime/checks/validator.hpp"

namespace ingot::runtime {

Result<uint64_t> Validator::add(const std::shared_ptr<const Pipeline>& pipeline,
                                const BindingTable& table, const abi::Grid& grid,
                                hal::CommandList& list) {
  const size_t records = pipeline->usage().checks.sites.size() * sizeof(abi::BadAccess);
  INGOT_LET(memory, pipeline->device().backend().allocate(sizeof(abi::Validation) + records));
  INGOT_LET(contents, memory->contents());
  const uint64_t address = memory->address();
  list.memory.push_back({memory.get(), true});
  dispatches_.push_back(std::make_unique<CheckedDispatch>(
      pipeline, table, grid, std::move(memory), *static_cast<abi::Validation*>(contents)));
  byValidation_[address] = dispatches_.back().get();
  return address;
}

Status Validator::seal(std::span<const hal::MemoryUse> declared, hal::CommandList& list) {
  Device& device = dispatches_.front()->pipeline().device();
  if (list.reachesAnyMemory) allocations_ = device.allocations().all();
  std::unordered_map<const hal::Memory*, bool> isWritable;
  for (const auto& [memory, written, range] : declared) isWritable[memory] |= written;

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
  return {};
}

CheckedDispatch* Validator::find(const hal::Command& command) const {
  const auto* dispatch = std::get_if<hal::Dispatch>(&command);
  if (dispatch == nullptr) return nullptr;
  const auto found = byValidation_.find(dispatch->extras->validation);
  return found != byValidation_.end() ? found->second : nullptr;
}

void Validator::report() const {
  for (const auto& dispatch : dispatches_) dispatch->reportBadAccesses(allocations_);
}

}  // namespace ingot::runtime
