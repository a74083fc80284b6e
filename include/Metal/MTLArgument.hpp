#pragma once

#include "MTLDataType.hpp"
#include "MTLTensor.hpp"
#include "MTLTexture.hpp"

namespace MTL {

enum BindingAccess : NS::UInteger {
  BindingAccessReadOnly = 0,
  BindingAccessReadWrite = 1,
  BindingAccessWriteOnly = 2,
  ArgumentAccessReadOnly = 0,
  ArgumentAccessReadWrite = 1,
  ArgumentAccessWriteOnly = 2,
};

enum IndexType : NS::UInteger {
  IndexTypeUInt16 = 0,
  IndexTypeUInt32 = 1,
};

enum BindingType : NS::Integer {
  BindingTypeBuffer = 0,
  BindingTypeThreadgroupMemory = 1,
  BindingTypeTexture = 2,
  BindingTypeSampler = 3,
  BindingTypeImageblock = 17,
  BindingTypeVisibleFunctionTable = 24,
  BindingTypePrimitiveAccelerationStructure = 25,
  BindingTypeInstanceAccelerationStructure = 26,
  BindingTypeIntersectionFunctionTable = 27,
  BindingTypeTensor = 37,
};

enum ArgumentType : NS::UInteger {
  ArgumentTypeBuffer = 0,
  ArgumentTypeThreadgroupMemory = 1,
  ArgumentTypeTexture = 2,
  ArgumentTypeSampler = 3,
  ArgumentTypeImageblock = 17,
  ArgumentTypeVisibleFunctionTable = 24,
  ArgumentTypePrimitiveAccelerationStructure = 25,
  ArgumentTypeInstanceAccelerationStructure = 26,
  ArgumentTypeIntersectionFunctionTable = 27,
};

class ArrayType;
class PointerType;
class StructType;
class TensorReferenceType;
class TextureReferenceType;

// A method that gives a struct, array, pointer, tensor or texture type gives nil if the type is of
// another kind.
class INGOT_API Type : public NS::Referencing<Type> {
 public:
  DataType dataType() const;
};

// Describes one member of a struct that a kernel takes.
class INGOT_API StructMember : public NS::Referencing<StructMember> {
 public:
  NS::String* name() const;
  NS::UInteger offset() const;
  // This is the member's [[id(n)]], counted from the first id of its struct.
  NS::UInteger argumentIndex() const;
  DataType dataType() const;
  StructType* structType();
  ArrayType* arrayType();
  PointerType* pointerType();
  TensorReferenceType* tensorReferenceType();
  TextureReferenceType* textureReferenceType();
};

class INGOT_API StructType : public NS::Referencing<StructType, Type> {
 public:
  // The array holds StructMember objects. It is empty for a struct that is reached through a
  // pointer inside itself.
  NS::Array* members() const INGOT_OF(StructMember);
  StructMember* memberByName(const NS::String* name) INGOT_OBJC("memberByName:");
};

class INGOT_API ArrayType : public NS::Referencing<ArrayType, Type> {
 public:
  NS::UInteger arrayLength() const;
  NS::UInteger stride() const;
  NS::UInteger argumentIndexStride() const;
  DataType elementType() const;
  StructType* elementStructType();
  ArrayType* elementArrayType();
  PointerType* elementPointerType();
  TensorReferenceType* elementTensorReferenceType();
  TextureReferenceType* elementTextureReferenceType();
};

class INGOT_API PointerType : public NS::Referencing<PointerType, Type> {
 public:
  BindingAccess access() const;
  // The alignment and the size are those of the element that is pointed to.
  NS::UInteger alignment() const;
  NS::UInteger dataSize() const;
  DataType elementType() const;
  // This is true if the element holds a pointer or another resource.
  bool elementIsArgumentBuffer() const;
  StructType* elementStructType();
  ArrayType* elementArrayType();
};

class INGOT_API TextureReferenceType : public NS::Referencing<TextureReferenceType, Type> {
 public:
  TextureType textureType() const;
  DataType textureDataType() const;
  bool isDepthTexture() const;
  BindingAccess access() const;
};

class INGOT_API TensorReferenceType : public NS::Referencing<TensorReferenceType, Type> {
 public:
  TensorDataType tensorDataType() const;
  DataType indexType() const;
  // A dynamic extent is -1.
  TensorExtents* dimensions() const;
  BindingAccess access() const;
};

// Describes one argument of a kernel. It is the older form of a Binding.
class INGOT_API Argument : public NS::Referencing<Argument> {
 public:
  NS::String* name() const;
  ArgumentType type() const;
  NS::UInteger index() const;
  BindingAccess access() const;
  bool isActive() const;
  [[deprecated("use isActive")]] bool active() const { return isActive(); }
  NS::UInteger arrayLength() const;

  NS::UInteger bufferAlignment() const;
  NS::UInteger bufferDataSize() const;
  DataType bufferDataType() const;
  StructType* bufferStructType() const;
  PointerType* bufferPointerType() const;
  NS::UInteger threadgroupMemoryAlignment() const;
  NS::UInteger threadgroupMemoryDataSize() const;
  TextureType textureType() const;
  DataType textureDataType() const;
  bool isDepthTexture() const;
};

// Describes one argument of a kernel. The object is of the subclass for its type.
class INGOT_PROTOCOL Binding : public NS::Referencing<Binding> {
 public:
  NS::String* name() const;
  BindingType type() const;
  NS::UInteger index() const;
  BindingAccess access() const;
  bool isUsed() const;
  bool isArgument() const;
  [[deprecated("use isUsed")]] bool used() const { return isUsed(); }
  [[deprecated("use isArgument")]] bool argument() const { return isArgument(); }
};

class INGOT_PROTOCOL BufferBinding : public NS::Referencing<BufferBinding, Binding> {
 public:
  NS::UInteger bufferAlignment() const;
  NS::UInteger bufferDataSize() const;
  DataType bufferDataType() const;
  StructType* bufferStructType() const;
  PointerType* bufferPointerType() const;
};

class INGOT_PROTOCOL ThreadgroupBinding : public NS::Referencing<ThreadgroupBinding, Binding> {
 public:
  NS::UInteger threadgroupMemoryAlignment() const;
  NS::UInteger threadgroupMemoryDataSize() const;
};

class INGOT_PROTOCOL TensorBinding : public NS::Referencing<TensorBinding, Binding> {
 public:
  TensorDataType tensorDataType() const;
  DataType indexType() const;
  // A dynamic extent is -1.
  TensorExtents* dimensions() const;
};

class INGOT_PROTOCOL TextureBinding : public NS::Referencing<TextureBinding, Binding> {
 public:
  TextureType textureType() const;
  DataType textureDataType() const;
  bool isDepthTexture() const;
  NS::UInteger arrayLength() const;
};

}  // namespace MTL
