#pragma once

#include "MTL4FunctionDescriptor.hpp"
#include "MTL4LinkingDescriptor.hpp"
#include "MTL4PipelineState.hpp"
#include "MTLTypes.hpp"

namespace MTL4 {

// Says which kernel a pipeline runs, what is linked to it, and which threadgroup sizes it allows.
class INGOT_API ComputePipelineDescriptor
    : public NS::Copying<ComputePipelineDescriptor, PipelineDescriptor> {
 public:
  static ComputePipelineDescriptor* alloc();
  ComputePipelineDescriptor* init();
  void reset();

  FunctionDescriptor* computeFunctionDescriptor() const;
  void setComputeFunctionDescriptor(const FunctionDescriptor* computeFunctionDescriptor);
  StaticLinkingDescriptor* staticLinkingDescriptor() const;
  void setStaticLinkingDescriptor(const StaticLinkingDescriptor* staticLinkingDescriptor);
  bool supportBinaryLinking() const;
  void setSupportBinaryLinking(bool supportBinaryLinking);
  IndirectCommandBufferSupportState supportIndirectCommandBuffers() const;
  void setSupportIndirectCommandBuffers(
      IndirectCommandBufferSupportState supportIndirectCommandBuffers);

  NS::UInteger maxTotalThreadsPerThreadgroup() const;
  void setMaxTotalThreadsPerThreadgroup(NS::UInteger maxTotalThreadsPerThreadgroup);
  MTL::Size requiredThreadsPerThreadgroup() const;
  void setRequiredThreadsPerThreadgroup(MTL::Size requiredThreadsPerThreadgroup);
  bool threadGroupSizeIsMultipleOfThreadExecutionWidth() const;
  void setThreadGroupSizeIsMultipleOfThreadExecutionWidth(bool isMultiple);
};

}  // namespace MTL4
