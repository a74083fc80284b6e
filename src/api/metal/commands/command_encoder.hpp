#pragma once

#include <Metal/MTLCommandEncoder.hpp>
#include <Metal/MTLCounters.hpp>
#include <Metal/MTLFence.hpp>

#include "api/metal/commands/indirect_command_buffer.hpp"
#include "api/metal/commands/recorder.hpp"
#include "api/metal/errors.hpp"

namespace ingot::api {

// An encoder of Metal 3 or of Metal 4, with the commands that several kinds of them have.
class CommandEncoder : public Implements<MTL::CommandEncoder, DeviceObject> {
 public:
  // If the command buffer cannot take an encoder, this one is closed from the start.
  CommandEncoder(Recorder& commands, const char* call, bool isSerial);

  // Runs `step(recording)`, which returns a Status. A failure fails the command buffer.
  template <class Step>
  void encode(const char* call, Step step) {
    if (!isOpen()) return refuse(call, checkOpen().error());
    runtime::Recording& recording = commands->core->recording();
    const size_t segments = recording.segments().size();
    const uint32_t indirectCount = recording.commands().list().indirectCount;
    if (trace::isOn()) beginSpan();
    const Status status = step(recording);
    if (recording.segments().size() != segments) {
      nameDeferredStep(call);
    } else if (recording.commands().list().indirectCount != indirectCount) {
      nameIndirectCall(call);
    }
    if (!status) refuse(call, status.error());
  }

  // The same for a step that adds no command. Programs take several for each dispatch.
  template <class Step>
  void setState(const char* call, Step step) {
    if (!isOpen()) return refuse(call, checkOpen().error());
    if (trace::isOn()) beginSpan();
    if (const Status status = step(); !status) refuse(call, status.error());
  }

  // The same for a step that adds work, which a serial encoder orders after the work before it.
  template <class Step>
  void encodeWork(const char* call, Step step) {
    encode(call, [&](runtime::Recording& recording) {
      if (isSerial) recording.commands().barrier();
      if (trace::isOn()) recording.commands().setLabels(currentLabels());
      return step(recording);
    });
  }

  void end();

  void pushDebugGroup(const NS::String* name);

  // These take a sample buffer or a counter heap. At a boundary, an index may be CounterDontSample.
  void sample(const char* call, const NS::Object* counters, uint64_t index);
  void sampleAtBoundaries(const MTL::CounterSampleBuffer* buffer, uint64_t start, uint64_t end);

  // Every barrier orders all memory, which covers any scope, stages or set of resources.
  void barrier(const char* call, std::optional<runtime::Recording::QueueBarrier> withQueue = {});
  void waitForFence(const MTL::Fence* fence);
  void updateFence(const MTL::Fence* fence);

  void copyBytes(const MTL::Buffer* source, uint64_t sourceOffset, const MTL::Buffer* destination,
                 uint64_t destinationOffset, uint64_t size);
  void fill(const MTL::Buffer* buffer, NS::Range range, uint8_t value);
  void copyCommands(const MTL::IndirectCommandBuffer* source, NS::Range range,
                    const MTL::IndirectCommandBuffer* destination, uint64_t first);
  void resetCommands(const MTL::IndirectCommandBuffer* buffer, NS::Range range);
  void optimizeCommands(const MTL::IndirectCommandBuffer* buffer, NS::Range range);

  // Nil is passed over, as a null pointer in an argument buffer needs no memory.
  template <class Allocation>
  void use(const char* call, const Allocation* const allocations[], uint64_t count, bool written) {
    encode(call, [&](runtime::Recording& recording) -> Status {
      INGOT_TRY(checkArray(allocations, count, "the array"));
      for (const MTL::Allocation* allocation : std::span(allocations, count)) {
        if (allocation == nullptr) continue;
        INGOT_LET(buffer, reference(allocation, "the resource"));
        INGOT_TRY(recording.commands().use(buffer->core, written));
      }
      return {};
    });
  }

  // These have the command buffer retain what the encoder names.
  Result<const Resource*> reference(const MTL::Allocation* handle, const char* role) {
    if (handle == nullptr) return isNil(role);
    Resource& resource = *unwrap<Resource>(handle);
    INGOT_TRY(resource.core->checkDevice(device.core));
    INGOT_TRY(resource.checkNotPurged());
    commands->keep(resource);
    return &resource;
  }
  Result<const runtime::IndirectCommands*> referenceCommands(
      const MTL::IndirectCommandBuffer* buffer);

  const Ref<Recorder> commands;
  const bool isSerial;
  DebugTrail trail;

 private:
  virtual void didEnd() {}
  bool isOpen() const { return open_ && commands->isOpen(*this); }
  Status checkOpen() const;
  [[gnu::cold]] void refuse(const char* call, const ingot::Error& error);
  runtime::EncodedCall describeCall(const char* call) const;
  void nameDeferredStep(const char* call);
  void nameIndirectCall(const char* call);

  // Not before the first command, since a program labels an encoder after it has made it.
  void beginSpan();
  runtime::Labels currentLabels() const;

  const char* call_;
  bool open_ = false;
  std::unique_ptr<trace::Span> span_;
  std::vector<std::pair<std::shared_ptr<runtime::Counters>, uint64_t>> samplesAtEnd_;
};

}  // namespace ingot::api
