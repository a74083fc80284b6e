#pragma once

#include "MTLResource.hpp"
#include "MTLTypes.hpp"

namespace MTL {

class FunctionHandle;

class INGOT_API VisibleFunctionTableDescriptor
    : public NS::Copying<VisibleFunctionTableDescriptor> {
 public:
  static VisibleFunctionTableDescriptor* visibleFunctionTableDescriptor();
  static VisibleFunctionTableDescriptor* alloc();
  VisibleFunctionTableDescriptor* init();

  NS::UInteger functionCount() const;
  void setFunctionCount(NS::UInteger functionCount);
};

// Holds functions that a kernel calls by index. A call to a null entry, or past the end, fails the
// command buffer.
class INGOT_PROTOCOL VisibleFunctionTable : public NS::Referencing<VisibleFunctionTable, Resource> {
 public:
  ResourceID gpuResourceID() const;

  // Entries start null, and nil makes one null again.
  void setFunction(const FunctionHandle* function, NS::UInteger index)
      INGOT_OBJC("setFunction:atIndex:");
  void setFunctions(const FunctionHandle* const functions[], NS::Range range)
      INGOT_OBJC("setFunctions:withRange:");
};

}  // namespace MTL
