#pragma once

#include <atomic>
#include <memory>

#include "backends/cuda/context.hpp"
#include "hal/device.hpp"

namespace ingot::cuda {

class Program final : public hal::Program {
 public:
  // Gives the device's context, which is made when it is first needed.
  using Start = std::function<Result<const Context*>()>;

  Program(Start start, std::shared_ptr<const abi::KernelFacts> kernel)
      : start_(std::move(start)), kernel_(std::move(kernel)) {}

  static const Program& of(const hal::Dispatch& dispatch) {
    return static_cast<const Program&>(*dispatch.programs.front());
  }

  // The driver compiles the PTX here.
  Status load(const abi::Image& image) override;

  const abi::KernelFacts& kernel() const { return *kernel_; }
  const Module& module() const { return *module_; }
  bool usesTensorCores() const { return usesTensorCores_; }
  uint32_t storeGranule() const { return storeGranule_; }

  // The dynamic shared memory of a block whose [[threadgroup(n)]] arguments have this many bytes.
  uint32_t sharedBytes(uint32_t ofArguments) const;

  // Unlike its address, no later program has it.
  uint64_t serial() const { return serial_; }

  // For an indirect variant: the last list that ran it had only small indirect grids.
  mutable std::atomic<bool> hadFewGroups = false;

 private:
  Start start_;
  std::shared_ptr<const abi::KernelFacts> kernel_;
  static inline std::atomic<uint64_t> nextSerial_;
  uint64_t serial_ = nextSerial_++;
  std::unique_ptr<Module> module_;
  uint32_t storeGranule_ = 1;
  uint32_t stagingBytes_ = 0;
  bool usesTensorCores_ = false;
};

// Knowing the group's size folds the thread's position, and lets small groups use more registers.
hal::CodeChoice chooseCode(const abi::Grid& grid);

}  // namespace ingot::cuda
