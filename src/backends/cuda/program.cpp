#include "backends/cuda/program.hpp"

#include <algorithm>

#include "abi/ptx_entry.hpp"
#include "support/math.hpp"

namespace ingot::cuda {

namespace {

constexpr uint64_t kLargeDispatch = uint64_t{1} << 16;
constexpr uint64_t kThreadsOfLongGrid = uint64_t{1} << 20;

// Reading a little past the end of threadgroup memory is harmless on a Mac, and a fault here.
constexpr uint32_t kGroupMemoryPadding = 512;

bool isRagged(const abi::Grid& grid) {
  for (size_t axis = 0; axis < 3; ++axis) {
    if (grid.threads[axis] != uint64_t{grid.groups[axis]} * grid.groupSize[axis]) return true;
  }
  return false;
}

}  // namespace

Status Program::load(const abi::Image& image) {
  INGOT_LET(context, start_());
  const ContextScope scope(*context);
  INGOT_LET(module, Module::load(*context, image.code, image.entry));
  module_ = std::move(module);
  storeGranule_ = image.storeGranule;
  stagingBytes_ = image.stagingBytes;
  usesTensorCores_ = image.code.find("mma.sync.aligned.") != std::string::npos ||
                     image.code.find("wgmma.mma_async.") != std::string::npos;
  canStartEarly_ = image.code.find("griddepcontrol.wait;") != std::string::npos;
  if (stagingBytes_ == 0) return {};
  const uint32_t most = sharedBytes(abi::kMaxGroupMemory - kernel_->usage().staticGroupMemory);
  return check(
      driver().cuFuncSetAttribute(module_->entry(), FunctionAttribute::MaxDynamicSharedBytes, most),
      fmt::format("give the kernel {} its shared memory", kernel_->name()));
}

uint32_t Program::sharedBytes(uint32_t ofArguments) const {
  const abi::KernelUsage& usage = kernel_->usage();
  uint32_t bytes = usage.staticGroupMemory + ofArguments;
  if (bytes != 0 || usage.groupMemorySlots.any()) bytes += kGroupMemoryPadding;
  return alignUp(bytes, stagingBytes_ == 0 ? abi::kBankLineBytes : abi::kStagingAlignment) +
         stagingBytes_;
}

bool isLong(const abi::Grid& grid) {
  const uint64_t threads = std::max<uint64_t>(abi::volume(grid.groupSize), kThreadsPerBlockSlot);
  return abi::volume(grid.groups) > kThreadsOfLongGrid / threads;
}

hal::CodeChoice chooseCode(const abi::Grid& grid, const abi::Target& target) {
  using Gain = hal::CodeChoice::Gain;
  if (isRagged(grid)) return {};
  const bool hasEarlyStarts = target.computeCapability >= abi::kFirstToStartEarly;
  return {.own = {.groupSize = grid.groupSize, .isForLongGrids = hasEarlyStarts && isLong(grid)},
          .gain = abi::volume(grid.threads) >= kLargeDispatch ? Gain::Large : Gain::Small};
}

}  // namespace ingot::cuda
