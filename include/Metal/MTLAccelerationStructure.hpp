#pragma once

#include "MTLAccelerationStructureTypes.hpp"
#include "MTLResource.hpp"
#include "MTLStageInputOutputDescriptor.hpp"
#include "MTLTypes.hpp"

namespace MTL {

class Buffer;

enum MatrixLayout : NS::Integer {
  MatrixLayoutColumnMajor = 0,
  MatrixLayoutRowMajor = 1,
};

enum MotionBorderMode : uint32_t {
  MotionBorderModeClamp = 0,
  MotionBorderModeVanish = 1,
};

enum AccelerationStructureInstanceDescriptorType : NS::UInteger {
  AccelerationStructureInstanceDescriptorTypeDefault = 0,
  AccelerationStructureInstanceDescriptorTypeUserID = 1,
  AccelerationStructureInstanceDescriptorTypeMotion = 2,
  AccelerationStructureInstanceDescriptorTypeIndirect = 3,
  AccelerationStructureInstanceDescriptorTypeIndirectMotion = 4,
};

using AccelerationStructureRefitOptions = NS::UInteger;
enum : AccelerationStructureRefitOptions {
  AccelerationStructureRefitOptionVertexData = 1,
  AccelerationStructureRefitOptionPerPrimitiveData = 1 << 1,
};

using AccelerationStructureUsage = NS::UInteger;
enum : AccelerationStructureUsage {
  AccelerationStructureUsageNone = 0,
  AccelerationStructureUsageRefit = 1,
  AccelerationStructureUsagePreferFastBuild = 1 << 1,
  AccelerationStructureUsageExtendedLimits = 1 << 2,
  AccelerationStructureUsagePreferFastIntersection = 1 << 4,
  AccelerationStructureUsageMinimizeMemory = 1 << 5,
};

using AccelerationStructureInstanceOptions = uint32_t;
enum : AccelerationStructureInstanceOptions {
  AccelerationStructureInstanceOptionNone = 0,
  AccelerationStructureInstanceOptionDisableTriangleCulling = 1,
  AccelerationStructureInstanceOptionTriangleFrontFacingWindingCounterClockwise = 1 << 1,
  AccelerationStructureInstanceOptionOpaque = 1 << 2,
  AccelerationStructureInstanceOptionNonOpaque = 1 << 3,
};

#pragma pack(push, 1)
struct AccelerationStructureInstanceDescriptor {
  PackedFloat4x3 transformationMatrix;
  AccelerationStructureInstanceOptions options;
  uint32_t mask;
  uint32_t intersectionFunctionTableOffset;
  uint32_t accelerationStructureIndex;
};

struct AccelerationStructureUserIDInstanceDescriptor {
  PackedFloat4x3 transformationMatrix;
  AccelerationStructureInstanceOptions options;
  uint32_t mask;
  uint32_t intersectionFunctionTableOffset;
  uint32_t accelerationStructureIndex;
  uint32_t userID;
};

struct IndirectAccelerationStructureInstanceDescriptor {
  PackedFloat4x3 transformationMatrix;
  AccelerationStructureInstanceOptions options;
  uint32_t mask;
  uint32_t intersectionFunctionTableOffset;
  uint32_t userID;
  ResourceID accelerationStructureID;
};
#pragma pack(pop)

// Holds what every kind of geometry has in common.
class INGOT_API AccelerationStructureGeometryDescriptor
    : public NS::Copying<AccelerationStructureGeometryDescriptor> {
 public:
  static AccelerationStructureGeometryDescriptor* alloc();
  AccelerationStructureGeometryDescriptor* init();

  NS::String* label() const;
  void setLabel(const NS::String* label);
  bool opaque() const;
  void setOpaque(bool opaque);
  NS::UInteger intersectionFunctionTableOffset() const;
  void setIntersectionFunctionTableOffset(NS::UInteger intersectionFunctionTableOffset);
  Buffer* primitiveDataBuffer() const;
  void setPrimitiveDataBuffer(const Buffer* primitiveDataBuffer);
  NS::UInteger primitiveDataBufferOffset() const;
  void setPrimitiveDataBufferOffset(NS::UInteger primitiveDataBufferOffset);
  NS::UInteger primitiveDataStride() const;
  void setPrimitiveDataStride(NS::UInteger primitiveDataStride);
  NS::UInteger primitiveDataElementSize() const;
  void setPrimitiveDataElementSize(NS::UInteger primitiveDataElementSize);
  // A ray never meets one primitive twice, whatever this says.
  bool allowDuplicateIntersectionFunctionInvocation() const;
  void setAllowDuplicateIntersectionFunctionInvocation(
      bool allowDuplicateIntersectionFunctionInvocation);
};

// Describes triangles, by the buffers that hold their vertices and indices.
class INGOT_API AccelerationStructureTriangleGeometryDescriptor
    : public NS::Copying<AccelerationStructureTriangleGeometryDescriptor,
                         AccelerationStructureGeometryDescriptor> {
 public:
  static AccelerationStructureTriangleGeometryDescriptor* descriptor();
  static AccelerationStructureTriangleGeometryDescriptor* alloc();
  AccelerationStructureTriangleGeometryDescriptor* init();

  Buffer* vertexBuffer() const;
  void setVertexBuffer(const Buffer* vertexBuffer);
  NS::UInteger vertexBufferOffset() const;
  void setVertexBufferOffset(NS::UInteger vertexBufferOffset);
  NS::UInteger triangleCount() const;
  void setTriangleCount(NS::UInteger triangleCount);
  NS::UInteger vertexStride() const;
  void setVertexStride(NS::UInteger vertexStride);
  AttributeFormat vertexFormat() const;
  void setVertexFormat(AttributeFormat vertexFormat);
  Buffer* indexBuffer() const;
  void setIndexBuffer(const Buffer* indexBuffer);
  NS::UInteger indexBufferOffset() const;
  void setIndexBufferOffset(NS::UInteger indexBufferOffset);
  IndexType indexType() const;
  void setIndexType(IndexType indexType);
  Buffer* transformationMatrixBuffer() const;
  void setTransformationMatrixBuffer(const Buffer* transformationMatrixBuffer);
  NS::UInteger transformationMatrixBufferOffset() const;
  void setTransformationMatrixBufferOffset(NS::UInteger transformationMatrixBufferOffset);
  MatrixLayout transformationMatrixLayout() const;
  void setTransformationMatrixLayout(MatrixLayout transformationMatrixLayout);
};

// Describes boxes, whose contents an intersection function tests.
class INGOT_API AccelerationStructureBoundingBoxGeometryDescriptor
    : public NS::Copying<AccelerationStructureBoundingBoxGeometryDescriptor,
                         AccelerationStructureGeometryDescriptor> {
 public:
  static AccelerationStructureBoundingBoxGeometryDescriptor* descriptor();
  static AccelerationStructureBoundingBoxGeometryDescriptor* alloc();
  AccelerationStructureBoundingBoxGeometryDescriptor* init();

  Buffer* boundingBoxBuffer() const;
  void setBoundingBoxBuffer(const Buffer* boundingBoxBuffer);
  NS::UInteger boundingBoxBufferOffset() const;
  void setBoundingBoxBufferOffset(NS::UInteger boundingBoxBufferOffset);
  NS::UInteger boundingBoxStride() const;
  void setBoundingBoxStride(NS::UInteger boundingBoxStride);
  NS::UInteger boundingBoxCount() const;
  void setBoundingBoxCount(NS::UInteger boundingBoxCount);
};

class INGOT_API AccelerationStructureDescriptor
    : public NS::Copying<AccelerationStructureDescriptor> {
 public:
  static AccelerationStructureDescriptor* alloc();
  AccelerationStructureDescriptor* init();

  // Only Refit has an effect.
  AccelerationStructureUsage usage() const;
  void setUsage(AccelerationStructureUsage usage);
};

// Describes a structure that holds triangles or boxes.
class INGOT_API PrimitiveAccelerationStructureDescriptor
    : public NS::Copying<PrimitiveAccelerationStructureDescriptor,
                         AccelerationStructureDescriptor> {
 public:
  static PrimitiveAccelerationStructureDescriptor* descriptor();
  static PrimitiveAccelerationStructureDescriptor* alloc();
  PrimitiveAccelerationStructureDescriptor* init();

  NS::Array* geometryDescriptors() const INGOT_OF(AccelerationStructureGeometryDescriptor);
  void setGeometryDescriptors(const NS::Array* geometryDescriptors);

  // Motion is not supported, so there can be only one keyframe.
  NS::UInteger motionKeyframeCount() const;
  void setMotionKeyframeCount(NS::UInteger motionKeyframeCount);
  float motionStartTime() const;
  void setMotionStartTime(float motionStartTime);
  float motionEndTime() const;
  void setMotionEndTime(float motionEndTime);
  MotionBorderMode motionStartBorderMode() const;
  void setMotionStartBorderMode(MotionBorderMode motionStartBorderMode);
  MotionBorderMode motionEndBorderMode() const;
  void setMotionEndBorderMode(MotionBorderMode motionEndBorderMode);
};

// Describes a structure that holds transformed instances of primitive structures.
class INGOT_API InstanceAccelerationStructureDescriptor
    : public NS::Copying<InstanceAccelerationStructureDescriptor, AccelerationStructureDescriptor> {
 public:
  static InstanceAccelerationStructureDescriptor* descriptor();
  static InstanceAccelerationStructureDescriptor* alloc();
  InstanceAccelerationStructureDescriptor* init();

  NS::UInteger instanceCount() const;
  void setInstanceCount(NS::UInteger instanceCount);
  NS::Array* instancedAccelerationStructures() const INGOT_OF(AccelerationStructure);
  void setInstancedAccelerationStructures(const NS::Array* instancedAccelerationStructures);
  Buffer* instanceDescriptorBuffer() const;
  void setInstanceDescriptorBuffer(const Buffer* instanceDescriptorBuffer);
  NS::UInteger instanceDescriptorBufferOffset() const;
  void setInstanceDescriptorBufferOffset(NS::UInteger instanceDescriptorBufferOffset);
  NS::UInteger instanceDescriptorStride() const;
  void setInstanceDescriptorStride(NS::UInteger instanceDescriptorStride);
  AccelerationStructureInstanceDescriptorType instanceDescriptorType() const;
  void setInstanceDescriptorType(
      AccelerationStructureInstanceDescriptorType instanceDescriptorType);
  MatrixLayout instanceTransformationMatrixLayout() const;
  void setInstanceTransformationMatrixLayout(MatrixLayout instanceTransformationMatrixLayout);

  // These describe motion, which is not supported.
  Buffer* motionTransformBuffer() const;
  void setMotionTransformBuffer(const Buffer* motionTransformBuffer);
  NS::UInteger motionTransformBufferOffset() const;
  void setMotionTransformBufferOffset(NS::UInteger motionTransformBufferOffset);
  NS::UInteger motionTransformCount() const;
  void setMotionTransformCount(NS::UInteger motionTransformCount);
};

// Describes a structure of instances whose number is read from a buffer when it is built.
class INGOT_API IndirectInstanceAccelerationStructureDescriptor
    : public NS::Copying<IndirectInstanceAccelerationStructureDescriptor,
                         AccelerationStructureDescriptor> {
 public:
  static IndirectInstanceAccelerationStructureDescriptor* descriptor();
  static IndirectInstanceAccelerationStructureDescriptor* alloc();
  IndirectInstanceAccelerationStructureDescriptor* init();

  NS::UInteger maxInstanceCount() const;
  void setMaxInstanceCount(NS::UInteger maxInstanceCount);
  Buffer* instanceCountBuffer() const;
  void setInstanceCountBuffer(const Buffer* instanceCountBuffer);
  NS::UInteger instanceCountBufferOffset() const;
  void setInstanceCountBufferOffset(NS::UInteger instanceCountBufferOffset);
  Buffer* instanceDescriptorBuffer() const;
  void setInstanceDescriptorBuffer(const Buffer* instanceDescriptorBuffer);
  NS::UInteger instanceDescriptorBufferOffset() const;
  void setInstanceDescriptorBufferOffset(NS::UInteger instanceDescriptorBufferOffset);
  NS::UInteger instanceDescriptorStride() const;
  void setInstanceDescriptorStride(NS::UInteger instanceDescriptorStride);
  AccelerationStructureInstanceDescriptorType instanceDescriptorType() const;
  void setInstanceDescriptorType(
      AccelerationStructureInstanceDescriptorType instanceDescriptorType);
  MatrixLayout instanceTransformationMatrixLayout() const;
  void setInstanceTransformationMatrixLayout(MatrixLayout instanceTransformationMatrixLayout);

  // These describe motion, which is not supported.
  Buffer* motionTransformBuffer() const;
  void setMotionTransformBuffer(const Buffer* motionTransformBuffer);
  NS::UInteger motionTransformBufferOffset() const;
  void setMotionTransformBufferOffset(NS::UInteger motionTransformBufferOffset);
};

// A tree in which kernels find what a ray hits. An encoder builds it. A structure of instances does
// not retain the structures in it.
class INGOT_PROTOCOL AccelerationStructure
    : public NS::Referencing<AccelerationStructure, Resource> {
 public:
  NS::UInteger size() const;
  ResourceID gpuResourceID() const;
};

}  // namespace MTL
