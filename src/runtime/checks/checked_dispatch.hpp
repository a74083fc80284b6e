#pragma once

#include "runtime/checks/watcher.hpp"
#include "runtime/programs/binding_table.hpp"

namespace ingot::runtime {

// The host's side of one dispatch whose kernel has checks.
class CheckedDispatch : public abi::Checker {
 public:
  using Allocations = std::span<const std::shared_ptr<Buffer>>;  // Without the empty one.

  // The memory holds an abi::Validation and its records, and `validation` is its contents.
  CheckedDispatch(std::shared_ptr<const Pipeline> pipeline, const BindingTable& table,
                  const abi::Grid& grid, std::unique_ptr<hal::Memory> memory,
                  abi::Validation& validation);
  CheckedDispatch(const CheckedDispatch&) = delete;
  CheckedDispatch& operator=(const CheckedDispatch&) = delete;

  const Pipeline& pipeline() const { return *pipeline_; }
  hal::Memory& memory() const { return *memory_; }
  abi::Validation& validation() const { return validation_; }
  const Buffer* buffer(uint32_t slot) const { return buffers_[slot].get(); }

  // A kernel that is observed needs this before it runs.
  void watch(Watcher& watcher, const Phase& phase) {
    watcher_ = &watcher;
    watched_.phase = &phase;
  }

  // Once it has run.
  std::vector<Finding> badAccesses(Allocations allocations) const;

 private:
  struct Target {
    std::string description;
    uint64_t size = 0;
  };

  static std::remove_pointer_t<decltype(observe)> observeLanes;
  static std::remove_pointer_t<decltype(vet)> vetAccess;

  abi::BadAccess& recordOf(size_t site) const {
    return reinterpret_cast<abi::BadAccess*>(&validation_ + 1)[site];
  }
  Target targetOf(uint32_t target, Allocations allocations) const;
  std::string describeTexel(const abi::BadAccess& bad) const;

  std::shared_ptr<const Pipeline> pipeline_;
  std::span<const abi::Site> sites_;
  std::unique_ptr<hal::Memory> memory_;
  abi::Validation& validation_;
  std::array<std::shared_ptr<Buffer>, abi::kBufferSlots> buffers_;
  Watcher* watcher_ = nullptr;
  WatchedDispatch watched_;
};

}  // namespace ingot::runtime
