#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <variant>

#include "abi/indirect_command.hpp"
#include "runtime/commands/decode_cache.hpp"
#include "runtime/commands/recording.hpp"

namespace ingot::runtime {

// An indirect command buffer: memory that holds dispatches, and the rules that they must keep. They
// are read and checked when their turn to run comes, if a kernel or a blit may write them, and
// otherwise as soon as all before them is submitted. A copy refers to the same memory.
class IndirectCommands {
 public:
  struct Rules {
    bool allowsGroups = false;
    bool allowsThreads = false;
    bool allowsStrides = false;
    bool inheritsPipeline = false;
    bool inheritsBuffers = false;
    uint64_t bufferSlots = 0;
    uint64_t groupMemorySlots = abi::kGroupMemorySlots;
  };

  struct Range {
    uint64_t first;
    uint64_t count;
  };
  // In a buffer it is two 32-bit numbers.
  using RangeSource = std::variant<Range, BufferOffset>;

  static Result<IndirectCommands> create(Device& device, const Rules& rules, uint64_t count);

  const std::shared_ptr<Buffer>& storage() const { return storage_; }
  const Rules& rules() const { return rules_; }
  uint64_t count() const { return count_; }

  // What a kernel needs to encode commands.
  uint64_t addressForKernels() const {
    *isDeviceWritable_ = true;
    return storage_->address();
  }

  Status checkRange(Range range) const;
  // The host's view.
  Result<std::span<abi::IndirectCommand>> commands(Range range) const;

  Status reset(ListBuilder& list, Range range) const;
  Status copy(ListBuilder& list, Range range, const IndirectCommands& destination,
              uint64_t first) const;
  // The pipeline and the table are the encoder's, for commands that inherit them.
  Status execute(Recording& recording, const std::shared_ptr<const Pipeline>& pipeline,
                 BindingTable& table, RangeSource source) const;

 private:
  IndirectCommands(std::shared_ptr<Buffer> storage, const Rules& rules, uint64_t count)
      : storage_(std::move(storage)), rules_(rules), count_(count) {}

  std::shared_ptr<Buffer> storage_;
  Rules rules_;
  uint64_t count_;
  std::shared_ptr<DecodeCache> decoded_ = std::make_shared<DecodeCache>();
  std::shared_ptr<std::atomic<bool>> isDeviceWritable_ = std::make_shared<std::atomic<bool>>();
};

}  // namespace ingot::runtime
