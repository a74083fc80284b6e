#pragma once

#include "../dispatch/dispatch.h"
#include "MTL4CommitFeedback.hpp"

struct dispatch_queue_s;

namespace MTL {
class Device;
class Drawable;
class Event;
class ResidencySet;
}  // namespace MTL

namespace MTL4 {

class CommandBuffer;

extern INGOT_API NS::String* const CommandQueueErrorDomain
    INGOT_TEXT("MTL4CommandQueueErrorDomain");

enum CommandQueueError : NS::Integer {
  CommandQueueErrorNone = 0,
  CommandQueueErrorTimeout = 1,
  CommandQueueErrorNotPermitted = 2,
  CommandQueueErrorOutOfMemory = 3,
  CommandQueueErrorDeviceRemoved = 4,
  CommandQueueErrorAccessRevoked = 5,
  CommandQueueErrorInternal = 6,
};

// Holds the handlers that learn how a commit ended.
class INGOT_API CommitOptions : public NS::Referencing<CommitOptions> {
 public:
  static CommitOptions* alloc();
  CommitOptions* init();

  // Handlers run in the order of the commits, on the queue's feedbackQueue if it has one.
  void addFeedbackHandler(const NS::Handler<CommitFeedback*>& function)
      INGOT_OBJC("addFeedbackHandler:");
};

class INGOT_API CommandQueueDescriptor : public NS::Copying<CommandQueueDescriptor> {
 public:
  static CommandQueueDescriptor* alloc();
  CommandQueueDescriptor* init();

  NS::String* label() const;
  void setLabel(const NS::String* label);
  dispatch_queue_s* feedbackQueue() const;
  void setFeedbackQueue(dispatch_queue_s* feedbackQueue);
};

// Runs command buffers in the order of their commits. Any thread may call its methods.
class INGOT_PROTOCOL CommandQueue : public NS::Referencing<CommandQueue> {
 public:
  MTL::Device* device() const;
  NS::String* label() const;

  void commit(const CommandBuffer* const commandBuffers[], NS::UInteger count)
      INGOT_OBJC("commit:count:");
  void commit(const CommandBuffer* const commandBuffers[], NS::UInteger count,
              const CommitOptions* options) INGOT_OBJC("commit:count:options:");

  // The event is signalled once the work committed so far has completed.
  void signalEvent(const MTL::Event* event, uint64_t value) INGOT_OBJC("signalEvent:value:");
  // The work that is committed from now on waits until the event reaches the value.
  void wait(const MTL::Event* event, uint64_t value) INGOT_OBJC("waitForEvent:value:");

  void addResidencySet(const MTL::ResidencySet* residencySet) INGOT_OBJC("addResidencySet:");
  void addResidencySets(const MTL::ResidencySet* const residencySets[], NS::UInteger count)
      INGOT_OBJC("addResidencySets:count:");
  void removeResidencySet(const MTL::ResidencySet* residencySet) INGOT_OBJC("removeResidencySet:");
  void removeResidencySets(const MTL::ResidencySet* const residencySets[], NS::UInteger count)
      INGOT_OBJC("removeResidencySets:count:");

  void signalDrawable(const MTL::Drawable* drawable) INGOT_OBJC("signalDrawable:") INGOT_RENDERING;
  void wait(const MTL::Drawable* drawable) INGOT_OBJC("waitForDrawable:") INGOT_RENDERING;
};

}  // namespace MTL4
