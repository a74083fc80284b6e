// Ingot, through Metal's API.
#pragma once

#include <Metal/Metal.hpp>

#include "bench/runtimes/runtime.hpp"

namespace ingot::bench {

inline NS::SharedPtr<NS::AutoreleasePool> makePool() {
  return NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
}

// The first of its kind.
Result<MTL::Device*> findDevice(DeviceKind kind);

// Commits and waits.
Status finish(MTL::CommandBuffer* commands);

// One kernel of bench/kernels, with a queue.
class MetalKernel {
 public:
  using Encode = std::function<void(MTL::ComputeCommandEncoder*)>;

  static Result<MetalKernel> compile(DeviceKind kind, std::string_view name,
                                     std::string_view prelude = "", bool validates = false);

  MTL::Device* device() const { return queue_->device(); }
  MTL::CommandQueue* queue() const { return queue_.get(); }
  MTL::ComputePipelineState* pipeline() const { return pipeline_.get(); }

  // A command buffer, autoreleased, with one encoder that starts with this kernel.
  MTL::CommandBuffer* record(const Encode& encode) const;
  Status run(MTL::Size threads, MTL::Size groupSize, const Encode& bind) const;

 private:
  NS::SharedPtr<MTL::CommandQueue> queue_;
  NS::SharedPtr<MTL::ComputePipelineState> pipeline_;
};

}  // namespace ingot::bench
