#pragma once

#include "MTLResource.hpp"
#include "MTLTypes.hpp"

#define MTL_TENSOR_MAX_RANK 16

namespace MTL {

class Buffer;

extern INGOT_API NS::String* const TensorDomain INGOT_TEXT("MTLTensorDomain");

enum TensorDataType : NS::Integer {
  TensorDataTypeNone = 0,
  TensorDataTypeFloat32 = 3,
  TensorDataTypeFloat16 = 16,
  TensorDataTypeInt32 = 29,
  TensorDataTypeUInt32 = 33,
  TensorDataTypeInt16 = 37,
  TensorDataTypeUInt16 = 41,
  TensorDataTypeInt8 = 45,
  TensorDataTypeUInt8 = 49,
  TensorDataTypeBFloat16 = 121,
};

enum TensorError : NS::Integer {
  TensorErrorNone = 0,
  TensorErrorInternalError = 1,
  TensorErrorInvalidDescriptor = 2,
};

using TensorUsage = NS::UInteger;
enum : TensorUsage {
  TensorUsageCompute = 1,
  TensorUsageRender = 2,
  TensorUsageMachineLearning = 4,
};

// Holds a number for each dimension, from the innermost.
class INGOT_API TensorExtents : public NS::Referencing<TensorExtents> {
 public:
  static TensorExtents* alloc();
  TensorExtents* init();
  // This gives nil if the rank is over 16, or if the values are missing.
  TensorExtents* init(NS::UInteger rank, const NS::Integer* values)
      INGOT_OBJC("initWithRank:values:");

  NS::UInteger rank() const;
  // This gives -1 past the last dimension.
  NS::Integer extentAtDimensionIndex(NS::UInteger dimensionIndex)
      INGOT_OBJC("extentAtDimensionIndex:");
};

// Gives the shape and the element type of a tensor.
class INGOT_API TensorDescriptor : public NS::Copying<TensorDescriptor> {
 public:
  static TensorDescriptor* alloc();
  TensorDescriptor* init();

  TensorExtents* dimensions() const;
  void setDimensions(const TensorExtents* dimensions);
  // Strides count elements, and the first is 1. Only a tensor on a buffer has them.
  TensorExtents* strides() const;
  void setStrides(const TensorExtents* strides);
  TensorDataType dataType() const;
  void setDataType(TensorDataType dataType);
  TensorUsage usage() const;
  void setUsage(TensorUsage usage);
  ResourceOptions resourceOptions() const;
  void setResourceOptions(ResourceOptions resourceOptions);
  CPUCacheMode cpuCacheMode() const;
  void setCpuCacheMode(CPUCacheMode cpuCacheMode);
  StorageMode storageMode() const;
  void setStorageMode(StorageMode storageMode);
  HazardTrackingMode hazardTrackingMode() const;
  void setHazardTrackingMode(HazardTrackingMode hazardTrackingMode);
};

// A view of memory with up to 16 dimensions, of which the first is contiguous.
class INGOT_PROTOCOL Tensor : public NS::Referencing<Tensor, Resource> {
 public:
  // Put this in an argument table or an argument buffer. The tensor must be resident too.
  ResourceID gpuResourceID() const;
  TensorExtents* dimensions() const;
  TensorDataType dataType() const;
  TensorUsage usage() const;

  // These are nil or zero unless the tensor was made from a buffer.
  Buffer* buffer() const;
  NS::UInteger bufferOffset() const;
  TensorExtents* strides() const;

  // The strides are those of the host's bytes. These two fail for a private tensor.
  void getBytes(void* bytes, const TensorExtents* strides, const TensorExtents* sliceOrigin,
                const TensorExtents* sliceDimensions)
      INGOT_OBJC("getBytes:strides:fromSliceOrigin:sliceDimensions:");
  void replaceSliceOrigin(const TensorExtents* sliceOrigin, const TensorExtents* sliceDimensions,
                          const void* bytes, const TensorExtents* strides)
      INGOT_OBJC("replaceSliceOrigin:sliceDimensions:withBytes:strides:");
};

}  // namespace MTL
