#include "api/metal/commands/command_buffer.hpp"

#include "api/metal/commands/event.hpp"
#include "api/metal/errors.hpp"
#include "objc/pools.hpp"

namespace ingot::api {
namespace {

using Stage = runtime::CommandBuffer::Stage;
using Outcome = runtime::CommandBuffer::Outcome;

static_assert(static_cast<NS::UInteger>(Stage::Failed) == MTL::CommandBufferStatusError,
              "the stages are in the order of the statuses");

// Some programs add a handler for each operation, to keep its inputs alive.
constexpr size_t kHandlerBytesOfMostBuffers = 1024;

void encodeEvent(CommandBuffer& buffer, const char* call, const MTL::Event* handle, uint64_t value,
                 void (runtime::Recording::*record)(std::shared_ptr<hal::Semaphore>, uint64_t)) {
  const auto event =
      buffer.checkBetweenEncoders().and_then([&] { return eventFor(buffer.device, handle); });
  if (!event) {
    buffer.reject(call, event.error());
    return;
  }
  buffer.keep(**event);
  (buffer.core->recording().*record)((*event)->core, value);
}

double seconds(const MTL::CommandBuffer* handle, hal::Interval Outcome::* interval,
               uint64_t hal::Interval::* edge) {
  const Outcome* outcome =
      handle != nullptr ? unwrap<CommandBuffer>(handle)->core->outcome() : nullptr;
  return outcome != nullptr ? static_cast<double>(outcome->*interval.*edge) / 1e9 : 0;
}

}  // namespace

CommandBuffer::CommandBuffer(CommandQueue& queue, bool retainsReferences,
                             const Ref<LogState>& logState)
    : Implements(queue.device, queue.core->makeCommandBuffer(LogState::coreOf(logState)),
                 retainsReferences),
      queue(&queue) {}

CommandBuffer::~CommandBuffer() {
  // Nobody can commit it now, and the buffers behind it must not wait for ever.
  if (core->stage() == Stage::Enqueued) queue->core->withdraw(*core);
}

Status CommandBuffer::checkRecording() const {
  if (!core->isCommitted()) return {};
  return fail(ErrorKind::InvalidArgument, "the command buffer is already committed");
}

bool CommandBuffer::admits(const char* call, const Handler& handler) {
  if (!handler) return false;
  const Status status = checkRecording();
  if (!status) reject(call, status.error());
  return status.has_value();
}

void CommandBuffer::addScheduledHandler(const Handler& handler) {
  if (!admits("addScheduledHandler", handler)) return;
  core->onScheduled([this, handler] {
    const objc::PoolScope pool;
    handler(wrap(this));
  });
}

void CommandBuffer::addCompletedHandler(const Handler& handler) {
  if (!admits("addCompletedHandler", handler)) return;
  reserveOnce(completedHandlers_, kHandlerBytesOfMostBuffers);
  completedHandlers_.push_back(handler);
}

void CommandBuffer::runCompletedHandlers() {
  for (const Handler& handler : std::exchange(completedHandlers_, {})) {
    const objc::PoolScope pool;
    handler(wrap(this));
  }
}

void CommandBuffer::commit() {
  if (const Status status = checkBetweenEncoders(); !status) reject("commit", status.error());
  if (core->isCommitted()) return;
  seal();
  for (Ref<Object>& set : queue->residencySets.snapshot()) kept_.push_back(std::move(set));
  if (!completedHandlers_.empty())
    core->onCompleted([this] { runCompletedHandlers(); }, completedHandlers_.size());
  core->onRetired([self = Ref(this)] { self->retire(); });
  queue->core->commit(core);
}

void CommandBuffer::retire() {
  reportIfFailed(*core);
  kept_ = {};
  residencySets_.take();
}

Error* CommandBuffer::error() {
  const Outcome* outcome = core->outcome();
  if (outcome == nullptr || !outcome->error) return nullptr;
  std::call_once(errorMade_, [&] {
    error_ = commandBufferError(*outcome->error);
    if (history)
      error_->userInfo->set(retained<String>(MTL::CommandBufferEncoderInfoErrorKey),
                            history->describeFailure());
  });
  return error_.get();
}

}  // namespace ingot::api

namespace api = ingot::api;

namespace MTL {

Device* CommandBuffer::device() const { return api::DeviceObject::deviceOf(this); }
NS::String* CommandBuffer::label() const { return api::DeviceObject::labelOf(this); }
void CommandBuffer::setLabel(const NS::String* label) {
  api::DeviceObject::setLabelOf(this, label);
}

CommandQueue* CommandBuffer::commandQueue() const {
  INGOT_SELF(api::CommandBuffer, nullptr);
  return borrowed(self.queue);
}

bool CommandBuffer::retainedReferences() const {
  INGOT_SELF(api::CommandBuffer, false);
  return self.retainsReferences;
}

CommandBufferErrorOption CommandBuffer::errorOptions() const {
  INGOT_SELF(api::CommandBuffer, 0);
  return self.history ? CommandBufferErrorOptionEncoderExecutionStatus
                      : CommandBufferErrorOptionNone;
}

void CommandBuffer::pushDebugGroup(const NS::String* string) {
  INGOT_SELF(api::CommandBuffer);
  self.trail.push(string);
}

void CommandBuffer::popDebugGroup() {
  INGOT_SELF(api::CommandBuffer);
  self.trail.pop();
}

void CommandBuffer::addScheduledHandler(const NS::Handler<CommandBuffer*>& function) {
  INGOT_SELF(api::CommandBuffer);
  self.addScheduledHandler(function);
}

void CommandBuffer::addCompletedHandler(const NS::Handler<CommandBuffer*>& function) {
  INGOT_SELF(api::CommandBuffer);
  self.addCompletedHandler(function);
}

void CommandBuffer::encodeWait(const Event* event, uint64_t value) {
  INGOT_SELF(api::CommandBuffer);
  api::encodeEvent(self, "encodeWait", event, value, &ingot::runtime::Recording::wait);
}

void CommandBuffer::encodeSignalEvent(const Event* event, uint64_t value) {
  INGOT_SELF(api::CommandBuffer);
  api::encodeEvent(self, "encodeSignalEvent", event, value, &ingot::runtime::Recording::signal);
}

void CommandBuffer::useResidencySet(const ResidencySet* residencySet) {
  useResidencySets(&residencySet, 1);
}

void CommandBuffer::useResidencySets(const ResidencySet* const residencySets[],
                                     NS::UInteger count) {
  INGOT_SELF(api::CommandBuffer);
  self.useResidencySets(residencySets, count);
}

void CommandBuffer::enqueue() {
  INGOT_SELF(api::CommandBuffer);
  if (self.core->stage() == api::Stage::Recording) self.queue->core->enqueue(self.core);
}

void CommandBuffer::commit() {
  INGOT_SELF(api::CommandBuffer);
  // The caller's reference may go as soon as another thread sees the buffer complete.
  api::Ref(&self)->commit();
}

void CommandBuffer::waitUntilScheduled() {
  INGOT_SELF(api::CommandBuffer);
  api::Ref(&self)->queue->core->waitUntilScheduled(*self.core);
}

void CommandBuffer::waitUntilCompleted() {
  INGOT_SELF(api::CommandBuffer);
  api::Ref(&self)->queue->core->waitUntilRetired(*self.core);
}

CommandBufferStatus CommandBuffer::status() const {
  INGOT_SELF(api::CommandBuffer, {});
  const api::Stage stage = self.core->stage();
  self.core->noteSeen(stage);
  return static_cast<CommandBufferStatus>(stage);
}

NS::Error* CommandBuffer::error() const {
  INGOT_SELF(api::CommandBuffer, nullptr);
  return wrap(self.error());
}

CFTimeInterval CommandBuffer::kernelStartTime() const {
  return api::seconds(this, &api::Outcome::scheduling, &ingot::hal::Interval::start);
}
CFTimeInterval CommandBuffer::kernelEndTime() const {
  return api::seconds(this, &api::Outcome::scheduling, &ingot::hal::Interval::end);
}
CFTimeInterval CommandBuffer::GPUStartTime() const {
  return api::seconds(this, &api::Outcome::execution, &ingot::hal::Interval::start);
}
CFTimeInterval CommandBuffer::GPUEndTime() const {
  return api::seconds(this, &api::Outcome::execution, &ingot::hal::Interval::end);
}

}  // namespace MTL
