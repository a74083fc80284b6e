// The instances of an acceleration structure, for kernels that read or write them. The layouts are
// those of the host's structs.
#pragma once

#include <metal_types>

struct MTLResourceID {
  ulong _impl;
};

typedef packed_float3 MTLPackedFloat3;
typedef packed_float3 MTLPackedFloat4x3[4];

enum MTLAccelerationStructureInstanceOptions : uint {
  MTLAccelerationStructureInstanceOptionNone = 0,
  MTLAccelerationStructureInstanceOptionDisableTriangleCulling = 1,
  MTLAccelerationStructureInstanceOptionTriangleFrontFacingWindingCounterClockwise = 2,
  MTLAccelerationStructureInstanceOptionOpaque = 4,
  MTLAccelerationStructureInstanceOptionNonOpaque = 8,
};

#define __INGOT_INSTANCE_DESCRIPTOR(name, ...)       \
  struct name {                                      \
    MTLPackedFloat4x3 transformationMatrix;          \
    MTLAccelerationStructureInstanceOptions options; \
    uint mask;                                       \
    uint intersectionFunctionTableOffset;            \
    __VA_ARGS__;                                     \
  };

__INGOT_INSTANCE_DESCRIPTOR(MTLAccelerationStructureInstanceDescriptor,
                            uint accelerationStructureIndex)
__INGOT_INSTANCE_DESCRIPTOR(MTLAccelerationStructureUserIDInstanceDescriptor,
                            uint accelerationStructureIndex; uint userID)
__INGOT_INSTANCE_DESCRIPTOR(MTLIndirectAccelerationStructureInstanceDescriptor,
                            uint userID; MTLResourceID accelerationStructureID)
