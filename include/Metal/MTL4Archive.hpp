#pragma once

#include "MTL4BinaryFunction.hpp"
#include "MTL4BinaryFunctionDescriptor.hpp"
#include "MTL4ComputePipeline.hpp"

namespace MTL {
class ComputePipelineState;
class RenderPipelineState;
}  // namespace MTL

namespace MTL4 {

class PipelineDescriptor;

// A file of compiled pipelines. Its calls fail if it does not hold what they ask for.
class INGOT_PROTOCOL Archive : public NS::Referencing<Archive> {
 public:
  NS::String* label() const;
  void setLabel(const NS::String* label);

  BinaryFunction* newBinaryFunction(const BinaryFunctionDescriptor* descriptor, NS::Error** error)
      INGOT_OBJC("newBinaryFunctionWithDescriptor:error:");
  MTL::ComputePipelineState* newComputePipelineState(const ComputePipelineDescriptor* descriptor,
                                                     NS::Error** error)
      INGOT_OBJC("newComputePipelineStateWithDescriptor:error:");
  MTL::ComputePipelineState* newComputePipelineState(
      const ComputePipelineDescriptor* descriptor,
      const PipelineStageDynamicLinkingDescriptor* dynamicLinkingDescriptor, NS::Error** error)
      INGOT_OBJC("newComputePipelineStateWithDescriptor:dynamicLinkingDescriptor:error:");

  MTL::RenderPipelineState* newRenderPipelineState(const PipelineDescriptor* descriptor,
                                                   NS::Error** error)
      INGOT_OBJC("newRenderPipelineStateWithDescriptor:error:") INGOT_RENDERING;
};

}  // namespace MTL4
