#pragma once

#include "MTLTypes.hpp"

namespace MTL {

class ComputePipelineDescriptor;
class Device;
class FunctionDescriptor;
class Library;
class RenderPipelineDescriptor;

// The codes of errors in BinaryArchiveDomain.
enum BinaryArchiveError : NS::UInteger {
  BinaryArchiveErrorNone = 0,
  BinaryArchiveErrorInvalidFile = 1,
  BinaryArchiveErrorUnexpectedElement = 2,
  BinaryArchiveErrorCompilationFailure = 3,
  BinaryArchiveErrorInternalError = 4,
};

extern INGOT_API NS::String* const BinaryArchiveDomain INGOT_TEXT("MTLBinaryArchiveDomain");

class INGOT_API BinaryArchiveDescriptor : public NS::Copying<BinaryArchiveDescriptor> {
 public:
  static BinaryArchiveDescriptor* alloc();
  BinaryArchiveDescriptor* init();

  // This names the file to open. With none, the archive starts empty.
  NS::URL* url() const;
  void setUrl(const NS::URL* url);
};

// Holds the machine code of pipelines. The code is used only by the same build of Ingot on the same
// kind of device. Elsewhere the archive opens, but its pipelines are not found.
class INGOT_PROTOCOL BinaryArchive : public NS::Referencing<BinaryArchive> {
 public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  bool addComputePipelineFunctions(const ComputePipelineDescriptor* descriptor, NS::Error** error)
      INGOT_OBJC("addComputePipelineFunctionsWithDescriptor:error:");
  // This adds a visible function. The archive records only that it was added.
  bool addFunction(const FunctionDescriptor* descriptor, const Library* library, NS::Error** error)
      INGOT_OBJC("addFunctionWithDescriptor:library:error:");
  bool serializeToURL(const NS::URL* url, NS::Error** error) INGOT_OBJC("serializeToURL:error:");

  bool addRenderPipelineFunctions(const RenderPipelineDescriptor* descriptor, NS::Error** error)
      INGOT_OBJC("addRenderPipelineFunctionsWithDescriptor:error:") INGOT_RENDERING;
};

}  // namespace MTL
