// One dispatch of a kernel whose arguments are given by name, as `ingot run` and Python give them.
#pragma once

#include "calls/textures.hpp"
#include "runtime/commands/command_buffer.hpp"

namespace ingot::calls {

enum class Bounds : uint8_t { Checked, Unchecked };

Result<std::shared_ptr<const runtime::Pipeline>> makePipeline(
    runtime::Device& device, const abi::SpecializedFunction& kernel, Bounds bounds);

// The bindings that its methods take are the kernel's own, and of the kind that each method names.
class Call {
 public:
  explicit Call(std::shared_ptr<const runtime::Pipeline> pipeline)
      : pipeline_(std::move(pipeline)) {}

  const std::shared_ptr<const runtime::Pipeline>& pipeline() const { return pipeline_; }

  // Whether the kernel's code writes the argument, whatever its declaration allows.
  bool writes(const abi::Binding& binding) const;

  Status bindBuffer(const abi::Binding& binding, const std::shared_ptr<runtime::Buffer>& buffer);
  // The buffer is a dense array, whose last axis is the tensor's first dimension.
  Status bindTensor(const abi::Binding& binding, std::shared_ptr<runtime::Buffer> buffer,
                    std::span<const uint64_t> axes);
  Status bindBytes(const abi::Binding& binding, std::span<const std::byte> bytes);
  Status bindGroupMemory(const abi::Binding& binding, uint64_t elements);
  // `element` is the place in an array of textures or samplers.
  Status bindTexture(const abi::Binding& binding, uint32_t element, runtime::Texture::Ref texture);
  Status bindSampler(const abi::Binding& binding, uint32_t element, abi::Sampler sampler);

  // An argument that the kernel uses and that has no value, or null.
  const abi::Binding* firstUnbound() const;

  // What the kernel logs goes to stderr, unless this has been called.
  void silence() { isSilent_ = true; }

  // It may be called many times.
  Result<std::unique_ptr<runtime::CommandBuffer>> encode(const runtime::GridRequest& grid) const;

 private:
  std::shared_ptr<const runtime::Pipeline> pipeline_;
  runtime::BindingTable table_;
  std::vector<std::byte> inlineData_;  // The table's inline slots are positions in it.
  std::vector<std::pair<std::shared_ptr<runtime::Buffer>, bool>> tensors_;  // And whether written.
  bool isSilent_ = false;
};

}  // namespace ingot::calls
