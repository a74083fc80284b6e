#pragma once

#include "MTLAllocation.hpp"

namespace MTL {

class Device;
class Heap;

enum PurgeableState : NS::UInteger {
  PurgeableStateKeepCurrent = 1,
  PurgeableStateNonVolatile = 2,
  PurgeableStateVolatile = 3,
  PurgeableStateEmpty = 4,
};

enum CPUCacheMode : NS::UInteger {
  CPUCacheModeDefaultCache = 0,
  CPUCacheModeWriteCombined = 1,
};

enum StorageMode : NS::UInteger {
  StorageModeShared = 0,
  StorageModeManaged = 1,
  StorageModePrivate = 2,
  StorageModeMemoryless = 3,
};

enum HazardTrackingMode : NS::UInteger {
  HazardTrackingModeDefault = 0,
  HazardTrackingModeUntracked = 1,
  HazardTrackingModeTracked = 2,
};

using ResourceOptions = NS::UInteger;
enum : ResourceOptions {
  ResourceCPUCacheModeDefaultCache = 0,
  ResourceCPUCacheModeWriteCombined = 1,
  ResourceOptionCPUCacheModeDefault = 0,
  ResourceOptionCPUCacheModeWriteCombined = 1,
  ResourceStorageModeShared = 0,
  ResourceStorageModeManaged = 1 << 4,
  ResourceStorageModePrivate = 1 << 5,
  ResourceStorageModeMemoryless = 1 << 5,
  ResourceHazardTrackingModeDefault = 0,
  ResourceHazardTrackingModeUntracked = 1 << 8,
  ResourceHazardTrackingModeTracked = 1 << 9,
};

// The base of the objects that hold memory for kernels, such as buffers and textures.
class INGOT_PROTOCOL Resource : public NS::Referencing<Resource, Allocation> {
 public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  ResourceOptions resourceOptions() const;
  CPUCacheMode cpuCacheMode() const;
  StorageMode storageMode() const;
  HazardTrackingMode hazardTrackingMode() const;

  // This returns the previous state. Volatile memory is never purged, and empty memory cannot be
  // used.
  PurgeableState setPurgeableState(PurgeableState state);

  Heap* heap() const;
  NS::UInteger heapOffset() const;  // Zero unless the heap is of the placement type.
  // This lets the heap give the resource's bytes to later ones.
  void makeAliasable();
  bool isAliasable();
};

}  // namespace MTL
