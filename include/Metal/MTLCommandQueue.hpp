#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {

class CommandBuffer;
class CommandBufferDescriptor;
class Device;
class LogState;
class ResidencySet;

class INGOT_API CommandQueueDescriptor : public NS::Copying<CommandQueueDescriptor> {
 public:
  static CommandQueueDescriptor* alloc();
  CommandQueueDescriptor* init();

  NS::UInteger maxCommandBufferCount() const;
  void setMaxCommandBufferCount(NS::UInteger maxCommandBufferCount);
  LogState* logState() const;
  void setLogState(const LogState* logState);
};

// Runs command buffers one after another, in the order in which they were enqueued or committed.
// Any thread may call its methods.
class INGOT_PROTOCOL CommandQueue : public NS::Referencing<CommandQueue> {
 public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  // This marks the moment in a trace.
  void insertDebugCaptureBoundary();

  // These block while the queue holds its maximum of running command buffers.
  CommandBuffer* commandBuffer();
  CommandBuffer* commandBuffer(const CommandBufferDescriptor* descriptor)
      INGOT_OBJC("commandBufferWithDescriptor:");
  CommandBuffer* commandBufferWithUnretainedReferences();

  void addResidencySet(const ResidencySet* residencySet) INGOT_OBJC("addResidencySet:");
  void addResidencySets(const ResidencySet* const residencySets[], NS::UInteger count)
      INGOT_OBJC("addResidencySets:count:");
  void removeResidencySet(const ResidencySet* residencySet) INGOT_OBJC("removeResidencySet:");
  void removeResidencySets(const ResidencySet* const residencySets[], NS::UInteger count)
      INGOT_OBJC("removeResidencySets:count:");
};

}  // namespace MTL
