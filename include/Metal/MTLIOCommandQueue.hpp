#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {

class IOCommandBuffer;

enum IOPriority : NS::Integer {
  IOPriorityHigh = 0,
  IOPriorityNormal = 1,
  IOPriorityLow = 2,
};

enum IOCommandQueueType : NS::Integer {
  IOCommandQueueTypeConcurrent = 0,
  IOCommandQueueTypeSerial = 1,
};

extern INGOT_API NS::String* const IOErrorDomain INGOT_TEXT("MTLIOErrorDomain");

enum IOError : NS::Integer {
  IOErrorURLInvalid = 1,
  IOErrorInternal = 2,
};

class INGOT_API IOCommandQueueDescriptor : public NS::Copying<IOCommandQueueDescriptor> {
 public:
  static IOCommandQueueDescriptor* alloc();
  IOCommandQueueDescriptor* init();

  IOCommandQueueType type() const;
  void setType(IOCommandQueueType type);
  // These are only hints: a queue takes any number of command buffers, and all are equal.
  NS::UInteger maxCommandBufferCount() const;
  void setMaxCommandBufferCount(NS::UInteger maxCommandBufferCount);
  NS::UInteger maxCommandsInFlight() const;
  void setMaxCommandsInFlight(NS::UInteger maxCommandsInFlight);
  IOPriority priority() const;
  void setPriority(IOPriority priority);
};

// Reads files into memory on the host's threads.
class INGOT_PROTOCOL IOCommandQueue : public NS::Referencing<IOCommandQueue> {
 public:
  NS::String* label() const;
  void setLabel(const NS::String* label);

  IOCommandBuffer* commandBuffer();
  // The command buffer retains what it names all the same.
  IOCommandBuffer* commandBufferWithUnretainedReferences();
  // Later command buffers start once the earlier ones have completed.
  void enqueueBarrier();
};

// An open file, from which I/O command buffers load.
class INGOT_PROTOCOL IOFileHandle : public NS::Referencing<IOFileHandle> {
 public:
  NS::String* label() const;
  void setLabel(const NS::String* label);
};

}  // namespace MTL
