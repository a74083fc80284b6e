#pragma once

#include "MTLCommandBuffer.hpp"

namespace MTL {

class CounterSampleBuffer;

class INGOT_API ComputePassSampleBufferAttachmentDescriptor
    : public NS::Copying<ComputePassSampleBufferAttachmentDescriptor> {
 public:
  static ComputePassSampleBufferAttachmentDescriptor* alloc();
  ComputePassSampleBufferAttachmentDescriptor* init();

  CounterSampleBuffer* sampleBuffer() const;
  void setSampleBuffer(const CounterSampleBuffer* sampleBuffer);
  NS::UInteger startOfEncoderSampleIndex() const;
  void setStartOfEncoderSampleIndex(NS::UInteger index);
  NS::UInteger endOfEncoderSampleIndex() const;
  void setEndOfEncoderSampleIndex(NS::UInteger index);
};

class INGOT_API ComputePassSampleBufferAttachmentDescriptorArray
    : public NS::Referencing<ComputePassSampleBufferAttachmentDescriptorArray> {
 public:
  static ComputePassSampleBufferAttachmentDescriptorArray* alloc();
  ComputePassSampleBufferAttachmentDescriptorArray* init();

  ComputePassSampleBufferAttachmentDescriptor* object(NS::UInteger index)
      INGOT_OBJC("objectAtIndexedSubscript:");
  void setObject(const ComputePassSampleBufferAttachmentDescriptor* attachment, NS::UInteger index)
      INGOT_OBJC("setObject:atIndexedSubscript:");
};

// Says whether an encoder is serial or concurrent, and where to write timestamps at its start and
// its end.
class INGOT_API ComputePassDescriptor : public NS::Copying<ComputePassDescriptor> {
 public:
  static ComputePassDescriptor* computePassDescriptor();
  static ComputePassDescriptor* alloc();
  ComputePassDescriptor* init();

  DispatchType dispatchType() const;
  void setDispatchType(DispatchType dispatchType);
  ComputePassSampleBufferAttachmentDescriptorArray* sampleBufferAttachments() const;
};

}  // namespace MTL
