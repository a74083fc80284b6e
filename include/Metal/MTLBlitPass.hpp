#pragma once

#include "MTLCommandBuffer.hpp"

namespace MTL {

class CounterSampleBuffer;

class INGOT_API BlitPassSampleBufferAttachmentDescriptor
    : public NS::Copying<BlitPassSampleBufferAttachmentDescriptor> {
 public:
  static BlitPassSampleBufferAttachmentDescriptor* alloc();
  BlitPassSampleBufferAttachmentDescriptor* init();

  CounterSampleBuffer* sampleBuffer() const;
  void setSampleBuffer(const CounterSampleBuffer* sampleBuffer);
  NS::UInteger startOfEncoderSampleIndex() const;
  void setStartOfEncoderSampleIndex(NS::UInteger index);
  NS::UInteger endOfEncoderSampleIndex() const;
  void setEndOfEncoderSampleIndex(NS::UInteger index);
};

class INGOT_API BlitPassSampleBufferAttachmentDescriptorArray
    : public NS::Referencing<BlitPassSampleBufferAttachmentDescriptorArray> {
 public:
  static BlitPassSampleBufferAttachmentDescriptorArray* alloc();
  BlitPassSampleBufferAttachmentDescriptorArray* init();

  BlitPassSampleBufferAttachmentDescriptor* object(NS::UInteger index)
      INGOT_OBJC("objectAtIndexedSubscript:");
  void setObject(const BlitPassSampleBufferAttachmentDescriptor* attachment, NS::UInteger index)
      INGOT_OBJC("setObject:atIndexedSubscript:");
};

// Says where to write timestamps at the start and the end of an encoder.
class INGOT_API BlitPassDescriptor : public NS::Copying<BlitPassDescriptor> {
 public:
  static BlitPassDescriptor* blitPassDescriptor();
  static BlitPassDescriptor* alloc();
  BlitPassDescriptor* init();

  BlitPassSampleBufferAttachmentDescriptorArray* sampleBufferAttachments() const;
};

}  // namespace MTL
