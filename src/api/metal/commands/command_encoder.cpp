#include "api/metal/commands/command_encoder.hpp"

#include "api/metal/commands/counters.hpp"
#include "api/metal/commands/event.hpp"
#include "api/metal/errors.hpp"

namespace ingot::api {

using runtime::Recording;

CommandEncoder::CommandEncoder(Recorder& commands, const char* call, bool isSerial)
    : Implements(commands.device), commands(&commands), isSerial(isSerial), call_(call) {
  const Status status = commands.beginEncoder(*this);
  open_ = status.has_value();
  if (!open_) commands.reject(call, status.error());
}

Status CommandEncoder::checkOpen() const {
  if (isOpen()) return {};
  INGOT_TRY(commands->checkRecording());
  return invalid("the encoder has ended");
}

void CommandEncoder::refuse(const char* call, const ingot::Error& error) {
  commands->reject(call, error, trail.describe("encoder", label));
}

runtime::EncodedCall CommandEncoder::describeCall(const char* call) const {
  return {call, trail.describe("encoder", label) + commands->describeTrail()};
}

void CommandEncoder::nameDeferredStep(const char* call) {
  const std::span segments = commands->core->recording().segments();
  runtime::BuildStep& step = *segments.back().step;
  step.call = describeCall(call);
  if (trace::isOn()) step.labels = currentLabels();
}

void CommandEncoder::nameIndirectCall(const char* call) {
  commands->core->recording().commands().lastIndirectCall() = describeCall(call);
}

void CommandEncoder::beginSpan() {
  if (!span_ && open_) span_ = trace::Span::start(label ? textOf(label) : call_);
}

runtime::Labels CommandEncoder::currentLabels() const {
  auto labels = std::make_shared<std::vector<std::string>>();
  commands->trail.addLabels(commands->label, *labels);
  trail.addLabels(label, *labels);
  return labels;
}

void CommandEncoder::pushDebugGroup(const NS::String* name) {
  beginSpan();
  trail.push(name);
}

void CommandEncoder::sample(const char* call, const NS::Object* counters, uint64_t index) {
  encode(call, [&](Recording& recording) -> Status {
    INGOT_LET(core, CounterStore::coreOf(counters, device, "the destination of the sample"));
    return recording.commands().sample(std::move(core), index);
  });
}

void CommandEncoder::sampleAtBoundaries(const MTL::CounterSampleBuffer* buffer, uint64_t start,
                                        uint64_t end) {
  const Status status = checkOpen().and_then([&]() -> Status {
    INGOT_LET(core, CounterStore::coreOf(buffer, device, "the sample buffer"));
    if (start != MTL::CounterDontSample)
      INGOT_TRY(commands->core->recording().commands().sample(core, start));
    if (end == MTL::CounterDontSample) return {};
    INGOT_TRY(core->checkIndex(end));
    samplesAtEnd_.emplace_back(std::move(core), end);
    return {};
  });
  if (!status) commands->reject(call_, status.error());
}

void CommandEncoder::end() {
  encode("endEncoding", [&](Recording& recording) -> Status {
    for (auto& [counters, index] : std::exchange(samplesAtEnd_, {}))
      INGOT_TRY(recording.commands().sample(std::move(counters), index));
    if (commands->history) commands->history->end(label, recording);
    recording.endPass();
    trail.end();
    span_ = nullptr;
    open_ = false;
    commands->endEncoder();
    didEnd();
    return {};
  });
}

void CommandEncoder::barrier(const char* call, std::optional<Recording::QueueBarrier> withQueue) {
  encode(call, [&](Recording& recording) -> Status {
    if (withQueue) recording.noteBarrier(*withQueue);
    recording.commands().barrier();
    return {};
  });
}

void CommandEncoder::waitForFence(const MTL::Fence* fence) {
  encode("waitForFence", [&](Recording& recording) {
    return Fence::record(fence, &Recording::waitFor, device, recording);
  });
}

void CommandEncoder::updateFence(const MTL::Fence* fence) {
  encode("updateFence", [&](Recording& recording) {
    return Fence::record(fence, &Recording::update, device, recording);
  });
}

void CommandEncoder::copyBytes(const MTL::Buffer* source, uint64_t sourceOffset,
                               const MTL::Buffer* destination, uint64_t destinationOffset,
                               uint64_t size) {
  encodeWork("copyFromBuffer", [&](Recording& recording) -> Status {
    INGOT_LET(from, reference(source, "the source buffer"));
    INGOT_LET(to, reference(destination, "the destination buffer"));
    return recording.commands().copy(from->core, sourceOffset, to->core, destinationOffset, size);
  });
}

void CommandEncoder::fill(const MTL::Buffer* buffer, NS::Range range, uint8_t value) {
  encodeWork("fillBuffer", [&](Recording& recording) -> Status {
    INGOT_LET(target, reference(buffer, "the buffer"));
    return recording.commands().fill(target->core, range.location, range.length, value);
  });
}

void CommandEncoder::copyCommands(const MTL::IndirectCommandBuffer* source, NS::Range range,
                                  const MTL::IndirectCommandBuffer* destination, uint64_t first) {
  encodeWork("copyIndirectCommandBuffer", [&](Recording& recording) -> Status {
    INGOT_LET(from, referenceCommands(source));
    INGOT_LET(to, referenceCommands(destination));
    return from->copy(recording.commands(), commandRange(range), *to, first);
  });
}

void CommandEncoder::resetCommands(const MTL::IndirectCommandBuffer* buffer, NS::Range range) {
  encodeWork("resetCommandsInBuffer", [&](Recording& recording) -> Status {
    INGOT_LET(target, referenceCommands(buffer));
    return target->reset(recording.commands(), commandRange(range));
  });
}

// A hint: empty commands are dropped whenever a range is executed.
void CommandEncoder::optimizeCommands(const MTL::IndirectCommandBuffer* buffer, NS::Range range) {
  encode("optimizeIndirectCommandBuffer", [&](Recording&) -> Status {
    INGOT_LET(target, referenceCommands(buffer));
    return target->checkRange(commandRange(range));
  });
}

Result<const runtime::IndirectCommands*> CommandEncoder::referenceCommands(
    const MTL::IndirectCommandBuffer* buffer) {
  INGOT_TRY(reference(buffer, "the indirect command buffer"));
  return &unwrap<IndirectCommandBuffer>(buffer)->commands;
}

}  // namespace ingot::api

namespace api = ingot::api;

namespace MTL {

Device* CommandEncoder::device() const { return api::DeviceObject::deviceOf(this); }
NS::String* CommandEncoder::label() const { return api::DeviceObject::labelOf(this); }
void CommandEncoder::setLabel(const NS::String* label) {
  api::DeviceObject::setLabelOf(this, label);
}

void CommandEncoder::pushDebugGroup(const NS::String* string) {
  INGOT_SELF(api::CommandEncoder);
  self.pushDebugGroup(string);
}

void CommandEncoder::popDebugGroup() {
  INGOT_SELF(api::CommandEncoder);
  self.trail.pop();
}

void CommandEncoder::insertDebugSignpost(const NS::String* string) {
  INGOT_SELF(api::CommandEncoder);
  self.trail.setSignpost(string);
  if (self.commands->history && self.commands->isOpen(self))
    self.commands->history->addSignpost(string);
}

void CommandEncoder::barrierAfterQueueStages(Stages /*afterQueueStages*/, Stages /*beforeStages*/) {
  INGOT_SELF(api::CommandEncoder);
  self.barrier("barrierAfterQueueStages",
               ingot::runtime::Recording::QueueBarrier::AfterEarlierWork);
}

void CommandEncoder::endEncoding() {
  INGOT_SELF(api::CommandEncoder);
  self.end();
}

}  // namespace MTL
