#pragma once

#include "MTLArgument.hpp"
#include "MTLRenderCommandEncoder.hpp"
#include "MTLTypes.hpp"

namespace MTL {

class Buffer;
class ComputePipelineState;
class DepthStencilState;
class RenderPipelineState;

// One command of an indirect command buffer. It is checked against that buffer's descriptor when it
// is executed.
class INGOT_PROTOCOL IndirectComputeCommand : public NS::Referencing<IndirectComputeCommand> {
 public:
  void setComputePipelineState(const ComputePipelineState* pipelineState);
  void setKernelBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger index)
      INGOT_OBJC("setKernelBuffer:offset:atIndex:");
  void setKernelBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger stride,
                       NS::UInteger index)
      INGOT_OBJC("setKernelBuffer:offset:attributeStride:atIndex:");
  void setThreadgroupMemoryLength(NS::UInteger length, NS::UInteger index)
      INGOT_OBJC("setThreadgroupMemoryLength:atIndex:");
  void setStageInRegion(Region region);

  void concurrentDispatchThreadgroups(Size threadgroupsPerGrid, Size threadsPerThreadgroup)
      INGOT_OBJC("concurrentDispatchThreadgroups:threadsPerThreadgroup:");
  void concurrentDispatchThreads(Size threadsPerGrid, Size threadsPerThreadgroup)
      INGOT_OBJC("concurrentDispatchThreads:threadsPerThreadgroup:");

  // With a barrier, the command starts after those before it have ended.
  void setBarrier();
  void clearBarrier();
  void reset();
};

class INGOT_PROTOCOL INGOT_RENDERING IndirectRenderCommand
    : public NS::Referencing<IndirectRenderCommand> {
 public:
  void setBarrier();
  void clearBarrier();
  void setCullMode(CullMode cullMode);
  void setDepthBias(float depthBias, float slopeScale, float clamp)
      INGOT_OBJC("setDepthBias:slopeScale:clamp:");
  void setDepthClipMode(DepthClipMode depthClipMode);
  void setDepthStencilState(const DepthStencilState* depthStencilState);
  void drawIndexedPatches(NS::UInteger numberOfPatchControlPoints, NS::UInteger patchStart,
                          NS::UInteger patchCount, const Buffer* patchIndexBuffer,
                          NS::UInteger patchIndexBufferOffset,
                          const Buffer* controlPointIndexBuffer,
                          NS::UInteger controlPointIndexBufferOffset, NS::UInteger instanceCount,
                          NS::UInteger baseInstance, const Buffer* buffer, NS::UInteger offset,
                          NS::UInteger instanceStride)
      INGOT_OBJC(
          "drawIndexedPatches:patchStart:patchCount:patchIndexBuffer:patchIndexBufferOffset:"
          "controlPointIndexBuffer:controlPointIndexBufferOffset:instanceCount:baseInstance:"
          "tessellationFactorBuffer:tessellationFactorBufferOffset:"
          "tessellationFactorBufferInstanceStride:");
  void drawIndexedPrimitives(PrimitiveType primitiveType, NS::UInteger indexCount,
                             IndexType indexType, const Buffer* indexBuffer,
                             NS::UInteger indexBufferOffset, NS::UInteger instanceCount,
                             NS::Integer baseVertex, NS::UInteger baseInstance)
      INGOT_OBJC(
          "drawIndexedPrimitives:indexCount:indexType:indexBuffer:indexBufferOffset:instanceCount:"
          "baseVertex:baseInstance:");
  void drawMeshThreadgroups(Size threadgroupsPerGrid, Size threadsPerObjectThreadgroup,
                            Size threadsPerMeshThreadgroup)
      INGOT_OBJC("drawMeshThreadgroups:threadsPerObjectThreadgroup:threadsPerMeshThreadgroup:");
  void drawMeshThreads(Size threadsPerGrid, Size threadsPerObjectThreadgroup,
                       Size threadsPerMeshThreadgroup)
      INGOT_OBJC("drawMeshThreads:threadsPerObjectThreadgroup:threadsPerMeshThreadgroup:");
  void drawPatches(NS::UInteger numberOfPatchControlPoints, NS::UInteger patchStart,
                   NS::UInteger patchCount, const Buffer* patchIndexBuffer,
                   NS::UInteger patchIndexBufferOffset, NS::UInteger instanceCount,
                   NS::UInteger baseInstance, const Buffer* buffer, NS::UInteger offset,
                   NS::UInteger instanceStride)
      INGOT_OBJC(
          "drawPatches:patchStart:patchCount:patchIndexBuffer:patchIndexBufferOffset:instanceCount:"
          "baseInstance:tessellationFactorBuffer:tessellationFactorBufferOffset:"
          "tessellationFactorBufferInstanceStride:");
  void drawPrimitives(PrimitiveType primitiveType, NS::UInteger vertexStart,
                      NS::UInteger vertexCount, NS::UInteger instanceCount,
                      NS::UInteger baseInstance)
      INGOT_OBJC("drawPrimitives:vertexStart:vertexCount:instanceCount:baseInstance:");
  void setFragmentBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger index)
      INGOT_OBJC("setFragmentBuffer:offset:atIndex:");
  void setFrontFacingWinding(Winding frontFacingWindning);
  void setMeshBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger index)
      INGOT_OBJC("setMeshBuffer:offset:atIndex:");
  void setObjectBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger index)
      INGOT_OBJC("setObjectBuffer:offset:atIndex:");
  void setObjectThreadgroupMemoryLength(NS::UInteger length, NS::UInteger index)
      INGOT_OBJC("setObjectThreadgroupMemoryLength:atIndex:");
  void setRenderPipelineState(const RenderPipelineState* pipelineState);
  void reset();
  void setTriangleFillMode(TriangleFillMode fillMode);
  void setVertexBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger index)
      INGOT_OBJC("setVertexBuffer:offset:atIndex:");
  void setVertexBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger stride,
                       NS::UInteger index)
      INGOT_OBJC("setVertexBuffer:offset:attributeStride:atIndex:");
};

}  // namespace MTL
