#include "api/metal/programs/compute_pipeline_descriptor.hpp"

namespace api = ingot::api;

namespace MTL {

INGOT_ALLOC_INIT(PipelineBufferDescriptor)
INGOT_VALUE_PROPERTY(PipelineBufferDescriptor, Mutability, mutability, setMutability)

PipelineBufferDescriptor* PipelineBufferDescriptorArray::object(NS::UInteger index) {
  return api::PipelineBufferDescriptorArray::get(this, index);
}
void PipelineBufferDescriptorArray::setObject(const PipelineBufferDescriptor* descriptor,
                                              NS::UInteger index) {
  api::PipelineBufferDescriptorArray::set(this, descriptor, index);
}

INGOT_ALLOC_INIT(LinkedFunctions)
INGOT_OBJECT_PROPERTY(LinkedFunctions, NS::Array, functions, setFunctions)
INGOT_OBJECT_PROPERTY(LinkedFunctions, NS::Array, binaryFunctions, setBinaryFunctions)
INGOT_OBJECT_PROPERTY(LinkedFunctions, NS::Array, privateFunctions, setPrivateFunctions)
INGOT_OBJECT_PROPERTY(LinkedFunctions, NS::Dictionary, groups, setGroups)

LinkedFunctions* LinkedFunctions::linkedFunctions() { return alloc()->autorelease(); }

INGOT_ALLOC_INIT(ComputePipelineDescriptor)
INGOT_OBJECT_PROPERTY(ComputePipelineDescriptor, NS::String, label, setLabel)
INGOT_OBJECT_PROPERTY(ComputePipelineDescriptor, Function, computeFunction, setComputeFunction)
INGOT_VALUE_PROPERTY(ComputePipelineDescriptor, NS::UInteger, maxTotalThreadsPerThreadgroup,
                     setMaxTotalThreadsPerThreadgroup)
INGOT_VALUE_PROPERTY(ComputePipelineDescriptor, Size, requiredThreadsPerThreadgroup,
                     setRequiredThreadsPerThreadgroup)
INGOT_VALUE_PROPERTY(ComputePipelineDescriptor, bool,
                     threadGroupSizeIsMultipleOfThreadExecutionWidth,
                     setThreadGroupSizeIsMultipleOfThreadExecutionWidth)
INGOT_VALUE_PROPERTY(ComputePipelineDescriptor, bool, supportIndirectCommandBuffers,
                     setSupportIndirectCommandBuffers)
INGOT_OBJECT_PROPERTY(ComputePipelineDescriptor, StageInputOutputDescriptor, stageInputDescriptor,
                      setStageInputDescriptor)
INGOT_OBJECT_GETTER(ComputePipelineDescriptor, PipelineBufferDescriptorArray, buffers)
INGOT_OBJECT_PROPERTY(ComputePipelineDescriptor, NS::Array, binaryArchives, setBinaryArchives)
INGOT_OBJECT_PROPERTY(ComputePipelineDescriptor, LinkedFunctions, linkedFunctions,
                      setLinkedFunctions)
INGOT_VALUE_PROPERTY(ComputePipelineDescriptor, bool, supportAddingBinaryFunctions,
                     setSupportAddingBinaryFunctions)
INGOT_VALUE_PROPERTY(ComputePipelineDescriptor, NS::UInteger, maxCallStackDepth,
                     setMaxCallStackDepth)
INGOT_OBJECT_PROPERTY(ComputePipelineDescriptor, NS::Array, preloadedLibraries,
                      setPreloadedLibraries)
INGOT_VALUE_PROPERTY(ComputePipelineDescriptor, ShaderValidation, shaderValidation,
                     setShaderValidation)

NS::Array* ComputePipelineDescriptor::insertLibraries() const { return preloadedLibraries(); }
void ComputePipelineDescriptor::setInsertLibraries(const NS::Array* insertLibraries) {
  setPreloadedLibraries(insertLibraries);
}

void ComputePipelineDescriptor::reset() {
  INGOT_SELF(api::ComputePipelineDescriptor);
  self.fields = {};
}

}  // namespace MTL
