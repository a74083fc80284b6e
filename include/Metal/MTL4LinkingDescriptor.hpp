#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL4 {

// Lists the functions and libraries to link into a pipeline.
class INGOT_API StaticLinkingDescriptor : public NS::Copying<StaticLinkingDescriptor> {
 public:
  static StaticLinkingDescriptor* alloc();
  StaticLinkingDescriptor* init();

  NS::Array* functionDescriptors() const;
  void setFunctionDescriptors(const NS::Array* functionDescriptors);
  NS::Array* privateFunctionDescriptors() const;
  void setPrivateFunctionDescriptors(const NS::Array* privateFunctionDescriptors);
  // This is only a hint: a call site considers every linked function of its type.
  NS::Dictionary* groups() const;
  void setGroups(const NS::Dictionary* groups);
};

// Lists the binary functions and preloaded libraries to link into a pipeline, and sets its depth of
// recursion.
class INGOT_API PipelineStageDynamicLinkingDescriptor
    : public NS::Copying<PipelineStageDynamicLinkingDescriptor> {
 public:
  static PipelineStageDynamicLinkingDescriptor* alloc();
  PipelineStageDynamicLinkingDescriptor* init();

  NS::Array* binaryLinkedFunctions() const;
  void setBinaryLinkedFunctions(const NS::Array* binaryLinkedFunctions);
  NS::Array* preloadedLibraries() const;
  void setPreloadedLibraries(const NS::Array* preloadedLibraries);
  NS::UInteger maxCallStackDepth() const;
  void setMaxCallStackDepth(NS::UInteger maxCallStackDepth);
};

}  // namespace MTL4
