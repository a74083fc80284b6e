#pragma once

#include "MTLResource.hpp"
#include "MTLTypes.hpp"

namespace MTL {

class IndirectComputeCommand;
class IndirectRenderCommand;

using IndirectCommandType = NS::UInteger;
enum : IndirectCommandType {
  IndirectCommandTypeDraw = 1,
  IndirectCommandTypeDrawIndexed = 1 << 1,
  IndirectCommandTypeConcurrentDispatch = 1 << 5,
  IndirectCommandTypeConcurrentDispatchThreads = 1 << 6,
};

#pragma pack(push, 1)
struct IndirectCommandBufferExecutionRange {
  uint32_t location;
  uint32_t length;
};
#pragma pack(pop)

// Says which commands an indirect command buffer may hold, and what they inherit from the encoder.
class INGOT_API IndirectCommandBufferDescriptor
    : public NS::Copying<IndirectCommandBufferDescriptor> {
 public:
  static IndirectCommandBufferDescriptor* alloc();
  IndirectCommandBufferDescriptor* init();

  IndirectCommandType commandTypes() const;
  void setCommandTypes(IndirectCommandType commandTypes);
  bool inheritPipelineState() const;
  void setInheritPipelineState(bool inheritPipelineState);
  bool inheritBuffers() const;
  void setInheritBuffers(bool inheritBuffers);
  NS::UInteger maxKernelBufferBindCount() const;
  void setMaxKernelBufferBindCount(NS::UInteger maxKernelBufferBindCount);
  NS::UInteger maxKernelThreadgroupMemoryBindCount() const;
  void setMaxKernelThreadgroupMemoryBindCount(NS::UInteger maxKernelThreadgroupMemoryBindCount);
  // These have no bearing on dispatches, but programs set them.
  NS::UInteger maxVertexBufferBindCount() const;
  void setMaxVertexBufferBindCount(NS::UInteger maxVertexBufferBindCount);
  NS::UInteger maxFragmentBufferBindCount() const;
  void setMaxFragmentBufferBindCount(NS::UInteger maxFragmentBufferBindCount);
  bool supportRayTracing() const;
  void setSupportRayTracing(bool supportRayTracing);
  bool supportDynamicAttributeStride() const;
  void setSupportDynamicAttributeStride(bool supportDynamicAttributeStride);

  void setInheritDepthStencilState(bool inheritDepthStencilState) INGOT_RENDERING;
};

// Holds commands that the host or a kernel encodes, to be executed any number of times. It does not
// retain the buffers and pipeline states that they name.
class INGOT_PROTOCOL IndirectCommandBuffer
    : public NS::Referencing<IndirectCommandBuffer, Resource> {
 public:
  NS::UInteger size() const;  // In commands.
  ResourceID gpuResourceID() const;

  // The host cannot reach the commands of a private buffer.
  IndirectComputeCommand* indirectComputeCommand(NS::UInteger commandIndex)
      INGOT_OBJC("indirectComputeCommandAtIndex:");
  void reset(NS::Range range) INGOT_OBJC("resetWithRange:");

  IndirectRenderCommand* indirectRenderCommand(NS::UInteger commandIndex)
      INGOT_OBJC("indirectRenderCommandAtIndex:") INGOT_RENDERING;
};

}  // namespace MTL
