// Encoders that sample counters at their start and end.
#include <Metal/MTLAccelerationStructureCommandEncoder.hpp>
#include <Metal/MTLBlitCommandEncoder.hpp>
#include <Metal/MTLBlitPass.hpp>
#include <Metal/MTLComputeCommandEncoder.hpp>
#include <Metal/MTLComputePass.hpp>

#include "api/metal/commands/command_encoder.hpp"
#include "api/metal/commands/counters.hpp"
#include "api/metal/descriptor_array.hpp"

namespace ingot::api {
namespace {

constexpr size_t kMaxAttachments = 4;

struct AttachmentFields {
  Ref<CounterSampleBuffer> sampleBuffer;
  NS::UInteger startOfEncoderSampleIndex = MTL::CounterDontSample;
  NS::UInteger endOfEncoderSampleIndex = MTL::CounterDontSample;
};

template <class Attachments>
struct PassFields {
  RequiredPart<Attachments> sampleBufferAttachments;
  MTL::DispatchType dispatchType = MTL::DispatchTypeSerial;
};

template <class Pass, class Encoder>
Encoder* attach(const typename Pass::Handle* pass, Encoder* handle) {
  if (pass == nullptr || handle == nullptr) return handle;
  auto& encoder = *unwrap<CommandEncoder>(handle);
  for (const auto& [index, attachment] :
       unwrap<Pass>(pass)->fields.sampleBufferAttachments->elements) {
    const auto& [buffer, start, end] = attachment->fields;
    if (buffer) encoder.sampleAtBoundaries(borrowed(buffer), start, end);
  }
  return handle;
}

}  // namespace
}  // namespace ingot::api

namespace api = ingot::api;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define INGOT_PASS(Pass, Attachment, Attachments, makePass)                             \
  namespace ingot::api {                                                                \
  using Attachment = Box<MTL::Attachment, AttachmentFields>;                            \
  using Attachments = DescriptorArray<MTL::Attachments, Attachment, kMaxAttachments>;   \
  using Pass = Box<MTL::Pass, PassFields<Attachments>>;                                 \
  }                                                                                     \
  namespace MTL {                                                                       \
  INGOT_ALLOC_INIT(Attachment)                                                          \
  INGOT_OBJECT_PROPERTY(Attachment, CounterSampleBuffer, sampleBuffer, setSampleBuffer) \
  INGOT_VALUE_PROPERTY(Attachment, NS::UInteger, startOfEncoderSampleIndex,             \
                       setStartOfEncoderSampleIndex)                                    \
  INGOT_VALUE_PROPERTY(Attachment, NS::UInteger, endOfEncoderSampleIndex,               \
                       setEndOfEncoderSampleIndex)                                      \
  INGOT_ALLOC_INIT(Attachments)                                                         \
  Attachment* Attachments::object(NS::UInteger index) {                                 \
    return api::Attachments::get(this, index);                                          \
  }                                                                                     \
  void Attachments::setObject(const Attachment* attachment, NS::UInteger index) {       \
    api::Attachments::set(this, attachment, index);                                     \
  }                                                                                     \
  INGOT_ALLOC_INIT(Pass)                                                                \
  INGOT_OBJECT_GETTER(Pass, Attachments, sampleBufferAttachments)                       \
  Pass* Pass::makePass() { return alloc()->autorelease(); }                             \
  }
// NOLINTEND(bugprone-macro-parentheses)

INGOT_PASS(ComputePassDescriptor, ComputePassSampleBufferAttachmentDescriptor,
           ComputePassSampleBufferAttachmentDescriptorArray, computePassDescriptor)
INGOT_PASS(BlitPassDescriptor, BlitPassSampleBufferAttachmentDescriptor,
           BlitPassSampleBufferAttachmentDescriptorArray, blitPassDescriptor)
INGOT_PASS(AccelerationStructurePassDescriptor,
           AccelerationStructurePassSampleBufferAttachmentDescriptor,
           AccelerationStructurePassSampleBufferAttachmentDescriptorArray,
           accelerationStructurePassDescriptor)

namespace MTL {

INGOT_VALUE_PROPERTY(ComputePassDescriptor, DispatchType, dispatchType, setDispatchType)

ComputeCommandEncoder* CommandBuffer::computeCommandEncoder(
    const ComputePassDescriptor* descriptor) {
  return api::attach<api::ComputePassDescriptor>(descriptor,
                                                 computeCommandEncoder(descriptor->dispatchType()));
}

BlitCommandEncoder* CommandBuffer::blitCommandEncoder(const BlitPassDescriptor* descriptor) {
  return api::attach<api::BlitPassDescriptor>(descriptor, blitCommandEncoder());
}

AccelerationStructureCommandEncoder* CommandBuffer::accelerationStructureCommandEncoder(
    const AccelerationStructurePassDescriptor* descriptor) {
  return api::attach<api::AccelerationStructurePassDescriptor>(
      descriptor, accelerationStructureCommandEncoder());
}

}  // namespace MTL
