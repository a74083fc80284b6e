#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {

class AccelerationStructureCommandEncoder;
class AccelerationStructurePassDescriptor;
class BlitCommandEncoder;
class BlitPassDescriptor;
class CommandBuffer;
class CommandQueue;
class ComputeCommandEncoder;
class ComputePassDescriptor;
class Device;
class Event;
class LogState;
class ResidencySet;

enum CommandBufferStatus : NS::UInteger {
  CommandBufferStatusNotEnqueued = 0,
  CommandBufferStatusEnqueued = 1,
  CommandBufferStatusCommitted = 2,
  CommandBufferStatusScheduled = 3,
  CommandBufferStatusCompleted = 4,
  CommandBufferStatusError = 5,
};

// The codes of errors in the domain "MTLCommandBufferErrorDomain".
enum CommandBufferError : NS::UInteger {
  CommandBufferErrorNone = 0,
  CommandBufferErrorInternal = 1,
  CommandBufferErrorTimeout = 2,
  CommandBufferErrorPageFault = 3,
  CommandBufferErrorBlacklisted = 4,
  CommandBufferErrorAccessRevoked = 4,
  CommandBufferErrorNotPermitted = 7,
  CommandBufferErrorOutOfMemory = 8,
  CommandBufferErrorInvalidResource = 9,
  CommandBufferErrorMemoryless = 10,
  CommandBufferErrorDeviceRemoved = 11,
  CommandBufferErrorStackOverflow = 12,
};

enum DispatchType : NS::UInteger {
  DispatchTypeSerial = 0,
  DispatchTypeConcurrent = 1,
};

using HandlerFunction = std::function<void(CommandBuffer*)>;
#ifdef __BLOCKS__
using CommandBufferHandler = void (^)(CommandBuffer*);
#endif

class INGOT_API CommandBufferDescriptor : public NS::Copying<CommandBufferDescriptor> {
 public:
  static CommandBufferDescriptor* alloc();
  CommandBufferDescriptor* init();

  bool retainedReferences() const;
  void setRetainedReferences(bool retainedReferences);
  // It replaces the queue's.
  LogState* logState() const;
  void setLogState(const LogState* logState);
};

// One thread at a time encodes into it. Any thread may wait for it and read its status.
class INGOT_API CommandBuffer : public NS::Referencing<CommandBuffer> {
 public:
  Device* device() const;
  CommandQueue* commandQueue() const;
  bool retainedReferences() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  void pushDebugGroup(const NS::String* string);
  void popDebugGroup();

  ComputeCommandEncoder* computeCommandEncoder();
  ComputeCommandEncoder* computeCommandEncoder(DispatchType dispatchType);
  ComputeCommandEncoder* computeCommandEncoder(const ComputePassDescriptor* descriptor);
  BlitCommandEncoder* blitCommandEncoder();
  BlitCommandEncoder* blitCommandEncoder(const BlitPassDescriptor* descriptor);
  AccelerationStructureCommandEncoder* accelerationStructureCommandEncoder();
  AccelerationStructureCommandEncoder* accelerationStructureCommandEncoder(
      const AccelerationStructurePassDescriptor* descriptor);

  // Between encoders. A wait holds up the whole queue, and may be committed before its signal.
  void encodeWait(const Event* event, uint64_t value);
  void encodeSignalEvent(const Event* event, uint64_t value);

  void useResidencySet(const ResidencySet* residencySet);
  void useResidencySets(const ResidencySet* const residencySets[], NS::UInteger count);

  // Handlers run on the queue's own thread, in the order of the command buffers.
  void addScheduledHandler(const NS::Handler<CommandBuffer*>& function);
  void addCompletedHandler(const NS::Handler<CommandBuffer*>& function);

  void enqueue();
  void commit();
  void waitUntilScheduled();
  void waitUntilCompleted();

  CommandBufferStatus status() const;
  NS::Error* error() const;

  // Seconds on CLOCK_MONOTONIC, and zero until completion. The kernel times bound the host's work
  // of handing the commands to the device.
  CFTimeInterval kernelStartTime() const;
  CFTimeInterval kernelEndTime() const;
  CFTimeInterval GPUStartTime() const;
  CFTimeInterval GPUEndTime() const;
};

}  // namespace MTL
