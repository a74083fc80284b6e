#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {

class AccelerationStructure;
class Buffer;
class ComputePipelineState;
class DepthStencilState;
class Device;
class IndirectCommandBuffer;
class IntersectionFunctionTable;
class RenderPipelineState;
class SamplerState;
class Texture;
class VisibleFunctionTable;

// Pass this as a binding's stride to use the one in the pipeline's stage input descriptor.
inline constexpr NS::UInteger AttributeStrideStatic = NS::UIntegerMax;

// Writes a struct's pointers and constants into a buffer. An index is a member's [[id(n)]].
class INGOT_PROTOCOL ArgumentEncoder : public NS::Referencing<ArgumentEncoder> {
 public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  NS::UInteger encodedLength() const;
  NS::UInteger alignment() const;

  void setArgumentBuffer(const Buffer* argumentBuffer, NS::UInteger offset)
      INGOT_OBJC("setArgumentBuffer:offset:");
  void setArgumentBuffer(const Buffer* argumentBuffer, NS::UInteger startOffset,
                         NS::UInteger arrayElement)
      INGOT_OBJC("setArgumentBuffer:startOffset:arrayElement:");

  void setBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger index)
      INGOT_OBJC("setBuffer:offset:atIndex:");
  void setBuffers(const Buffer* const buffers[], const NS::UInteger offsets[], NS::Range range)
      INGOT_OBJC("setBuffers:offsets:withRange:");
  void setVisibleFunctionTable(const VisibleFunctionTable* visibleFunctionTable, NS::UInteger index)
      INGOT_OBJC("setVisibleFunctionTable:atIndex:");
  void setVisibleFunctionTables(const VisibleFunctionTable* const visibleFunctionTables[],
                                NS::Range range) INGOT_OBJC("setVisibleFunctionTables:withRange:");
  void setIndirectCommandBuffer(const IndirectCommandBuffer* indirectCommandBuffer,
                                NS::UInteger index) INGOT_OBJC("setIndirectCommandBuffer:atIndex:");
  void setIndirectCommandBuffers(const IndirectCommandBuffer* const buffers[], NS::Range range)
      INGOT_OBJC("setIndirectCommandBuffers:withRange:");
  void setComputePipelineState(const ComputePipelineState* pipeline, NS::UInteger index)
      INGOT_OBJC("setComputePipelineState:atIndex:");
  void setComputePipelineStates(const ComputePipelineState* const pipelines[], NS::Range range)
      INGOT_OBJC("setComputePipelineStates:withRange:");
  void setTexture(const Texture* texture, NS::UInteger index) INGOT_OBJC("setTexture:atIndex:");
  void setTextures(const Texture* const textures[], NS::Range range)
      INGOT_OBJC("setTextures:withRange:");
  void setSamplerState(const SamplerState* sampler, NS::UInteger index)
      INGOT_OBJC("setSamplerState:atIndex:");
  void setSamplerStates(const SamplerState* const samplers[], NS::Range range)
      INGOT_OBJC("setSamplerStates:withRange:");
  void setAccelerationStructure(const AccelerationStructure* accelerationStructure,
                                NS::UInteger index) INGOT_OBJC("setAccelerationStructure:atIndex:");
  void setIntersectionFunctionTable(const IntersectionFunctionTable* table, NS::UInteger index)
      INGOT_OBJC("setIntersectionFunctionTable:atIndex:");
  void setIntersectionFunctionTables(const IntersectionFunctionTable* const tables[],
                                     NS::Range range)
      INGOT_OBJC("setIntersectionFunctionTables:withRange:");
  void* constantData(NS::UInteger index) INGOT_OBJC("constantDataAtIndex:");

  // The new encoder writes the struct that the pointer at this index points to.
  ArgumentEncoder* newArgumentEncoder(NS::UInteger index)
      INGOT_OBJC("newArgumentEncoderForBufferAtIndex:");

  void setDepthStencilState(const DepthStencilState* depthStencilState, NS::UInteger index)
      INGOT_OBJC("setDepthStencilState:atIndex:") INGOT_RENDERING;
  void setDepthStencilStates(const DepthStencilState* const depthStencilStates[], NS::Range range)
      INGOT_OBJC("setDepthStencilStates:withRange:") INGOT_RENDERING;
  void setRenderPipelineState(const RenderPipelineState* pipeline, NS::UInteger index)
      INGOT_OBJC("setRenderPipelineState:atIndex:") INGOT_RENDERING;
  void setRenderPipelineStates(const RenderPipelineState* const pipelines[], NS::Range range)
      INGOT_OBJC("setRenderPipelineStates:withRange:") INGOT_RENDERING;
};

}  // namespace MTL
