#pragma once

#include <atomic>
#include <memory>

#include "backends/cuda/context.hpp"
#include "hal/device.hpp"

namespace ingot::cuda {

// A multiprocessor holds no more blocks than it would if each had this many threads.
inline constexpr uint32_t kThreadsPerBlockSlot = 64;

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
  // Whether its code waits for the kernel before it. See abi::kFirstToStartEarly.
  bool canStartEarly() const { return canStartEarly_; }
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
  bool canStartEarly_ = false;
};

// Whether the grid fills a large GPU several times, and so has nothing to gain from early starts.
bool isLong(const abi::Grid& grid);

// Knowing the group's size folds the thread's position, and lets small groups use more registers.
hal::CodeChoice chooseCode(const abi::Grid& grid, const abi::Target& target);

}  // namespace ingot::cuda
