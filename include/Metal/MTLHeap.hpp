#pragma once

#include "MTLResource.hpp"

namespace MTL {

class AccelerationStructure;
class AccelerationStructureDescriptor;
class Buffer;
class Texture;
class TextureDescriptor;

enum HeapType : NS::Integer {
  HeapTypeAutomatic = 0,
  HeapTypePlacement = 1,
};

class INGOT_API HeapDescriptor : public NS::Copying<HeapDescriptor> {
 public:
  static HeapDescriptor* alloc();
  HeapDescriptor* init();

  NS::UInteger size() const;
  void setSize(NS::UInteger size);
  HeapType type() const;
  void setType(HeapType type);

  // This combines the storage, cache and hazard tracking modes.
  ResourceOptions resourceOptions() const;
  void setResourceOptions(ResourceOptions resourceOptions);
  CPUCacheMode cpuCacheMode() const;
  void setCpuCacheMode(CPUCacheMode cpuCacheMode);
  StorageMode storageMode() const;
  void setStorageMode(StorageMode storageMode);
  HazardTrackingMode hazardTrackingMode() const;
  void setHazardTrackingMode(HazardTrackingMode hazardTrackingMode);
};

// One allocation, from which resources are made. Its buffers are aligned to 256 bytes, and are
// neither zeroed nor padded.
class INGOT_PROTOCOL Heap : public NS::Referencing<Heap, Allocation> {
 public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  HeapType type() const;
  ResourceOptions resourceOptions() const;
  CPUCacheMode cpuCacheMode() const;
  StorageMode storageMode() const;
  HazardTrackingMode hazardTrackingMode() const;

  NS::UInteger size() const;
  NS::UInteger usedSize() const;
  NS::UInteger currentAllocatedSize() const;
  NS::UInteger maxAvailableSize(NS::UInteger alignment)
      INGOT_OBJC("maxAvailableSizeWithAlignment:");

  // A new resource holds whatever its range held. The forms with an offset are for placement
  // heaps. The others give nil if there is no room.
  Buffer* newBuffer(NS::UInteger length, ResourceOptions options)
      INGOT_OBJC("newBufferWithLength:options:");
  Buffer* newBuffer(NS::UInteger length, ResourceOptions options, NS::UInteger offset)
      INGOT_OBJC("newBufferWithLength:options:offset:");
  Texture* newTexture(const TextureDescriptor* descriptor) INGOT_OBJC("newTextureWithDescriptor:");
  Texture* newTexture(const TextureDescriptor* descriptor, NS::UInteger offset)
      INGOT_OBJC("newTextureWithDescriptor:offset:");
  AccelerationStructure* newAccelerationStructure(NS::UInteger size)
      INGOT_OBJC("newAccelerationStructureWithSize:");
  AccelerationStructure* newAccelerationStructure(NS::UInteger size, NS::UInteger offset)
      INGOT_OBJC("newAccelerationStructureWithSize:offset:");
  AccelerationStructure* newAccelerationStructure(const AccelerationStructureDescriptor* descriptor)
      INGOT_OBJC("newAccelerationStructureWithDescriptor:");
  AccelerationStructure* newAccelerationStructure(const AccelerationStructureDescriptor* descriptor,
                                                  NS::UInteger offset)
      INGOT_OBJC("newAccelerationStructureWithDescriptor:offset:");

  PurgeableState setPurgeableState(PurgeableState state);
};

}  // namespace MTL
