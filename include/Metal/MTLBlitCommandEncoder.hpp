#pragma once

#include "MTLCommandEncoder.hpp"
#include "MTLTensor.hpp"
#include "MTLTypes.hpp"

namespace MTL {

class Buffer;
class CounterSampleBuffer;
class Fence;
class IndirectCommandBuffer;
class Resource;
class Texture;

using BlitOption = NS::UInteger;
enum : BlitOption {
  BlitOptionNone = 0,
  BlitOptionDepthFromDepthStencil = 1,
  BlitOptionStencilFromDepthStencil = 1 << 1,
  BlitOptionRowLinearPVRTC = 1 << 2,
};

// Records copies and fills. A range that leaves its resource fails the command buffer.
class INGOT_PROTOCOL BlitCommandEncoder
    : public NS::Referencing<BlitCommandEncoder, CommandEncoder> {
 public:
  void copyFromBuffer(const Buffer* sourceBuffer, NS::UInteger sourceOffset,
                      const Buffer* destinationBuffer, NS::UInteger destinationOffset,
                      NS::UInteger size)
      INGOT_OBJC("copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:");
  void fillBuffer(const Buffer* buffer, NS::Range range, uint8_t value)
      INGOT_OBJC("fillBuffer:range:value:");
  void synchronizeResource(const Resource* resource) INGOT_OBJC("synchronizeResource:");

  void copyFromBuffer(const Buffer* source, NS::UInteger offset, NS::UInteger bytesPerRow,
                      NS::UInteger bytesPerImage, Size size, const Texture* destination,
                      NS::UInteger slice, NS::UInteger level, Origin origin,
                      BlitOption options = BlitOptionNone)
      INGOT_OBJC(
          "copyFromBuffer:sourceOffset:sourceBytesPerRow:sourceBytesPerImage:sourceSize:toTexture:"
          "destinationSlice:destinationLevel:destinationOrigin: "
          "copyFromBuffer:sourceOffset:sourceBytesPerRow:sourceBytesPerImage:sourceSize:toTexture:"
          "destinationSlice:destinationLevel:destinationOrigin:options:");
  void copyFromTexture(const Texture* source, NS::UInteger slice, NS::UInteger level, Origin origin,
                       Size size, const Buffer* destination, NS::UInteger offset,
                       NS::UInteger bytesPerRow, NS::UInteger bytesPerImage,
                       BlitOption options = BlitOptionNone)
      INGOT_OBJC(
          "copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toBuffer:"
          "destinationOffset:destinationBytesPerRow:destinationBytesPerImage: "
          "copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toBuffer:"
          "destinationOffset:destinationBytesPerRow:destinationBytesPerImage:options:");
  void copyFromTexture(const Texture* source, NS::UInteger sourceSlice, NS::UInteger sourceLevel,
                       Origin sourceOrigin, Size size, const Texture* destination,
                       NS::UInteger slice, NS::UInteger level, Origin origin)
      INGOT_OBJC(
          "copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toTexture:"
          "destinationSlice:destinationLevel:destinationOrigin:");
  void copyFromTexture(const Texture* source, NS::UInteger sourceSlice, NS::UInteger sourceLevel,
                       const Texture* destination, NS::UInteger slice, NS::UInteger level,
                       NS::UInteger sliceCount, NS::UInteger levelCount)
      INGOT_OBJC(
          "copyFromTexture:sourceSlice:sourceLevel:toTexture:destinationSlice:destinationLevel:"
          "sliceCount:levelCount:");
  void copyFromTexture(const Texture* source, const Texture* destination)
      INGOT_OBJC("copyFromTexture:toTexture:");
  // The two slices may differ in shape, but not in their number of elements.
  void copyFromTensor(const Tensor* source, const TensorExtents* sourceOrigin,
                      const TensorExtents* sourceDimensions, const Tensor* destination,
                      const TensorExtents* destinationOrigin,
                      const TensorExtents* destinationDimensions)
      INGOT_OBJC(
          "copyFromTensor:sourceOrigin:sourceDimensions:toTensor:destinationOrigin:"
          "destinationDimensions:");
  void generateMipmaps(const Texture* texture) INGOT_OBJC("generateMipmapsForTexture:");
  // These only check their arguments.
  void optimizeContentsForCPUAccess(const Texture* texture, NS::UInteger slice = 0,
                                    NS::UInteger level = 0)
      INGOT_OBJC("optimizeContentsForCPUAccess: optimizeContentsForCPUAccess:slice:level:");
  void optimizeContentsForGPUAccess(const Texture* texture, NS::UInteger slice = 0,
                                    NS::UInteger level = 0)
      INGOT_OBJC("optimizeContentsForGPUAccess: optimizeContentsForGPUAccess:slice:level:");
  void synchronizeTexture(const Texture* texture, NS::UInteger slice, NS::UInteger level)
      INGOT_OBJC("synchronizeTexture:slice:level:");

  void copyIndirectCommandBuffer(const IndirectCommandBuffer* source, NS::Range sourceRange,
                                 const IndirectCommandBuffer* destination,
                                 NS::UInteger destinationIndex)
      INGOT_OBJC("copyIndirectCommandBuffer:sourceRange:destination:destinationIndex:");
  void resetCommandsInBuffer(const IndirectCommandBuffer* buffer, NS::Range range)
      INGOT_OBJC("resetCommandsInBuffer:withRange:");
  void optimizeIndirectCommandBuffer(const IndirectCommandBuffer* indirectCommandBuffer,
                                     NS::Range range)
      INGOT_OBJC("optimizeIndirectCommandBuffer:withRange:");

  void sampleCountersInBuffer(const CounterSampleBuffer* sampleBuffer, NS::UInteger sampleIndex,
                              bool barrier)
      INGOT_OBJC("sampleCountersInBuffer:atSampleIndex:withBarrier:");
  void resolveCounters(const CounterSampleBuffer* sampleBuffer, NS::Range range,
                       const Buffer* destinationBuffer, NS::UInteger destinationOffset)
      INGOT_OBJC("resolveCounters:inRange:destinationBuffer:destinationOffset:");

  void updateFence(const Fence* fence) INGOT_OBJC("updateFence:");
  void waitForFence(const Fence* fence) INGOT_OBJC("waitForFence:");
};

}  // namespace MTL
