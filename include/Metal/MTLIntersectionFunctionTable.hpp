#pragma once

#include "MTLResource.hpp"
#include "MTLTypes.hpp"

namespace MTL {

class Buffer;
class FunctionHandle;
class VisibleFunctionTable;

using IntersectionFunctionSignature = NS::UInteger;
enum : IntersectionFunctionSignature {
  IntersectionFunctionSignatureNone = 0,
  IntersectionFunctionSignatureInstancing = 1,
  IntersectionFunctionSignatureTriangleData = 1 << 1,
  IntersectionFunctionSignatureWorldSpaceData = 1 << 2,
  IntersectionFunctionSignatureInstanceMotion = 1 << 3,
  IntersectionFunctionSignaturePrimitiveMotion = 1 << 4,
  IntersectionFunctionSignatureExtendedLimits = 1 << 5,
  IntersectionFunctionSignatureMaxLevels = 1 << 6,
  IntersectionFunctionSignatureCurveData = 1 << 7,
};

class INGOT_API IntersectionFunctionTableDescriptor
    : public NS::Copying<IntersectionFunctionTableDescriptor> {
 public:
  static IntersectionFunctionTableDescriptor* intersectionFunctionTableDescriptor();
  static IntersectionFunctionTableDescriptor* alloc();
  IntersectionFunctionTableDescriptor* init();

  NS::UInteger functionCount() const;
  void setFunctionCount(NS::UInteger functionCount);
};

// Holds the functions that decide whether a ray hits a primitive, and the arguments that they
// share.
class INGOT_PROTOCOL IntersectionFunctionTable
    : public NS::Referencing<IntersectionFunctionTable, Resource> {
 public:
  ResourceID gpuResourceID() const;

  // With a null entry, a triangle is hit and a bounding box is not.
  void setFunction(const FunctionHandle* function, NS::UInteger index)
      INGOT_OBJC("setFunction:atIndex:");
  void setFunctions(const FunctionHandle* const functions[], NS::Range range)
      INGOT_OBJC("setFunctions:withRange:");
  void setOpaqueTriangleIntersectionFunction(IntersectionFunctionSignature signature,
                                             NS::UInteger index)
      INGOT_OBJC("setOpaqueTriangleIntersectionFunctionWithSignature:atIndex:");
  void setOpaqueTriangleIntersectionFunction(IntersectionFunctionSignature signature,
                                             NS::Range range)
      INGOT_OBJC("setOpaqueTriangleIntersectionFunctionWithSignature:withRange:");

  // These set the [[buffer(n)]] arguments of all the table's functions.
  void setBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger index)
      INGOT_OBJC("setBuffer:offset:atIndex:");
  void setBuffers(const Buffer* const buffers[], const NS::UInteger offsets[], NS::Range range)
      INGOT_OBJC("setBuffers:offsets:withRange:");
  void setVisibleFunctionTable(const VisibleFunctionTable* functionTable, NS::UInteger bufferIndex)
      INGOT_OBJC("setVisibleFunctionTable:atBufferIndex:");
  void setVisibleFunctionTables(const VisibleFunctionTable* const functionTables[],
                                NS::Range bufferRange)
      INGOT_OBJC("setVisibleFunctionTables:withBufferRange:");
};

}  // namespace MTL
