#pragma once

#include "MTLAllocation.hpp"

namespace MTL {

class Device;

class INGOT_API ResidencySetDescriptor : public NS::Copying<ResidencySetDescriptor> {
 public:
  static ResidencySetDescriptor* alloc();
  ResidencySetDescriptor* init();

  NS::String* label() const;
  void setLabel(const NS::String* label);
  NS::UInteger initialCapacity() const;
  void setInitialCapacity(NS::UInteger initialCapacity);
};

// Keeps allocations alive for the queues and command buffers that use it. One that is removed is
// released at the next commit.
class INGOT_PROTOCOL ResidencySet : public NS::Referencing<ResidencySet> {
 public:
  Device* device() const;
  NS::String* label() const;

  void addAllocation(const Allocation* allocation) INGOT_OBJC("addAllocation:");
  void addAllocations(const Allocation* const allocations[], NS::UInteger count)
      INGOT_OBJC("addAllocations:count:");
  void removeAllocation(const Allocation* allocation) INGOT_OBJC("removeAllocation:");
  void removeAllocations(const Allocation* const allocations[], NS::UInteger count)
      INGOT_OBJC("removeAllocations:count:");
  void removeAllAllocations();
  void commit();

  // These count changes that are not committed yet.
  bool containsAllocation(const Allocation* anAllocation) INGOT_OBJC("containsAllocation:");
  NS::UInteger allocationCount() const;
  NS::Array* allAllocations() const INGOT_OF(Allocation);
  // This is the size as of the last commit.
  uint64_t allocatedSize() const;

  // These are only hints, since all memory is always resident.
  void requestResidency();
  void endResidency();
};

}  // namespace MTL
