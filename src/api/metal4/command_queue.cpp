#include <Metal/MTL4CommandQueue.hpp>

#include "api/dispatch/queue.hpp"
#include "api/metal/commands/command_queue.hpp"
#include "api/metal/commands/event.hpp"
#include "api/metal/errors.hpp"
#include "api/metal4/command_buffer.hpp"
#include "objc/pools.hpp"
#include "support/findings.hpp"

namespace ingot::api::metal4 {
namespace {

using Work = std::shared_ptr<runtime::CommandBuffer>;
using FeedbackHandlers = std::vector<NS::Handler<MTL4::CommitFeedback*>>;

struct QueueFields {
  Ref<String> label;
  Ref<dispatch::Queue> feedbackQueue;
};
using QueueDescriptor = Box<MTL4::CommandQueueDescriptor, QueueFields>;

struct CommitFields {
  FeedbackHandlers handlers;
};
using CommitOptions = Box<MTL4::CommitOptions, CommitFields>;

struct FeedbackFields {
  Ref<Error> error;
  CFTimeInterval start = 0;
  CFTimeInterval end = 0;
};
using CommitFeedback = Box<MTL4::CommitFeedback, FeedbackFields>;

MTL4::CommandQueueError codeOf(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::InvalidArgument: return MTL4::CommandQueueErrorNotPermitted;
    case ErrorKind::OutOfMemory: return MTL4::CommandQueueErrorOutOfMemory;
    default: return MTL4::CommandQueueErrorInternal;
  }
}

// All of the batch has completed.
void giveFeedback(const std::vector<Work>& batch, const FeedbackHandlers& handlers) {
  const objc::PoolScope pool;
  const auto feedback = make<CommitFeedback>();
  FeedbackFields& fields = feedback->fields;
  fields.start = static_cast<double>(batch.front()->outcome()->execution.start) / 1e9;
  fields.end = static_cast<double>(batch.back()->outcome()->execution.end) / 1e9;
  for (const Work& work : batch) {
    if (const auto& failure = work->outcome()->error; failure && !fields.error)
      fields.error =
          makeError(MTL4::CommandQueueErrorDomain, codeOf(failure->kind), failure->message);
  }
  for (const auto& handler : handlers) handler(borrowed(feedback));
}

class CommandQueue final : public Implements<MTL4::CommandQueue, Queue> {
 public:
  using Implements::Implements;

  void commit(const MTL4::CommandBuffer* const handles[], uint64_t count,
              FeedbackHandlers handlers) {
    std::vector<Ref<Object>> kept = residencySets.snapshot();
    std::vector<Work> batch;
    batch.reserve(count);
    for (uint64_t i = 0; i < count; ++i)
      batch.push_back(take(handles != nullptr ? unwrap<CommandBuffer>(handles[i]) : nullptr, kept));
    if (batch.empty()) batch.push_back(emptyWork());

    if (!handlers.empty()) {
      const size_t handlerCount = handlers.size();
      dispatch::Task task = [batch, handlers = std::move(handlers)] {
        giveFeedback(batch, handlers);
      };
      if (feedbackQueue) task = [queue = feedbackQueue, task] { queue->submit(task); };
      batch.back()->onCompleted(std::move(task), handlerCount);
    }
    for (const Work& work : batch) work->onRetired([&done = *work, kept] { reportIfFailed(done); });
    // Feedback may release the queue before the last of these calls returns.
    const Ref self(this);
    for (const Work& work : batch) core->commit(work);
  }

  Status commitEvent(const char* label, const MTL::Event* handle, uint64_t value,
                     void (runtime::Recording::*record)(std::shared_ptr<hal::Semaphore>,
                                                        uint64_t)) {
    INGOT_LET(event, eventFor(device, handle));
    const Work work = emptyWork();
    work->setLabel(label);
    (work->recording().*record)(event->core, value);
    Ref(this)->core->commit(work);
    return {};
  }

  Ref<dispatch::Queue> feedbackQueue;

 private:
  Work emptyWork() const { return std::make_shared<runtime::CommandBuffer>(device.core, nullptr); }

  // What cannot be committed is stood in for by a failure, which the feedback then carries.
  Work take(CommandBuffer* buffer, std::vector<Ref<Object>>& kept) const {
    const Result<Work> taken =
        buffer != nullptr ? buffer->take(device, kept) : isNil("the command buffer");
    if (taken) return *taken;
    Work failure = emptyWork();
    std::string message = "commit: " + taken.error().message;
    noteRefusal(message);
    failure->refuse({taken.error().kind, std::move(message)});
    return failure;
  }
};

Result<Ref<CommandQueue>> newQueue(Device& device, const QueueFields& fields) {
  INGOT_LET(core, runtime::Queue::create(device.core, /*maxInFlight=*/SIZE_MAX));
  auto queue = make<CommandQueue>(device, std::move(core));
  queue->setLabel(borrowed(fields.label));
  queue->feedbackQueue = fields.feedbackQueue;
  return queue;
}

}  // namespace
}  // namespace ingot::api::metal4

namespace api = ingot::api;
namespace metal4 = api::metal4;

namespace MTL {

MTL4::CommandQueue* Device::newMTL4CommandQueue() { return newMTL4CommandQueue(nullptr, nullptr); }

MTL4::CommandQueue* Device::newMTL4CommandQueue(const MTL4::CommandQueueDescriptor* descriptor,
                                                NS::Error** error) {
  INGOT_SELF(api::Device, nullptr);
  return api::ownedOrError("newMTL4CommandQueue",
                           metal4::newQueue(self, metal4::QueueDescriptor::fieldsOf(descriptor)),
                           error);
}

}  // namespace MTL

namespace MTL4 {

MTL::Device* CommandQueue::device() const { return api::DeviceObject::deviceOf(this); }
NS::String* CommandQueue::label() const { return api::DeviceObject::labelOf(this); }

void CommandQueue::commit(const CommandBuffer* const commandBuffers[], NS::UInteger count) {
  commit(commandBuffers, count, nullptr);
}

void CommandQueue::commit(const CommandBuffer* const commandBuffers[], NS::UInteger count,
                          const CommitOptions* options) {
  INGOT_SELF(metal4::CommandQueue);
  self.commit(commandBuffers, count, metal4::CommitOptions::fieldsOf(options).handlers);
}

void CommandQueue::signalEvent(const MTL::Event* event, uint64_t value) {
  INGOT_SELF(metal4::CommandQueue);
  api::reportFailure("signalEvent", self.commitEvent("event signal", event, value,
                                                     &ingot::runtime::Recording::signal));
}

void CommandQueue::wait(const MTL::Event* event, uint64_t value) {
  INGOT_SELF(metal4::CommandQueue);
  api::reportFailure("CommandQueue::wait", self.commitEvent("event wait", event, value,
                                                            &ingot::runtime::Recording::wait));
}

void CommandQueue::addResidencySet(const MTL::ResidencySet* residencySet) {
  addResidencySets(&residencySet, 1);
}

void CommandQueue::addResidencySets(const MTL::ResidencySet* const residencySets[],
                                    NS::UInteger count) {
  INGOT_SELF(metal4::CommandQueue);
  api::reportFailure("addResidencySet", self.residencySets.add(self.device, residencySets, count));
}

void CommandQueue::removeResidencySet(const MTL::ResidencySet* residencySet) {
  removeResidencySets(&residencySet, 1);
}

void CommandQueue::removeResidencySets(const MTL::ResidencySet* const residencySets[],
                                       NS::UInteger count) {
  INGOT_SELF(metal4::CommandQueue);
  api::reportFailure("removeResidencySet", self.residencySets.remove(residencySets, count));
}

CommitOptions* CommitOptions::alloc() { return owned(api::make<metal4::CommitOptions>()); }
CommitOptions* CommitOptions::init() { return this; }

void CommitOptions::addFeedbackHandler(const NS::Handler<CommitFeedback*>& function) {
  INGOT_SELF(metal4::CommitOptions);
  if (function) self.fields.handlers.push_back(function);
}

NS::Error* CommitFeedback::error() const {
  return metal4::CommitFeedback::get(this, &metal4::FeedbackFields::error);
}
CFTimeInterval CommitFeedback::GPUStartTime() const {
  return metal4::CommitFeedback::get(this, &metal4::FeedbackFields::start);
}
CFTimeInterval CommitFeedback::GPUEndTime() const {
  return metal4::CommitFeedback::get(this, &metal4::FeedbackFields::end);
}

CommandQueueDescriptor* CommandQueueDescriptor::alloc() {
  return owned(api::make<metal4::QueueDescriptor>());
}
CommandQueueDescriptor* CommandQueueDescriptor::init() { return this; }

NS::String* CommandQueueDescriptor::label() const {
  return metal4::QueueDescriptor::get(this, &metal4::QueueFields::label);
}
void CommandQueueDescriptor::setLabel(const NS::String* value) {
  metal4::QueueDescriptor::set(this, &metal4::QueueFields::label, api::copied<api::String>(value));
}

dispatch_queue_s* CommandQueueDescriptor::feedbackQueue() const {
  INGOT_SELF(metal4::QueueDescriptor, nullptr);
  return reinterpret_cast<dispatch_queue_s*>(borrowed(self.fields.feedbackQueue));
}

void CommandQueueDescriptor::setFeedbackQueue(dispatch_queue_s* feedbackQueue) {
  INGOT_SELF(metal4::QueueDescriptor);
  self.fields.feedbackQueue =
      api::retained<api::dispatch::Queue>(reinterpret_cast<NS::Object*>(feedbackQueue));
}

}  // namespace MTL4
