#pragma once

#include <atomic>
#include <map>
#include <memory>

#include "abi/kernel.hpp"
#include "backends/cuda/context.hpp"
#include "hal/device.hpp"
#include "support/mutex.hpp"

namespace ingot::cuda {

// Code is compiled when a dispatch first needs it. Knowing the group's size folds the thread's
// position, and lets small groups use more registers.
class Program final : public hal::Program {
 public:
  struct Code {
    std::unique_ptr<Module> module;
    uint32_t storeGranule = 1;
  };

  Program(const Context& context, std::shared_ptr<const abi::Kernel> kernel)
      : context_(context), kernel_(std::move(kernel)) {}

  const abi::Kernel& kernel() const { return *kernel_; }

  // Unlike its address, no later program has it.
  uint64_t serial() const { return serial_; }

  Result<const Code*> codeFor(const abi::Grid& grid);

 private:
  const Context& context_;
  std::shared_ptr<const abi::Kernel> kernel_;
  static inline std::atomic<uint64_t> nextSerial_;
  uint64_t serial_ = nextSerial_++;

  Mutex mutex_;
  std::map<abi::Variant, Code> variants_;
};

}  // namespace ingot::cuda
