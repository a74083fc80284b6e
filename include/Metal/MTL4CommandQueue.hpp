#pragma once

#include "MTL4CommitFeedback.hpp"

namespace MTL {
class Device;
class Event;
class ResidencySet;
}  // namespace MTL

namespace MTL4 {

class CommandBuffer;

// The codes of errors in the domain "MTL4CommandQueueErrorDomain".
enum CommandQueueError : NS::Integer {
  CommandQueueErrorNone = 0,
  CommandQueueErrorTimeout = 1,
  CommandQueueErrorNotPermitted = 2,
  CommandQueueErrorOutOfMemory = 3,
  CommandQueueErrorDeviceRemoved = 4,
  CommandQueueErrorAccessRevoked = 5,
  CommandQueueErrorInternal = 6,
};

class INGOT_API CommitOptions : public NS::Referencing<CommitOptions> {
 public:
  static CommitOptions* alloc();
  CommitOptions* init();

  // Handlers run on the queue's own thread, in the order of the commits.
  void addFeedbackHandler(const NS::Handler<CommitFeedback*>& function);
};

class INGOT_API CommandQueueDescriptor : public NS::Copying<CommandQueueDescriptor> {
 public:
  static CommandQueueDescriptor* alloc();
  CommandQueueDescriptor* init();

  NS::String* label() const;
  void setLabel(const NS::String* label);
};

class INGOT_API CommandQueue : public NS::Referencing<CommandQueue> {
 public:
  MTL::Device* device() const;
  NS::String* label() const;

  void commit(const CommandBuffer* const commandBuffers[], NS::UInteger count);
  void commit(const CommandBuffer* const commandBuffers[], NS::UInteger count,
              const CommitOptions* options);

  // Signals once the work committed so far has completed.
  void signalEvent(const MTL::Event* event, uint64_t value);
  // Holds up the work committed from now on.
  void wait(const MTL::Event* event, uint64_t value);

  void addResidencySet(const MTL::ResidencySet* residencySet);
  void addResidencySets(const MTL::ResidencySet* const residencySets[], NS::UInteger count);
  void removeResidencySet(const MTL::ResidencySet* residencySet);
  void removeResidencySets(const MTL::ResidencySet* const residencySets[], NS::UInteger count);
};

}  // namespace MTL4
