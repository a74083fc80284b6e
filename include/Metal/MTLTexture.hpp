#pragma once

#include "MTLPixelFormat.hpp"
#include "MTLResource.hpp"
#include "MTLTypes.hpp"

namespace MTL {

class Buffer;

enum TextureType : NS::UInteger {
  TextureType1D = 0,
  TextureType1DArray = 1,
  TextureType2D = 2,
  TextureType2DArray = 3,
  TextureType2DMultisample = 4,
  TextureTypeCube = 5,
  TextureTypeCubeArray = 6,
  TextureType3D = 7,
  TextureType2DMultisampleArray = 8,
  TextureTypeTextureBuffer = 9,
};

enum TextureSwizzle : uint8_t {
  TextureSwizzleZero = 0,
  TextureSwizzleOne = 1,
  TextureSwizzleRed = 2,
  TextureSwizzleGreen = 3,
  TextureSwizzleBlue = 4,
  TextureSwizzleAlpha = 5,
};

enum TextureCompressionType : NS::Integer {
  TextureCompressionTypeLossless = 0,
  TextureCompressionTypeLossy = 1,
};

using TextureUsage = NS::UInteger;
enum : TextureUsage {
  TextureUsageUnknown = 0,
  TextureUsageShaderRead = 1,
  TextureUsageShaderWrite = 1 << 1,
  TextureUsageRenderTarget = 1 << 2,
  TextureUsagePixelFormatView = 1 << 4,
  TextureUsageShaderAtomic = 1 << 5,
};

#pragma pack(push, 1)
struct TextureSwizzleChannels {
  static TextureSwizzleChannels Default() { return {}; }
  static TextureSwizzleChannels Make(TextureSwizzle r, TextureSwizzle g, TextureSwizzle b,
                                     TextureSwizzle a) {
    return {r, g, b, a};
  }

  TextureSwizzleChannels() = default;
  TextureSwizzleChannels(TextureSwizzle r, TextureSwizzle g, TextureSwizzle b, TextureSwizzle a)
      : red(r), green(g), blue(b), alpha(a) {}

  TextureSwizzle red = TextureSwizzleRed;
  TextureSwizzle green = TextureSwizzleGreen;
  TextureSwizzle blue = TextureSwizzleBlue;
  TextureSwizzle alpha = TextureSwizzleAlpha;
};
#pragma pack(pop)

// Gives the type, format and size of a texture.
class INGOT_API TextureDescriptor : public NS::Copying<TextureDescriptor> {
 public:
  static TextureDescriptor* alloc();
  TextureDescriptor* init();
  static TextureDescriptor* texture2DDescriptor(PixelFormat pixelFormat, NS::UInteger width,
                                                NS::UInteger height, bool mipmapped)
      INGOT_OBJC("texture2DDescriptorWithPixelFormat:width:height:mipmapped:");
  static TextureDescriptor* textureCubeDescriptor(PixelFormat pixelFormat, NS::UInteger size,
                                                  bool mipmapped)
      INGOT_OBJC("textureCubeDescriptorWithPixelFormat:size:mipmapped:");
  static TextureDescriptor* textureBufferDescriptor(PixelFormat pixelFormat, NS::UInteger width,
                                                    ResourceOptions resourceOptions,
                                                    TextureUsage usage)
      INGOT_OBJC("textureBufferDescriptorWithPixelFormat:width:resourceOptions:usage:");

  TextureType textureType() const;
  void setTextureType(TextureType textureType);
  PixelFormat pixelFormat() const;
  void setPixelFormat(PixelFormat pixelFormat);
  NS::UInteger width() const;
  void setWidth(NS::UInteger width);
  NS::UInteger height() const;
  void setHeight(NS::UInteger height);
  NS::UInteger depth() const;
  void setDepth(NS::UInteger depth);
  NS::UInteger mipmapLevelCount() const;
  void setMipmapLevelCount(NS::UInteger mipmapLevelCount);
  NS::UInteger arrayLength() const;
  void setArrayLength(NS::UInteger arrayLength);
  // Only 1 is supported.
  NS::UInteger sampleCount() const;
  void setSampleCount(NS::UInteger sampleCount);
  TextureSwizzleChannels swizzle() const;
  void setSwizzle(TextureSwizzleChannels swizzle);

  // These are only hints: every texture is stored plainly, and allows every use.
  TextureUsage usage() const;
  void setUsage(TextureUsage usage);
  bool allowGPUOptimizedContents() const;
  void setAllowGPUOptimizedContents(bool allowGPUOptimizedContents);
  TextureCompressionType compressionType() const;
  void setCompressionType(TextureCompressionType compressionType);

  CPUCacheMode cpuCacheMode() const;
  void setCpuCacheMode(CPUCacheMode cpuCacheMode);
  StorageMode storageMode() const;
  void setStorageMode(StorageMode storageMode);
  HazardTrackingMode hazardTrackingMode() const;
  void setHazardTrackingMode(HazardTrackingMode hazardTrackingMode);
  // This combines the storage, cache and hazard tracking modes.
  ResourceOptions resourceOptions() const;
  void setResourceOptions(ResourceOptions resourceOptions);
};

class INGOT_API TextureViewDescriptor : public NS::Copying<TextureViewDescriptor> {
 public:
  static TextureViewDescriptor* alloc();
  TextureViewDescriptor* init();

  PixelFormat pixelFormat() const;
  void setPixelFormat(PixelFormat pixelFormat);
  TextureType textureType() const;
  void setTextureType(TextureType textureType);
  NS::Range levelRange() const;
  void setLevelRange(NS::Range levelRange);
  NS::Range sliceRange() const;
  void setSliceRange(NS::Range sliceRange);
  TextureSwizzleChannels swizzle() const;
  void setSwizzle(TextureSwizzleChannels swizzle);
};

// An image that kernels read, write or sample. A read outside it gives zero bits, and a write there
// does nothing.
class INGOT_PROTOCOL Texture : public NS::Referencing<Texture, Resource> {
 public:
  TextureType textureType() const;
  PixelFormat pixelFormat() const;
  NS::UInteger width() const;
  NS::UInteger height() const;
  NS::UInteger depth() const;
  NS::UInteger mipmapLevelCount() const;
  NS::UInteger arrayLength() const;
  NS::UInteger sampleCount() const;
  TextureSwizzleChannels swizzle() const;
  TextureUsage usage() const;
  bool allowGPUOptimizedContents() const;
  TextureCompressionType compressionType() const;
  bool isFramebufferOnly() const { return false; }
  bool isShareable() const { return false; }
  bool isSparse() const { return false; }
  ResourceID gpuResourceID() const;

  // These describe a view's place in its parent.
  Texture* parentTexture() const;
  NS::UInteger parentRelativeLevel() const;
  NS::UInteger parentRelativeSlice() const;
  // These describe a texture that was made from a buffer.
  Buffer* buffer() const;
  NS::UInteger bufferOffset() const;
  NS::UInteger bufferBytesPerRow() const;

  // With a bad region, or for a private texture, these copy nothing and say why on stderr.
  void replaceRegion(Region region, NS::UInteger level, const void* pixelBytes,
                     NS::UInteger bytesPerRow)
      INGOT_OBJC("replaceRegion:mipmapLevel:withBytes:bytesPerRow:");
  void replaceRegion(Region region, NS::UInteger level, NS::UInteger slice, const void* pixelBytes,
                     NS::UInteger bytesPerRow, NS::UInteger bytesPerImage)
      INGOT_OBJC("replaceRegion:mipmapLevel:slice:withBytes:bytesPerRow:bytesPerImage:");
  void getBytes(void* pixelBytes, NS::UInteger bytesPerRow, Region region, NS::UInteger level)
      INGOT_OBJC("getBytes:bytesPerRow:fromRegion:mipmapLevel:");
  void getBytes(void* pixelBytes, NS::UInteger bytesPerRow, NS::UInteger bytesPerImage,
                Region region, NS::UInteger level, NS::UInteger slice)
      INGOT_OBJC("getBytes:bytesPerRow:bytesPerImage:fromRegion:mipmapLevel:slice:");

  // A view's texels have the size of its parent's.
  Texture* newTextureView(PixelFormat pixelFormat) INGOT_OBJC("newTextureViewWithPixelFormat:");
  Texture* newTextureView(PixelFormat pixelFormat, TextureType textureType, NS::Range levelRange,
                          NS::Range sliceRange)
      INGOT_OBJC("newTextureViewWithPixelFormat:textureType:levels:slices:");
  Texture* newTextureView(PixelFormat pixelFormat, TextureType textureType, NS::Range levelRange,
                          NS::Range sliceRange, TextureSwizzleChannels swizzle)
      INGOT_OBJC("newTextureViewWithPixelFormat:textureType:levels:slices:swizzle:");
  Texture* newTextureView(const TextureViewDescriptor* descriptor)
      INGOT_OBJC("newTextureViewWithDescriptor:");
};

}  // namespace MTL
