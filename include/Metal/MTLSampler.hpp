#pragma once

#include "MTLDepthStencil.hpp"
#include "MTLTypes.hpp"

namespace MTL {

class Device;

enum SamplerMinMagFilter : NS::UInteger {
  SamplerMinMagFilterNearest = 0,
  SamplerMinMagFilterLinear = 1,
};

enum SamplerMipFilter : NS::UInteger {
  SamplerMipFilterNotMipmapped = 0,
  SamplerMipFilterNearest = 1,
  SamplerMipFilterLinear = 2,
};

enum SamplerAddressMode : NS::UInteger {
  SamplerAddressModeClampToEdge = 0,
  SamplerAddressModeMirrorClampToEdge = 1,
  SamplerAddressModeRepeat = 2,
  SamplerAddressModeMirrorRepeat = 3,
  SamplerAddressModeClampToZero = 4,
  SamplerAddressModeClampToBorderColor = 5,
};

enum SamplerBorderColor : NS::UInteger {
  SamplerBorderColorTransparentBlack = 0,
  SamplerBorderColorOpaqueBlack = 1,
  SamplerBorderColorOpaqueWhite = 2,
};

enum SamplerReductionMode : NS::UInteger {
  SamplerReductionModeWeightedAverage = 0,
  SamplerReductionModeMinimum = 1,
  SamplerReductionModeMaximum = 2,
};

class INGOT_API SamplerDescriptor : public NS::Copying<SamplerDescriptor> {
 public:
  static SamplerDescriptor* alloc();
  SamplerDescriptor* init();

  NS::String* label() const;
  void setLabel(const NS::String* label);
  SamplerMinMagFilter minFilter() const;
  void setMinFilter(SamplerMinMagFilter minFilter);
  SamplerMinMagFilter magFilter() const;
  void setMagFilter(SamplerMinMagFilter magFilter);
  SamplerMipFilter mipFilter() const;
  void setMipFilter(SamplerMipFilter mipFilter);
  SamplerAddressMode sAddressMode() const;
  void setSAddressMode(SamplerAddressMode sAddressMode);
  SamplerAddressMode tAddressMode() const;
  void setTAddressMode(SamplerAddressMode tAddressMode);
  SamplerAddressMode rAddressMode() const;
  void setRAddressMode(SamplerAddressMode rAddressMode);
  SamplerBorderColor borderColor() const;
  void setBorderColor(SamplerBorderColor borderColor);
  bool normalizedCoordinates() const;
  void setNormalizedCoordinates(bool normalizedCoordinates);
  float lodMinClamp() const;
  void setLodMinClamp(float lodMinClamp);
  float lodMaxClamp() const;
  void setLodMaxClamp(float lodMaxClamp);
  float lodBias() const;
  void setLodBias(float lodBias);
  CompareFunction compareFunction() const;
  void setCompareFunction(CompareFunction compareFunction);
  SamplerReductionMode reductionMode() const;
  void setReductionMode(SamplerReductionMode reductionMode);

  NS::UInteger maxAnisotropy() const;
  void setMaxAnisotropy(NS::UInteger maxAnisotropy);

  // These are only hints: the level of detail is exact, and every sampler fits an argument buffer.
  bool lodAverage() const;
  void setLodAverage(bool lodAverage);
  bool supportArgumentBuffers() const;
  void setSupportArgumentBuffers(bool supportArgumentBuffers);
};

// Says how a kernel filters a texture, and what it finds past the edges. It cannot be changed.
class INGOT_PROTOCOL SamplerState : public NS::Referencing<SamplerState> {
 public:
  Device* device() const;
  NS::String* label() const;
  ResourceID gpuResourceID() const;
};

}  // namespace MTL
