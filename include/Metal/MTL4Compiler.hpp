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
class RenderPipelineState;
using NewDynamicLibraryCompletionHandlerFunction = std::function<void(DynamicLibrary*, NS::Error*)>;
#ifdef __BLOCKS__
using NewDynamicLibraryCompletionHandler = void (^)(DynamicLibrary*, NS::Error*);
#endif
}  // namespace MTL

namespace MTL4 {

class CompilerTask;
class CompilerTaskOptions;
class PipelineDescriptor;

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

  // The array holds Archive objects. A pipeline that none of them holds is compiled.
  NS::Array* lookupArchives() const;
  void setLookupArchives(const NS::Array* lookupArchives);
};

// Makes libraries, functions and pipelines. A call that fails gives nil, and an error that names
// the cause.
class INGOT_PROTOCOL Compiler : public NS::Referencing<Compiler> {
 public:
  MTL::Device* device() const;
  NS::String* label() const;
  PipelineDataSetSerializer* pipelineDataSetSerializer() const;

  MTL::Library* newLibrary(const LibraryDescriptor* descriptor, NS::Error** error)
      INGOT_OBJC("newLibraryWithDescriptor:error:");
  MTL::DynamicLibrary* newDynamicLibrary(const MTL::Library* library, NS::Error** error)
      INGOT_OBJC("newDynamicLibrary:error:");
  MTL::DynamicLibrary* newDynamicLibrary(const NS::URL* url, NS::Error** error)
      INGOT_OBJC("newDynamicLibraryWithURL:error:");
  BinaryFunction* newBinaryFunction(const BinaryFunctionDescriptor* descriptor,
                                    const CompilerTaskOptions* compilerTaskOptions,
                                    NS::Error** error)
      INGOT_OBJC("newBinaryFunctionWithDescriptor:compilerTaskOptions:error:");
  MTL::ComputePipelineState* newComputePipelineState(const ComputePipelineDescriptor* descriptor,
                                                     const CompilerTaskOptions* compilerTaskOptions,
                                                     NS::Error** error)
      INGOT_OBJC("newComputePipelineStateWithDescriptor:compilerTaskOptions:error:");
  MTL::ComputePipelineState* newComputePipelineState(
      const ComputePipelineDescriptor* descriptor,
      const PipelineStageDynamicLinkingDescriptor* dynamicLinkingDescriptor,
      const CompilerTaskOptions* compilerTaskOptions, NS::Error** error)
      INGOT_OBJC(
          "newComputePipelineStateWithDescriptor:dynamicLinkingDescriptor:compilerTaskOptions:"
          "error:");

  // These forms do the work on another thread. The caller owns the task.
  CompilerTask* newLibrary(const LibraryDescriptor* descriptor,
                           const NS::Handler<MTL::Library*, NS::Error*>& function)
      INGOT_OBJC("newLibraryWithDescriptor:completionHandler:");
  CompilerTask* newDynamicLibrary(const MTL::Library* library,
                                  const NS::Handler<MTL::DynamicLibrary*, NS::Error*>& function)
      INGOT_OBJC("newDynamicLibrary:completionHandler:");
  CompilerTask* newDynamicLibrary(const NS::URL* url,
                                  const NS::Handler<MTL::DynamicLibrary*, NS::Error*>& function)
      INGOT_OBJC("newDynamicLibraryWithURL:completionHandler:");
  CompilerTask* newBinaryFunction(const BinaryFunctionDescriptor* descriptor,
                                  const CompilerTaskOptions* compilerTaskOptions,
                                  const NS::Handler<BinaryFunction*, NS::Error*>& function)
      INGOT_OBJC("newBinaryFunctionWithDescriptor:compilerTaskOptions:completionHandler:");
  CompilerTask* newComputePipelineState(
      const ComputePipelineDescriptor* descriptor, const CompilerTaskOptions* compilerTaskOptions,
      const NS::Handler<MTL::ComputePipelineState*, NS::Error*>& function)
      INGOT_OBJC("newComputePipelineStateWithDescriptor:compilerTaskOptions:completionHandler:");
  CompilerTask* newComputePipelineState(
      const ComputePipelineDescriptor* descriptor,
      const PipelineStageDynamicLinkingDescriptor* dynamicLinkingDescriptor,
      const CompilerTaskOptions* compilerTaskOptions,
      const NS::Handler<MTL::ComputePipelineState*, NS::Error*>& function)
      INGOT_OBJC(
          "newComputePipelineStateWithDescriptor:dynamicLinkingDescriptor:compilerTaskOptions:"
          "completionHandler:");

  MTL::RenderPipelineState* newRenderPipelineState(const PipelineDescriptor* descriptor,
                                                   const CompilerTaskOptions* compilerTaskOptions,
                                                   NS::Error** error)
      INGOT_OBJC("newRenderPipelineStateWithDescriptor:compilerTaskOptions:error:") INGOT_RENDERING;
  CompilerTask* newRenderPipelineState(
      const PipelineDescriptor* descriptor, const CompilerTaskOptions* compilerTaskOptions,
      const NS::Handler<MTL::RenderPipelineState*, NS::Error*>& handler)
      INGOT_OBJC("newRenderPipelineStateWithDescriptor:compilerTaskOptions:completionHandler:")
          INGOT_RENDERING;
  MTL::RenderPipelineState* newRenderPipelineStateBySpecialization(
      const PipelineDescriptor* descriptor, const MTL::RenderPipelineState* pipeline,
      NS::Error** error)
      INGOT_OBJC("newRenderPipelineStateBySpecializationWithDescriptor:pipeline:error:")
          INGOT_RENDERING;
  CompilerTask* newRenderPipelineStateBySpecialization(
      const PipelineDescriptor* descriptor, const MTL::RenderPipelineState* pipeline,
      const NS::Handler<MTL::RenderPipelineState*, NS::Error*>& handler)
      INGOT_OBJC("newRenderPipelineStateBySpecializationWithDescriptor:pipeline:completionHandler:")
          INGOT_RENDERING;
};

}  // namespace MTL4
