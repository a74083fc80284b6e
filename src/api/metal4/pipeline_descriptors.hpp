#pragma once

#include <Metal/MTL4ComputePipeline.hpp>

#include "api/metal/programs/compute_pipeline.hpp"
#include "api/metal4/function_descriptors.hpp"

namespace ingot::api::metal4 {

struct PipelineOptionsFields {
  MTL4::ShaderReflection shaderReflection = MTL4::ShaderReflectionNone;
  MTL::ShaderValidation shaderValidation = MTL::ShaderValidationDefault;
};
using PipelineOptions = Box<MTL4::PipelineOptions, PipelineOptionsFields>;

struct StaticLinkingFields {
  Ref<Array> functionDescriptors;
  Ref<Array> privateFunctionDescriptors;
  Ref<Dictionary> groups;
};
using StaticLinkingDescriptor = Box<MTL4::StaticLinkingDescriptor, StaticLinkingFields>;

struct DynamicLinkingFields {
  Ref<Array> binaryLinkedFunctions;
  Ref<Array> preloadedLibraries;
  NS::UInteger maxCallStackDepth = 1;
};
using PipelineStageDynamicLinkingDescriptor =
    Box<MTL4::PipelineStageDynamicLinkingDescriptor, DynamicLinkingFields>;

struct ComputePipelineFields {
  Ref<String> label;
  Ref<PipelineOptions> options;
  Part<FunctionDescriptor> computeFunctionDescriptor;
  RequiredPart<StaticLinkingDescriptor> staticLinkingDescriptor;
  bool supportBinaryLinking = false;
  MTL4::IndirectCommandBufferSupportState supportIndirectCommandBuffers =
      MTL4::IndirectCommandBufferSupportStateDisabled;
  NS::UInteger maxTotalThreadsPerThreadgroup = 0;
  MTL::Size requiredThreadsPerThreadgroup{0, 0, 0};
  bool threadGroupSizeIsMultipleOfThreadExecutionWidth = false;
};
using ComputePipelineDescriptor = Box<MTL4::ComputePipelineDescriptor, ComputePipelineFields>;
using PipelineDescriptor = ComputePipelineDescriptor;  // The only kind.

// A copy that shares no descriptor with the original, which the program may go on to change.
Ref<ComputePipelineDescriptor> snapshotOf(const MTL4::ComputePipelineDescriptor* descriptor);

Result<Ref<ComputePipelineState>> newPipeline(Device& device, const ComputePipelineFields& fields,
                                              const DynamicLinkingFields& linking,
                                              const runtime::ArchiveLookup& lookup);

}  // namespace ingot::api::metal4
