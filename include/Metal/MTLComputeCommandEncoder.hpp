#pragma once

#include "MTLCommandBuffer.hpp"
#include "MTLCommandEncoder.hpp"
#include "MTLTypes.hpp"

namespace MTL {

class AccelerationStructure;
class Buffer;
class ComputePipelineState;
class CounterSampleBuffer;
class Fence;
class Heap;
class IndirectCommandBuffer;
class IntersectionFunctionTable;
class Resource;
class SamplerState;
class Texture;
class VisibleFunctionTable;

#pragma pack(push, 1)
struct DispatchThreadgroupsIndirectArguments {
  uint32_t threadgroupsPerGrid[3];
};

struct DispatchThreadsIndirectArguments {
  uint32_t threadsPerGrid[3];
  uint32_t threadsPerThreadgroup[3];
};

struct StageInRegionIndirectArguments {
  uint32_t stageInOrigin[3];
  uint32_t stageInSize[3];
};
#pragma pack(pop)

// Records dispatches. Each takes the pipeline and the bindings as they are when it is encoded. In a
// concurrent encoder, dispatches may overlap unless a barrier is between them.
class INGOT_PROTOCOL ComputeCommandEncoder
    : public NS::Referencing<ComputeCommandEncoder, CommandEncoder> {
 public:
  DispatchType dispatchType() const;

  void setComputePipelineState(const ComputePipelineState* state);
  // An offset may be any multiple of 4, unless an atomic needs more. A nil buffer gives the kernel
  // a null pointer.
  void setBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger index)
      INGOT_OBJC("setBuffer:offset:atIndex:");
  void setBuffers(const Buffer* const buffers[], const NS::UInteger offsets[], NS::Range range)
      INGOT_OBJC("setBuffers:offsets:withRange:");
  void setBufferOffset(NS::UInteger offset, NS::UInteger index)
      INGOT_OBJC("setBufferOffset:atIndex:");
  // The bytes are copied at once. There may be up to 4,096.
  void setBytes(const void* bytes, NS::UInteger length, NS::UInteger index)
      INGOT_OBJC("setBytes:length:atIndex:");
  // The length is rounded up to 16 bytes. A threadgroup may have 32 KiB in all.
  void setThreadgroupMemoryLength(NS::UInteger length, NS::UInteger index)
      INGOT_OBJC("setThreadgroupMemoryLength:atIndex:");
  void setVisibleFunctionTable(const VisibleFunctionTable* visibleFunctionTable,
                               NS::UInteger bufferIndex)
      INGOT_OBJC("setVisibleFunctionTable:atBufferIndex:");
  void setVisibleFunctionTables(const VisibleFunctionTable* const visibleFunctionTables[],
                                NS::Range range)
      INGOT_OBJC("setVisibleFunctionTables:withBufferRange:");

  void setTexture(const Texture* texture, NS::UInteger index) INGOT_OBJC("setTexture:atIndex:");
  void setTextures(const Texture* const textures[], NS::Range range)
      INGOT_OBJC("setTextures:withRange:");
  void setSamplerState(const SamplerState* sampler, NS::UInteger index)
      INGOT_OBJC("setSamplerState:atIndex:");
  void setSamplerStates(const SamplerState* const samplers[], NS::Range range)
      INGOT_OBJC("setSamplerStates:withRange:");
  void setSamplerState(const SamplerState* sampler, float lodMinClamp, float lodMaxClamp,
                       NS::UInteger index)
      INGOT_OBJC("setSamplerState:lodMinClamp:lodMaxClamp:atIndex:");
  void setSamplerStates(const SamplerState* const samplers[], const float lodMinClamps[],
                        const float lodMaxClamps[], NS::Range range)
      INGOT_OBJC("setSamplerStates:lodMinClamps:lodMaxClamps:withRange:");
  void setAccelerationStructure(const AccelerationStructure* accelerationStructure,
                                NS::UInteger index)
      INGOT_OBJC("setAccelerationStructure:atBufferIndex:");
  void setIntersectionFunctionTable(const IntersectionFunctionTable* table, NS::UInteger index)
      INGOT_OBJC("setIntersectionFunctionTable:atBufferIndex:");
  void setIntersectionFunctionTables(const IntersectionFunctionTable* const tables[],
                                     NS::Range range)
      INGOT_OBJC("setIntersectionFunctionTables:withBufferRange:");
  // Until it is set, an imageblock has the size of the threadgroup.
  void setImageblockWidth(NS::UInteger width, NS::UInteger height)
      INGOT_OBJC("setImageblockWidth:height:");

  // These are for stage-in buffers whose layout has a dynamic stride.
  void setBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger stride, NS::UInteger index)
      INGOT_OBJC("setBuffer:offset:attributeStride:atIndex:");
  void setBuffers(const Buffer* const buffers[], const NS::UInteger* offsets,
                  const NS::UInteger* strides, NS::Range range)
      INGOT_OBJC("setBuffers:offsets:attributeStrides:withRange:");
  void setBufferOffset(NS::UInteger offset, NS::UInteger stride, NS::UInteger index)
      INGOT_OBJC("setBufferOffset:attributeStride:atIndex:");
  void setBytes(const void* bytes, NS::UInteger length, NS::UInteger stride, NS::UInteger index)
      INGOT_OBJC("setBytes:length:attributeStride:atIndex:");

  // Until one is set, the region is each dispatch's grid.
  void setStageInRegion(Region region);
  void setStageInRegion(const Buffer* indirectBuffer, NS::UInteger indirectBufferOffset)
      INGOT_OBJC("setStageInRegionWithIndirectBuffer:indirectBufferOffset:");

  // All memory is always resident, but the checker and shader validation hold a kernel to what
  // these declare.
  void useResource(const Resource* resource, ResourceUsage usage) INGOT_OBJC("useResource:usage:");
  void useResources(const Resource* const resources[], NS::UInteger count, ResourceUsage usage)
      INGOT_OBJC("useResources:count:usage:");
  void useHeap(const Heap* heap) INGOT_OBJC("useHeap:");
  void useHeaps(const Heap* const heaps[], NS::UInteger count) INGOT_OBJC("useHeaps:count:");

  // A threadgroup may have up to 1,024 threads. Every argument that the kernel uses must be bound.
  void dispatchThreadgroups(Size threadgroupsPerGrid, Size threadsPerThreadgroup)
      INGOT_OBJC("dispatchThreadgroups:threadsPerThreadgroup:");
  void dispatchThreads(Size threadsPerGrid, Size threadsPerThreadgroup)
      INGOT_OBJC("dispatchThreads:threadsPerThreadgroup:");

  // These read their buffers once the commands before them have run.
  void dispatchThreadgroups(const Buffer* indirectBuffer, NS::UInteger indirectBufferOffset,
                            Size threadsPerThreadgroup)
      INGOT_OBJC(
          "dispatchThreadgroupsWithIndirectBuffer:indirectBufferOffset:threadsPerThreadgroup:");
  void executeCommandsInBuffer(const IndirectCommandBuffer* indirectCommandBuffer,
                               NS::Range executionRange)
      INGOT_OBJC("executeCommandsInBuffer:withRange:");
  void executeCommandsInBuffer(const IndirectCommandBuffer* indirectCommandBuffer,
                               const Buffer* indirectRangeBuffer, NS::UInteger indirectBufferOffset)
      INGOT_OBJC("executeCommandsInBuffer:indirectBuffer:indirectBufferOffset:");

  // These order all memory, whatever they name.
  void memoryBarrier(BarrierScope scope) INGOT_OBJC("memoryBarrierWithScope:");
  void memoryBarrier(const Resource* const resources[], NS::UInteger count)
      INGOT_OBJC("memoryBarrierWithResources:count:");
  void sampleCountersInBuffer(const CounterSampleBuffer* sampleBuffer, NS::UInteger sampleIndex,
                              bool barrier)
      INGOT_OBJC("sampleCountersInBuffer:atSampleIndex:withBarrier:");

  void updateFence(const Fence* fence) INGOT_OBJC("updateFence:");
  void waitForFence(const Fence* fence) INGOT_OBJC("waitForFence:");
};

}  // namespace MTL
