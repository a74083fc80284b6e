#pragma once

#include "MTLGPUAddress.hpp"
#include "MTLTypes.hpp"

namespace MTL {
class Device;
}  // namespace MTL

namespace MTL4 {

// Says how many bindings of each kind an argument table has room for.
class INGOT_API ArgumentTableDescriptor : public NS::Copying<ArgumentTableDescriptor> {
 public:
  static ArgumentTableDescriptor* alloc();
  ArgumentTableDescriptor* init();

  NS::String* label() const;
  void setLabel(const NS::String* label);
  NS::UInteger maxBufferBindCount() const;
  void setMaxBufferBindCount(NS::UInteger maxBufferBindCount);
  NS::UInteger maxTextureBindCount() const;
  void setMaxTextureBindCount(NS::UInteger maxTextureBindCount);
  NS::UInteger maxSamplerStateBindCount() const;
  void setMaxSamplerStateBindCount(NS::UInteger maxSamplerStateBindCount);
  bool supportAttributeStrides() const;
  void setSupportAttributeStrides(bool supportAttributeStrides);
  // Bindings start empty whatever this says.
  bool initializeBindings() const;
  void setInitializeBindings(bool initializeBindings);
};

// Holds a kernel's bindings. Each dispatch takes them as they are when it is encoded. The table
// does not retain what is bound.
class INGOT_PROTOCOL ArgumentTable : public NS::Referencing<ArgumentTable> {
 public:
  MTL::Device* device() const;
  NS::String* label() const;

  void setAddress(MTL::GPUAddress gpuAddress, NS::UInteger bindingIndex)
      INGOT_OBJC("setAddress:atIndex:");
  void setAddress(MTL::GPUAddress gpuAddress, NS::UInteger stride, NS::UInteger bindingIndex)
      INGOT_OBJC("setAddress:attributeStride:atIndex:");
  void setTexture(MTL::ResourceID resourceID, NS::UInteger bindingIndex)
      INGOT_OBJC("setTexture:atIndex:");
  void setSamplerState(MTL::ResourceID resourceID, NS::UInteger bindingIndex)
      INGOT_OBJC("setSamplerState:atIndex:");
  // This binds a tensor, a function table or an acceleration structure.
  void setResource(MTL::ResourceID resourceID, NS::UInteger bindingIndex)
      INGOT_OBJC("setResource:atBufferIndex:");
};

}  // namespace MTL4
