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
class Drawable;
class Event;
class LogState;
class ParallelRenderCommandEncoder;
class RenderCommandEncoder;
class RenderPassDescriptor;
class ResidencySet;

enum CommandBufferStatus : NS::UInteger {
  CommandBufferStatusNotEnqueued = 0,
  CommandBufferStatusEnqueued = 1,
  CommandBufferStatusCommitted = 2,
  CommandBufferStatusScheduled = 3,
  CommandBufferStatusCompleted = 4,
  CommandBufferStatusError = 5,
};

extern INGOT_API NS::String* const CommandBufferErrorDomain
    INGOT_TEXT("MTLCommandBufferErrorDomain");
// If errorOptions asked for it, an error's userInfo has an array of CommandBufferEncoderInfo under
// this key.
extern INGOT_API NS::String* const CommandBufferEncoderInfoErrorKey
    INGOT_TEXT("MTLCommandBufferEncoderInfoErrorKey");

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

using CommandBufferErrorOption = NS::UInteger;
enum : CommandBufferErrorOption {
  CommandBufferErrorOptionNone = 0,
  CommandBufferErrorOptionEncoderExecutionStatus = 1,
};

enum CommandEncoderErrorState : NS::Integer {
  CommandEncoderErrorStateUnknown = 0,
  CommandEncoderErrorStateCompleted = 1,
  CommandEncoderErrorStateAffected = 2,
  CommandEncoderErrorStatePending = 3,
  CommandEncoderErrorStateFaulted = 4,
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
  // To learn each encoder's status, the queue waits for each before it starts the next.
  CommandBufferErrorOption errorOptions() const;
  void setErrorOptions(CommandBufferErrorOption errorOptions);
  // This log replaces the queue's.
  LogState* logState() const;
  void setLogState(const LogState* logState);
};

// Says whether one encoder of a failed command buffer completed, faulted or never ran.
class INGOT_PROTOCOL CommandBufferEncoderInfo : public NS::Referencing<CommandBufferEncoderInfo> {
 public:
  NS::String* label() const;
  NS::Array* debugSignposts() const INGOT_OF(NS::String);
  CommandEncoderErrorState errorState() const;
};

// A list of commands, which runs once. One thread at a time encodes into it. Any thread may wait
// for it and read its status.
class INGOT_PROTOCOL CommandBuffer : public NS::Referencing<CommandBuffer> {
 public:
  Device* device() const;
  CommandQueue* commandQueue() const;
  bool retainedReferences() const;
  CommandBufferErrorOption errorOptions() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  void pushDebugGroup(const NS::String* string) INGOT_OBJC("pushDebugGroup:");
  void popDebugGroup();

  ComputeCommandEncoder* computeCommandEncoder();
  ComputeCommandEncoder* computeCommandEncoder(DispatchType dispatchType)
      INGOT_OBJC("computeCommandEncoderWithDispatchType:");
  ComputeCommandEncoder* computeCommandEncoder(const ComputePassDescriptor* descriptor)
      INGOT_OBJC("computeCommandEncoderWithDescriptor:");
  BlitCommandEncoder* blitCommandEncoder();
  BlitCommandEncoder* blitCommandEncoder(const BlitPassDescriptor* descriptor)
      INGOT_OBJC("blitCommandEncoderWithDescriptor:");
  AccelerationStructureCommandEncoder* accelerationStructureCommandEncoder();
  AccelerationStructureCommandEncoder* accelerationStructureCommandEncoder(
      const AccelerationStructurePassDescriptor* descriptor)
      INGOT_OBJC("accelerationStructureCommandEncoderWithDescriptor:");

  // Call these between encoders. A wait holds up the whole queue, and may be committed before its
  // signal.
  void encodeWait(const Event* event, uint64_t value) INGOT_OBJC("encodeWaitForEvent:value:");
  void encodeSignalEvent(const Event* event, uint64_t value) INGOT_OBJC("encodeSignalEvent:value:");

  void useResidencySet(const ResidencySet* residencySet) INGOT_OBJC("useResidencySet:");
  void useResidencySets(const ResidencySet* const residencySets[], NS::UInteger count)
      INGOT_OBJC("useResidencySets:count:");

  // A queue's handlers run one at a time, in order, on a thread of their own. A handler may block,
  // commit and wait.
  void addScheduledHandler(const NS::Handler<CommandBuffer*>& function)
      INGOT_OBJC("addScheduledHandler:");
  void addCompletedHandler(const NS::Handler<CommandBuffer*>& function)
      INGOT_OBJC("addCompletedHandler:");

  // This reserves the buffer's place in its queue. Later buffers wait until it is committed or
  // released.
  void enqueue();
  // End the last encoder first. If an encoder was misused, none of the commands run, and the buffer
  // fails.
  void commit();
  void waitUntilScheduled();
  // This returns after the buffer's handlers have, unless a handler of the same queue calls it.
  void waitUntilCompleted();

  CommandBufferStatus status() const;
  // This is nil unless the buffer has failed.
  NS::Error* error() const;

  // The times are in seconds on CLOCK_MONOTONIC, and are zero until completion. The kernel times
  // bound the host's work of handing the commands to the device.
  CFTimeInterval kernelStartTime() const;
  CFTimeInterval kernelEndTime() const;
  CFTimeInterval GPUStartTime() const;
  CFTimeInterval GPUEndTime() const;

  ParallelRenderCommandEncoder* parallelRenderCommandEncoder(
      const RenderPassDescriptor* renderPassDescriptor)
      INGOT_OBJC("parallelRenderCommandEncoderWithDescriptor:") INGOT_RENDERING;
  void presentDrawable(const Drawable* drawable) INGOT_OBJC("presentDrawable:") INGOT_RENDERING;
  void presentDrawableAfterMinimumDuration(const Drawable* drawable, CFTimeInterval duration)
      INGOT_OBJC("presentDrawable:afterMinimumDuration:") INGOT_RENDERING;
  void presentDrawableAtTime(const Drawable* drawable, CFTimeInterval presentationTime)
      INGOT_OBJC("presentDrawable:atTime:") INGOT_RENDERING;
  RenderCommandEncoder* renderCommandEncoder(const RenderPassDescriptor* renderPassDescriptor)
      INGOT_OBJC("renderCommandEncoderWithDescriptor:") INGOT_RENDERING;
};

}  // namespace MTL
