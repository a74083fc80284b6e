#pragma once

#include <Metal/MTLComputePipeline.hpp>
#include <Metal/MTLLinkedFunctions.hpp>

#include "api/metal/programs/function.hpp"
#include "api/metal/programs/stage_input.hpp"

namespace ingot::api {

struct PipelineBufferFields {
  MTL::Mutability mutability = MTL::MutabilityDefault;
};
using PipelineBufferDescriptor = Box<MTL::PipelineBufferDescriptor, PipelineBufferFields>;
using PipelineBufferDescriptorArray =
    DescriptorArray<MTL::PipelineBufferDescriptorArray, PipelineBufferDescriptor>;

struct LinkedFunctionsFields {
  Ref<Array> functions;
  Ref<Array> binaryFunctions;
  Ref<Array> privateFunctions;
  Ref<Dictionary> groups;
};
using LinkedFunctions = Box<MTL::LinkedFunctions, LinkedFunctionsFields>;

struct ComputePipelineFields {
  Ref<String> label;
  Ref<Function> computeFunction;
  NS::UInteger maxTotalThreadsPerThreadgroup = 0;
  MTL::Size requiredThreadsPerThreadgroup{0, 0, 0};
  bool threadGroupSizeIsMultipleOfThreadExecutionWidth = false;
  bool supportIndirectCommandBuffers = false;

  RequiredPart<StageInputOutputDescriptor> stageInputDescriptor;
  RequiredPart<PipelineBufferDescriptorArray> buffers;
  Ref<Array> binaryArchives;

  RequiredPart<LinkedFunctions> linkedFunctions;
  bool supportAddingBinaryFunctions = false;
  NS::UInteger maxCallStackDepth = 1;
  Ref<Array> preloadedLibraries;
  MTL::ShaderValidation shaderValidation = MTL::ShaderValidationDefault;
};
using ComputePipelineDescriptor = Box<MTL::ComputePipelineDescriptor, ComputePipelineFields>;

}  // namespace ingot::api
