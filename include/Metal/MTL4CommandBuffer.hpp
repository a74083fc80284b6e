#pragma once

#include "../Foundation/Foundation.hpp"
#include "MTL4BufferRange.hpp"
#include "MTL4RenderCommandEncoder.hpp"

namespace MTL {
class Device;
class Fence;
class LogState;
class ResidencySet;
}  // namespace MTL

namespace MTL4 {

class CommandAllocator;
class ComputeCommandEncoder;
class CounterHeap;
class RenderCommandEncoder;
class RenderPassDescriptor;

class INGOT_API CommandBufferOptions : public NS::Copying<CommandBufferOptions> {
 public:
  static CommandBufferOptions* alloc();
  CommandBufferOptions* init();

  MTL::LogState* logState() const;
  void setLogState(const MTL::LogState* logState);
};

// A list of commands. Begin it, encode, end it and commit it. It may begin again as soon as it is
// committed. It does not retain the objects that its commands name.
class INGOT_PROTOCOL CommandBuffer : public NS::Referencing<CommandBuffer> {
 public:
  MTL::Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  void pushDebugGroup(const NS::String* string) INGOT_OBJC("pushDebugGroup:");
  void popDebugGroup();

  void beginCommandBuffer(const CommandAllocator* allocator)
      INGOT_OBJC("beginCommandBufferWithAllocator:");
  void beginCommandBuffer(const CommandAllocator* allocator, const CommandBufferOptions* options)
      INGOT_OBJC("beginCommandBufferWithAllocator:options:");
  ComputeCommandEncoder* computeCommandEncoder();
  void useResidencySet(const MTL::ResidencySet* residencySet) INGOT_OBJC("useResidencySet:");
  void useResidencySets(const MTL::ResidencySet* const residencySets[], NS::UInteger count)
      INGOT_OBJC("useResidencySets:count:");
  void writeTimestampIntoHeap(const CounterHeap* counterHeap, NS::UInteger index)
      INGOT_OBJC("writeTimestampIntoHeap:atIndex:");
  void resolveCounterHeap(const CounterHeap* counterHeap, NS::Range range, BufferRange bufferRange,
                          const MTL::Fence* fenceToWait, const MTL::Fence* fenceToUpdate)
      INGOT_OBJC("resolveCounterHeap:withRange:intoBuffer:waitFence:updateFence:");
  void endCommandBuffer();

  RenderCommandEncoder* renderCommandEncoder(const RenderPassDescriptor* descriptor)
      INGOT_OBJC("renderCommandEncoderWithDescriptor:") INGOT_RENDERING;
  RenderCommandEncoder* renderCommandEncoder(const RenderPassDescriptor* descriptor,
                                             RenderEncoderOptions options)
      INGOT_OBJC("renderCommandEncoderWithDescriptor:options:") INGOT_RENDERING;
};

}  // namespace MTL4
