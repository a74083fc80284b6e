// Metal 4 describes acceleration structures as Metal 3 does, but names memory by its address.
#pragma once

#include "MTL4BufferRange.hpp"
#include "MTLAccelerationStructure.hpp"

namespace MTL4 {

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
  BufferRange primitiveDataBuffer() const;
  void setPrimitiveDataBuffer(BufferRange primitiveDataBuffer);
  NS::UInteger primitiveDataStride() const;
  void setPrimitiveDataStride(NS::UInteger primitiveDataStride);
  NS::UInteger primitiveDataElementSize() const;
  void setPrimitiveDataElementSize(NS::UInteger primitiveDataElementSize);
  bool allowDuplicateIntersectionFunctionInvocation() const;
  void setAllowDuplicateIntersectionFunctionInvocation(
      bool allowDuplicateIntersectionFunctionInvocation);
};

// Describes triangles, by the addresses of their vertices and indices.
class INGOT_API AccelerationStructureTriangleGeometryDescriptor
    : public NS::Copying<AccelerationStructureTriangleGeometryDescriptor,
                         AccelerationStructureGeometryDescriptor> {
 public:
  static AccelerationStructureTriangleGeometryDescriptor* alloc();
  AccelerationStructureTriangleGeometryDescriptor* init();

  BufferRange vertexBuffer() const;
  void setVertexBuffer(BufferRange vertexBuffer);
  NS::UInteger triangleCount() const;
  void setTriangleCount(NS::UInteger triangleCount);
  NS::UInteger vertexStride() const;
  void setVertexStride(NS::UInteger vertexStride);
  MTL::AttributeFormat vertexFormat() const;
  void setVertexFormat(MTL::AttributeFormat vertexFormat);
  BufferRange indexBuffer() const;
  void setIndexBuffer(BufferRange indexBuffer);
  MTL::IndexType indexType() const;
  void setIndexType(MTL::IndexType indexType);
  BufferRange transformationMatrixBuffer() const;
  void setTransformationMatrixBuffer(BufferRange transformationMatrixBuffer);
  MTL::MatrixLayout transformationMatrixLayout() const;
  void setTransformationMatrixLayout(MTL::MatrixLayout transformationMatrixLayout);
};

// Describes boxes, whose contents an intersection function tests.
class INGOT_API AccelerationStructureBoundingBoxGeometryDescriptor
    : public NS::Copying<AccelerationStructureBoundingBoxGeometryDescriptor,
                         AccelerationStructureGeometryDescriptor> {
 public:
  static AccelerationStructureBoundingBoxGeometryDescriptor* alloc();
  AccelerationStructureBoundingBoxGeometryDescriptor* init();

  BufferRange boundingBoxBuffer() const;
  void setBoundingBoxBuffer(BufferRange boundingBoxBuffer);
  NS::UInteger boundingBoxStride() const;
  void setBoundingBoxStride(NS::UInteger boundingBoxStride);
  NS::UInteger boundingBoxCount() const;
  void setBoundingBoxCount(NS::UInteger boundingBoxCount);
};

class INGOT_API AccelerationStructureDescriptor
    : public NS::Copying<AccelerationStructureDescriptor, MTL::AccelerationStructureDescriptor> {
 public:
  static AccelerationStructureDescriptor* alloc();
  AccelerationStructureDescriptor* init();
};

// Describes a structure that holds triangles or boxes.
class INGOT_API PrimitiveAccelerationStructureDescriptor
    : public NS::Copying<PrimitiveAccelerationStructureDescriptor,
                         AccelerationStructureDescriptor> {
 public:
  static PrimitiveAccelerationStructureDescriptor* alloc();
  PrimitiveAccelerationStructureDescriptor* init();

  NS::Array* geometryDescriptors() const INGOT_OF(AccelerationStructureGeometryDescriptor);
  void setGeometryDescriptors(const NS::Array* geometryDescriptors);
};

// Describes a structure that holds transformed instances of primitive structures.
class INGOT_API InstanceAccelerationStructureDescriptor
    : public NS::Copying<InstanceAccelerationStructureDescriptor, AccelerationStructureDescriptor> {
 public:
  static InstanceAccelerationStructureDescriptor* alloc();
  InstanceAccelerationStructureDescriptor* init();

  NS::UInteger instanceCount() const;
  void setInstanceCount(NS::UInteger instanceCount);
  BufferRange instanceDescriptorBuffer() const;
  void setInstanceDescriptorBuffer(BufferRange instanceDescriptorBuffer);
  NS::UInteger instanceDescriptorStride() const;
  void setInstanceDescriptorStride(NS::UInteger instanceDescriptorStride);
  MTL::AccelerationStructureInstanceDescriptorType instanceDescriptorType() const;
  void setInstanceDescriptorType(
      MTL::AccelerationStructureInstanceDescriptorType instanceDescriptorType);
  MTL::MatrixLayout instanceTransformationMatrixLayout() const;
  void setInstanceTransformationMatrixLayout(MTL::MatrixLayout instanceTransformationMatrixLayout);
};

// Describes a structure of instances whose number is read from memory when it is built.
class INGOT_API IndirectInstanceAccelerationStructureDescriptor
    : public NS::Copying<IndirectInstanceAccelerationStructureDescriptor,
                         AccelerationStructureDescriptor> {
 public:
  static IndirectInstanceAccelerationStructureDescriptor* alloc();
  IndirectInstanceAccelerationStructureDescriptor* init();

  NS::UInteger maxInstanceCount() const;
  void setMaxInstanceCount(NS::UInteger maxInstanceCount);
  BufferRange instanceCountBuffer() const;
  void setInstanceCountBuffer(BufferRange instanceCountBuffer);
  BufferRange instanceDescriptorBuffer() const;
  void setInstanceDescriptorBuffer(BufferRange instanceDescriptorBuffer);
  NS::UInteger instanceDescriptorStride() const;
  void setInstanceDescriptorStride(NS::UInteger instanceDescriptorStride);
  MTL::AccelerationStructureInstanceDescriptorType instanceDescriptorType() const;
  void setInstanceDescriptorType(
      MTL::AccelerationStructureInstanceDescriptorType instanceDescriptorType);
  MTL::MatrixLayout instanceTransformationMatrixLayout() const;
  void setInstanceTransformationMatrixLayout(MTL::MatrixLayout instanceTransformationMatrixLayout);
};

}  // namespace MTL4
