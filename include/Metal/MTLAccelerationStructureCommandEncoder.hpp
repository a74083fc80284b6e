#pragma once

#include "MTLAccelerationStructure.hpp"
#include "MTLCommandEncoder.hpp"
#include "MTLDataType.hpp"

namespace MTL {

class CounterSampleBuffer;
class Fence;

// Records the building, refitting and copying of structures. The host does that work, in its turn
// on the queue, so it needs no scratch memory.
class INGOT_PROTOCOL AccelerationStructureCommandEncoder
    : public NS::Referencing<AccelerationStructureCommandEncoder, CommandEncoder> {
 public:
  void buildAccelerationStructure(const AccelerationStructure* accelerationStructure,
                                  const AccelerationStructureDescriptor* descriptor,
                                  const Buffer* scratchBuffer, NS::UInteger scratchBufferOffset)
      INGOT_OBJC("buildAccelerationStructure:descriptor:scratchBuffer:scratchBufferOffset:");
  // With a nil destination, the source is refitted in place.
  void refitAccelerationStructure(
      const AccelerationStructure* source, const AccelerationStructureDescriptor* descriptor,
      const AccelerationStructure* destination, const Buffer* scratchBuffer,
      NS::UInteger scratchBufferOffset,
      AccelerationStructureRefitOptions options = AccelerationStructureRefitOptionVertexData |
                                                  AccelerationStructureRefitOptionPerPrimitiveData)
      INGOT_OBJC(
          "refitAccelerationStructure:descriptor:destination:scratchBuffer:scratchBufferOffset: "
          "refitAccelerationStructure:descriptor:destination:scratchBuffer:scratchBufferOffset:"
          "options:");
  void copyAccelerationStructure(const AccelerationStructure* source,
                                 const AccelerationStructure* destination)
      INGOT_OBJC("copyAccelerationStructure:toAccelerationStructure:");
  void copyAndCompactAccelerationStructure(const AccelerationStructure* source,
                                           const AccelerationStructure* destination)
      INGOT_OBJC("copyAndCompactAccelerationStructure:toAccelerationStructure:");
  void writeCompactedAccelerationStructureSize(const AccelerationStructure* accelerationStructure,
                                               const Buffer* buffer, NS::UInteger offset,
                                               DataType sizeDataType = DataTypeUInt)
      INGOT_OBJC(
          "writeCompactedAccelerationStructureSize:toBuffer:offset: "
          "writeCompactedAccelerationStructureSize:toBuffer:offset:sizeDataType:");

  void useResource(const Resource* resource, ResourceUsage usage) INGOT_OBJC("useResource:usage:");
  void useResources(const Resource* const resources[], NS::UInteger count, ResourceUsage usage)
      INGOT_OBJC("useResources:count:usage:");
  void useHeap(const Heap* heap) INGOT_OBJC("useHeap:");
  void useHeaps(const Heap* const heaps[], NS::UInteger count) INGOT_OBJC("useHeaps:count:");

  void sampleCountersInBuffer(const CounterSampleBuffer* sampleBuffer, NS::UInteger sampleIndex,
                              bool barrier)
      INGOT_OBJC("sampleCountersInBuffer:atSampleIndex:withBarrier:");
  void updateFence(const Fence* fence) INGOT_OBJC("updateFence:");
  void waitForFence(const Fence* fence) INGOT_OBJC("waitForFence:");
};

class INGOT_API AccelerationStructurePassSampleBufferAttachmentDescriptor
    : public NS::Copying<AccelerationStructurePassSampleBufferAttachmentDescriptor> {
 public:
  static AccelerationStructurePassSampleBufferAttachmentDescriptor* alloc();
  AccelerationStructurePassSampleBufferAttachmentDescriptor* init();

  CounterSampleBuffer* sampleBuffer() const;
  void setSampleBuffer(const CounterSampleBuffer* sampleBuffer);
  NS::UInteger startOfEncoderSampleIndex() const;
  void setStartOfEncoderSampleIndex(NS::UInteger index);
  NS::UInteger endOfEncoderSampleIndex() const;
  void setEndOfEncoderSampleIndex(NS::UInteger index);
};

class INGOT_API AccelerationStructurePassSampleBufferAttachmentDescriptorArray
    : public NS::Referencing<AccelerationStructurePassSampleBufferAttachmentDescriptorArray> {
 public:
  static AccelerationStructurePassSampleBufferAttachmentDescriptorArray* alloc();
  AccelerationStructurePassSampleBufferAttachmentDescriptorArray* init();

  AccelerationStructurePassSampleBufferAttachmentDescriptor* object(NS::UInteger index)
      INGOT_OBJC("objectAtIndexedSubscript:");
  void setObject(const AccelerationStructurePassSampleBufferAttachmentDescriptor* attachment,
                 NS::UInteger index) INGOT_OBJC("setObject:atIndexedSubscript:");
};

class INGOT_API AccelerationStructurePassDescriptor
    : public NS::Copying<AccelerationStructurePassDescriptor> {
 public:
  static AccelerationStructurePassDescriptor* accelerationStructurePassDescriptor();
  static AccelerationStructurePassDescriptor* alloc();
  AccelerationStructurePassDescriptor* init();

  AccelerationStructurePassSampleBufferAttachmentDescriptorArray* sampleBufferAttachments() const;
};

}  // namespace MTL
