#pragma once

#include "MTL4AccelerationStructure.hpp"
#include "MTL4CommandEncoder.hpp"
#include "MTL4Counters.hpp"
#include "MTLBlitCommandEncoder.hpp"
#include "MTLGPUAddress.hpp"
#include "MTLTensor.hpp"
#include "MTLTypes.hpp"

namespace MTL {
class Buffer;
class ComputePipelineState;
class IndirectCommandBuffer;
}  // namespace MTL

namespace MTL4 {

class ArgumentTable;

// Records dispatches, copies and builds. Its commands may overlap unless a barrier is between them.
class INGOT_PROTOCOL ComputeCommandEncoder
    : public NS::Referencing<ComputeCommandEncoder, CommandEncoder> {
 public:
  // These are the stages of the commands encoded so far.
  MTL::Stages stages();

  void setComputePipelineState(const MTL::ComputePipelineState* state);
  void setArgumentTable(const ArgumentTable* argumentTable);
  void setThreadgroupMemoryLength(NS::UInteger length, NS::UInteger index)
      INGOT_OBJC("setThreadgroupMemoryLength:atIndex:");
  void setImageblockWidth(NS::UInteger width, NS::UInteger height)
      INGOT_OBJC("setImageblockWidth:height:");

  void dispatchThreadgroups(MTL::Size threadgroupsPerGrid, MTL::Size threadsPerThreadgroup)
      INGOT_OBJC("dispatchThreadgroups:threadsPerThreadgroup:");
  void dispatchThreads(MTL::Size threadsPerGrid, MTL::Size threadsPerThreadgroup)
      INGOT_OBJC("dispatchThreads:threadsPerThreadgroup:");
  // The addresses are of MTL::DispatchThreadgroupsIndirectArguments and of
  // MTL::DispatchThreadsIndirectArguments.
  void dispatchThreadgroups(MTL::GPUAddress indirectBuffer, MTL::Size threadsPerThreadgroup)
      INGOT_OBJC("dispatchThreadgroupsWithIndirectBuffer:threadsPerThreadgroup:");
  void dispatchThreads(MTL::GPUAddress indirectBuffer)
      INGOT_OBJC("dispatchThreadsWithIndirectBuffer:");

  // The host does this work, in its turn on the queue, so it needs no scratch memory.
  void buildAccelerationStructure(const MTL::AccelerationStructure* accelerationStructure,
                                  const AccelerationStructureDescriptor* descriptor,
                                  BufferRange scratchBuffer)
      INGOT_OBJC("buildAccelerationStructure:descriptor:scratchBuffer:");
  // With a nil destination, the source is refitted in place.
  void refitAccelerationStructure(const MTL::AccelerationStructure* source,
                                  const AccelerationStructureDescriptor* descriptor,
                                  const MTL::AccelerationStructure* destination,
                                  BufferRange scratchBuffer,
                                  MTL::AccelerationStructureRefitOptions options =
                                      MTL::AccelerationStructureRefitOptionVertexData |
                                      MTL::AccelerationStructureRefitOptionPerPrimitiveData)
      INGOT_OBJC(
          "refitAccelerationStructure:descriptor:destination:scratchBuffer: "
          "refitAccelerationStructure:descriptor:destination:scratchBuffer:options:");
  void copyAccelerationStructure(const MTL::AccelerationStructure* source,
                                 const MTL::AccelerationStructure* destination)
      INGOT_OBJC("copyAccelerationStructure:toAccelerationStructure:");
  void copyAndCompactAccelerationStructure(const MTL::AccelerationStructure* source,
                                           const MTL::AccelerationStructure* destination)
      INGOT_OBJC("copyAndCompactAccelerationStructure:toAccelerationStructure:");
  // The size is written as a 64-bit number.
  void writeCompactedAccelerationStructureSize(
      const MTL::AccelerationStructure* accelerationStructure, BufferRange buffer)
      INGOT_OBJC("writeCompactedAccelerationStructureSize:toBuffer:");

  void writeTimestamp(TimestampGranularity granularity, const CounterHeap* counterHeap,
                      NS::UInteger index)
      INGOT_OBJC("writeTimestampWithGranularity:intoHeap:atIndex:");

  void copyFromBuffer(const MTL::Buffer* sourceBuffer, NS::UInteger sourceOffset,
                      const MTL::Buffer* destinationBuffer, NS::UInteger destinationOffset,
                      NS::UInteger size)
      INGOT_OBJC("copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:");
  void fillBuffer(const MTL::Buffer* buffer, NS::Range range, uint8_t value)
      INGOT_OBJC("fillBuffer:range:value:");

  void copyFromBuffer(const MTL::Buffer* source, NS::UInteger offset, NS::UInteger bytesPerRow,
                      NS::UInteger bytesPerImage, MTL::Size size, const MTL::Texture* destination,
                      NS::UInteger slice, NS::UInteger level, MTL::Origin origin,
                      MTL::BlitOption options = MTL::BlitOptionNone)
      INGOT_OBJC(
          "copyFromBuffer:sourceOffset:sourceBytesPerRow:sourceBytesPerImage:sourceSize:toTexture:"
          "destinationSlice:destinationLevel:destinationOrigin: "
          "copyFromBuffer:sourceOffset:sourceBytesPerRow:sourceBytesPerImage:sourceSize:toTexture:"
          "destinationSlice:destinationLevel:destinationOrigin:options:");
  void copyFromTexture(const MTL::Texture* source, NS::UInteger slice, NS::UInteger level,
                       MTL::Origin origin, MTL::Size size, const MTL::Buffer* destination,
                       NS::UInteger offset, NS::UInteger bytesPerRow, NS::UInteger bytesPerImage,
                       MTL::BlitOption options = MTL::BlitOptionNone)
      INGOT_OBJC(
          "copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toBuffer:"
          "destinationOffset:destinationBytesPerRow:destinationBytesPerImage: "
          "copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toBuffer:"
          "destinationOffset:destinationBytesPerRow:destinationBytesPerImage:options:");
  void copyFromTexture(const MTL::Texture* source, NS::UInteger sourceSlice,
                       NS::UInteger sourceLevel, MTL::Origin sourceOrigin, MTL::Size size,
                       const MTL::Texture* destination, NS::UInteger slice, NS::UInteger level,
                       MTL::Origin origin)
      INGOT_OBJC(
          "copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toTexture:"
          "destinationSlice:destinationLevel:destinationOrigin:");
  void copyFromTexture(const MTL::Texture* source, NS::UInteger sourceSlice,
                       NS::UInteger sourceLevel, const MTL::Texture* destination,
                       NS::UInteger slice, NS::UInteger level, NS::UInteger sliceCount,
                       NS::UInteger levelCount)
      INGOT_OBJC(
          "copyFromTexture:sourceSlice:sourceLevel:toTexture:destinationSlice:destinationLevel:"
          "sliceCount:levelCount:");
  void copyFromTexture(const MTL::Texture* source, const MTL::Texture* destination)
      INGOT_OBJC("copyFromTexture:toTexture:");
  // The two slices may differ in shape, but not in their number of elements.
  void copyFromTensor(const MTL::Tensor* source, const MTL::TensorExtents* sourceOrigin,
                      const MTL::TensorExtents* sourceDimensions, const MTL::Tensor* destination,
                      const MTL::TensorExtents* destinationOrigin,
                      const MTL::TensorExtents* destinationDimensions)
      INGOT_OBJC(
          "copyFromTensor:sourceOrigin:sourceDimensions:toTensor:destinationOrigin:"
          "destinationDimensions:");
  void generateMipmaps(const MTL::Texture* texture) INGOT_OBJC("generateMipmapsForTexture:");
  // These only check their arguments.
  void optimizeContentsForCPUAccess(const MTL::Texture* texture, NS::UInteger slice = 0,
                                    NS::UInteger level = 0)
      INGOT_OBJC("optimizeContentsForCPUAccess: optimizeContentsForCPUAccess:slice:level:");
  void optimizeContentsForGPUAccess(const MTL::Texture* texture, NS::UInteger slice = 0,
                                    NS::UInteger level = 0)
      INGOT_OBJC("optimizeContentsForGPUAccess: optimizeContentsForGPUAccess:slice:level:");

  void executeCommandsInBuffer(const MTL::IndirectCommandBuffer* indirectCommandBuffer,
                               NS::Range executionRange)
      INGOT_OBJC("executeCommandsInBuffer:withRange:");
  void executeCommandsInBuffer(const MTL::IndirectCommandBuffer* indirectCommandBuffer,
                               MTL::GPUAddress indirectRangeBuffer)
      INGOT_OBJC("executeCommandsInBuffer:indirectBuffer:");
  void copyIndirectCommandBuffer(const MTL::IndirectCommandBuffer* source, NS::Range sourceRange,
                                 const MTL::IndirectCommandBuffer* destination,
                                 NS::UInteger destinationIndex)
      INGOT_OBJC("copyIndirectCommandBuffer:sourceRange:destination:destinationIndex:");
  void resetCommandsInBuffer(const MTL::IndirectCommandBuffer* buffer, NS::Range range)
      INGOT_OBJC("resetCommandsInBuffer:withRange:");
  void optimizeIndirectCommandBuffer(const MTL::IndirectCommandBuffer* indirectCommandBuffer,
                                     NS::Range range)
      INGOT_OBJC("optimizeIndirectCommandBuffer:withRange:");
};

}  // namespace MTL4
