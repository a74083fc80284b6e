#pragma once

#include "MTLAllocation.hpp"
#include "MTLPipeline.hpp"
#include "MTLTypes.hpp"

namespace MTL4 {
class BinaryFunction;
}  // namespace MTL4

namespace MTL {

class Device;
class Function;
class FunctionHandle;
class IntersectionFunctionTable;
class IntersectionFunctionTableDescriptor;
class LinkedFunctions;
class StageInputOutputDescriptor;
class VisibleFunctionTable;
class VisibleFunctionTableDescriptor;

// Says which kernel a pipeline runs, what is linked to it, and which threadgroup sizes it allows.
class INGOT_API ComputePipelineDescriptor : public NS::Copying<ComputePipelineDescriptor> {
 public:
  static ComputePipelineDescriptor* alloc();
  ComputePipelineDescriptor* init();
  void reset();

  NS::String* label() const;
  void setLabel(const NS::String* label);
  Function* computeFunction() const;
  void setComputeFunction(const Function* computeFunction);

  // Each of these is a rule that dispatches are held to. Zero and false impose none.
  NS::UInteger maxTotalThreadsPerThreadgroup() const;
  void setMaxTotalThreadsPerThreadgroup(NS::UInteger maxTotalThreadsPerThreadgroup);
  Size requiredThreadsPerThreadgroup() const;
  void setRequiredThreadsPerThreadgroup(Size requiredThreadsPerThreadgroup);
  bool threadGroupSizeIsMultipleOfThreadExecutionWidth() const;
  void setThreadGroupSizeIsMultipleOfThreadExecutionWidth(bool isMultiple);

  bool supportIndirectCommandBuffers() const;
  void setSupportIndirectCommandBuffers(bool supportIndirectCommandBuffers);
  ShaderValidation shaderValidation() const;
  void setShaderValidation(ShaderValidation shaderValidation);

  StageInputOutputDescriptor* stageInputDescriptor() const;
  void setStageInputDescriptor(const StageInputOutputDescriptor* stageInputDescriptor);
  PipelineBufferDescriptorArray* buffers() const;
  NS::Array* binaryArchives() const INGOT_OF(BinaryArchive);
  void setBinaryArchives(const NS::Array* binaryArchives);

  LinkedFunctions* linkedFunctions() const;
  void setLinkedFunctions(const LinkedFunctions* linkedFunctions);
  bool supportAddingBinaryFunctions() const;
  void setSupportAddingBinaryFunctions(bool supportAddingBinaryFunctions);
  // This limits the calls of recursive functions that a thread may have under way. It is at most
  // 256, and the default of 1 allows 32.
  NS::UInteger maxCallStackDepth() const;
  void setMaxCallStackDepth(NS::UInteger maxCallStackDepth);
  // The array holds DynamicLibrary objects, whose symbols win over those of the libraries that
  // functions name.
  NS::Array* preloadedLibraries() const INGOT_OF(DynamicLibrary);
  void setPreloadedLibraries(const NS::Array* preloadedLibraries);
  // This is the older name of preloadedLibraries.
  NS::Array* insertLibraries() const;
  void setInsertLibraries(const NS::Array* insertLibraries);
};

// Describes a kernel's arguments, and says which of them it uses with its function constants
// applied.
class INGOT_API ComputePipelineReflection : public NS::Referencing<ComputePipelineReflection> {
 public:
  // The array holds Binding objects, each of the subclass for its type.
  NS::Array* bindings() const INGOT_OF(Binding);
  // The array describes the same arguments, as Argument objects.
  NS::Array* arguments() const INGOT_OF(Argument);
};

// A kernel that is linked and ready for one device. Machine code for it is generated when a
// dispatch is first encoded. Any thread may use it.
class INGOT_PROTOCOL ComputePipelineState
    : public NS::Referencing<ComputePipelineState, Allocation> {
 public:
  Device* device() const;
  NS::String* label() const;

  NS::UInteger maxTotalThreadsPerThreadgroup() const;
  Size requiredThreadsPerThreadgroup() const;
  NS::UInteger threadExecutionWidth() const;
  NS::UInteger staticThreadgroupMemoryLength() const;
  NS::UInteger imageblockMemoryLength(Size imageblockDimensions)
      INGOT_OBJC("imageblockMemoryLengthForDimensions:");
  bool supportIndirectCommandBuffers() const;
  ShaderValidation shaderValidation() const;
  ResourceID gpuResourceID() const;
  // This is nil unless reflection was asked for when the pipeline was made.
  ComputePipelineReflection* reflection() const;

  // This gives nil if the function is not linked, or is private.
  FunctionHandle* functionHandle(const Function* function)
      INGOT_OBJC("functionHandleWithFunction:");
  FunctionHandle* functionHandle(const MTL4::BinaryFunction* function)
      INGOT_OBJC("functionHandleWithBinaryFunction:");
  FunctionHandle* functionHandle(const NS::String* name) INGOT_OBJC("functionHandleWithName:");
  VisibleFunctionTable* newVisibleFunctionTable(const VisibleFunctionTableDescriptor* descriptor)
      INGOT_OBJC("newVisibleFunctionTableWithDescriptor:");
  IntersectionFunctionTable* newIntersectionFunctionTable(
      const IntersectionFunctionTableDescriptor* descriptor)
      INGOT_OBJC("newIntersectionFunctionTableWithDescriptor:");

  // These make a copy of the pipeline that links more functions. The array holds Function or
  // MTL4::BinaryFunction objects.
  ComputePipelineState* newComputePipelineState(const NS::Array* functions, NS::Error** error)
      INGOT_OBJC("newComputePipelineStateWithAdditionalBinaryFunctions:error:");
  ComputePipelineState* newComputePipelineStateWithBinaryFunctions(
      const NS::Array* additionalBinaryFunctions, NS::Error** error)
      INGOT_OBJC("newComputePipelineStateWithBinaryFunctions:error:");
};

}  // namespace MTL
