#pragma once

#include "MTL4BinaryFunction.hpp"
#include "MTL4BinaryFunctionDescriptor.hpp"
#include "MTL4CompilerTask.hpp"
#include "MTL4ComputePipeline.hpp"
#include "MTL4LibraryDescriptor.hpp"
#include "MTL4PipelineDataSetSerializer.hpp"
#include "MTLDevice.hpp"
#include "MTLDynamicLibrary.hpp"

namespace MTL {
using NewDynamicLibraryCompletionHandlerFunction = std::function<void(DynamicLibrary*, NS::Error*)>;
#ifdef __BLOCKS__
using NewDynamicLibraryCompletionHandler = void (^)(DynamicLibrary*, NS::Error*);
#endif
}  // namespace MTL

namespace MTL4 {

using NewBinaryFunctionCompletionHandlerFunction = std::function<void(BinaryFunction*, NS::Error*)>;
using NewComputePipelineStateCompletionHandlerFunction =
    MTL::NewComputePipelineStateCompletionHandlerFunction;
#ifdef __BLOCKS__
using NewBinaryFunctionCompletionHandler = void (^)(BinaryFunction*, NS::Error*);
using NewComputePipelineStateCompletionHandler = MTL::NewComputePipelineStateCompletionHandler;
#endif

class INGOT_API CompilerDescriptor : public NS::Copying<CompilerDescriptor> {
 public:
  static CompilerDescriptor* alloc();
  CompilerDescriptor* init();

  NS::String* label() const;
  void setLabel(const NS::String* label);
  PipelineDataSetSerializer* pipelineDataSetSerializer() const;
  void setPipelineDataSetSerializer(const PipelineDataSetSerializer* pipelineDataSetSerializer);
};

class INGOT_API CompilerTaskOptions : public NS::Copying<CompilerTaskOptions> {
 public:
  static CompilerTaskOptions* alloc();
  CompilerTaskOptions* init();

  // Archive objects. What none of them holds is compiled.
  NS::Array* lookupArchives() const;
  void setLookupArchives(const NS::Array* lookupArchives);
};

class INGOT_API Compiler : public NS::Referencing<Compiler> {
 public:
  MTL::Device* device() const;
  NS::String* label() const;
  PipelineDataSetSerializer* pipelineDataSetSerializer() const;

  MTL::Library* newLibrary(const LibraryDescriptor* descriptor, NS::Error** error);
  MTL::DynamicLibrary* newDynamicLibrary(const MTL::Library* library, NS::Error** error);
  MTL::DynamicLibrary* newDynamicLibrary(const NS::URL* url, NS::Error** error);
  BinaryFunction* newBinaryFunction(const BinaryFunctionDescriptor* descriptor,
                                    const CompilerTaskOptions* compilerTaskOptions,
                                    NS::Error** error);
  MTL::ComputePipelineState* newComputePipelineState(const ComputePipelineDescriptor* descriptor,
                                                     const CompilerTaskOptions* compilerTaskOptions,
                                                     NS::Error** error);
  MTL::ComputePipelineState* newComputePipelineState(
      const ComputePipelineDescriptor* descriptor,
      const PipelineStageDynamicLinkingDescriptor* dynamicLinkingDescriptor,
      const CompilerTaskOptions* compilerTaskOptions, NS::Error** error);

  // The same, on another thread. The caller owns the task.
  CompilerTask* newLibrary(const LibraryDescriptor* descriptor,
                           const NS::Handler<MTL::Library*, NS::Error*>& function);
  CompilerTask* newDynamicLibrary(const MTL::Library* library,
                                  const NS::Handler<MTL::DynamicLibrary*, NS::Error*>& function);
  CompilerTask* newDynamicLibrary(const NS::URL* url,
                                  const NS::Handler<MTL::DynamicLibrary*, NS::Error*>& function);
  CompilerTask* newBinaryFunction(const BinaryFunctionDescriptor* descriptor,
                                  const CompilerTaskOptions* compilerTaskOptions,
                                  const NS::Handler<BinaryFunction*, NS::Error*>& function);
  CompilerTask* newComputePipelineState(
      const ComputePipelineDescriptor* descriptor, const CompilerTaskOptions* compilerTaskOptions,
      const NS::Handler<MTL::ComputePipelineState*, NS::Error*>& function);
  CompilerTask* newComputePipelineState(
      const ComputePipelineDescriptor* descriptor,
      const PipelineStageDynamicLinkingDescriptor* dynamicLinkingDescriptor,
      const CompilerTaskOptions* compilerTaskOptions,
      const NS::Handler<MTL::ComputePipelineState*, NS::Error*>& function);
};

}  // namespace MTL4
