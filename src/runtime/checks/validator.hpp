#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "hal/commands.hpp"
#include "runtime/checks/checked_dispatch.hpp"

namespace ingot::runtime {

// The host's side of shader validation, for the dispatches of one list. What it allocates joins the
// list's memory.
class Validator {
 public:
  // Returns the address of the dispatch's abi::Validation.
  Result<uint64_t> add(const std::shared_ptr<const Pipeline>& pipeline, const BindingTable& table,
                       const abi::Grid& grid, hal::CommandList& list);

  bool isEmpty() const { return dispatches_.empty(); }

  // Just before the list runs. `declared` is what the command buffer has used so far.
  Status seal(std::span<const hal::MemoryUse> declared, hal::CommandList& list);

  // Returns null if the command is not a dispatch with checks.
  CheckedDispatch* find(const hal::Command& command) const;

  // Once it has run. On stderr, a finding appears once for each pipeline.
  void report() const;

 private:
  // Kernels hold pointers to these.
  std::vector<std::unique_ptr<CheckedDispatch>> dispatches_;
  std::unordered_map<uint64_t, CheckedDispatch*> byValidation_;

  std::vector<std::shared_ptr<Buffer>> allocations_;  // Without the empty one.
  std::unique_ptr<hal::Memory> allocationList_;
};

}  // namespace ingot::runtime
