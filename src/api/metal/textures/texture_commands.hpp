// The commands on textures that a blit encoder and Metal 4's compute encoder share.
#pragma once

#include <Metal/MTLBlitCommandEncoder.hpp>

#include "api/metal/commands/command_encoder.hpp"
#include "api/metal/textures/texture.hpp"

namespace ingot::api {

// Has the command buffer retain it.
Result<runtime::Texture::Ref> referenceTexture(CommandEncoder& encoder, const MTL::Texture* texture,
                                               const char* role);

void copyBufferToTexture(CommandEncoder& encoder, const MTL::Buffer* source, uint64_t offset,
                         runtime::Strides strides, const MTL::Texture* destination,
                         const runtime::TexturePlace& place, MTL::Size size,
                         MTL::BlitOption options);
void copyTextureToBuffer(CommandEncoder& encoder, const MTL::Texture* source,
                         const runtime::TexturePlace& place, MTL::Size size,
                         const MTL::Buffer* destination, uint64_t offset, runtime::Strides strides,
                         MTL::BlitOption options);
void copyTextureRegion(CommandEncoder& encoder, const MTL::Texture* source,
                       const runtime::TexturePlace& from, const MTL::Texture* destination,
                       const runtime::TexturePlace& to, MTL::Size size);
void copyTextureImages(CommandEncoder& encoder, const MTL::Texture* source,
                       const runtime::TexturePlace& from, const MTL::Texture* destination,
                       const runtime::TexturePlace& to, uint64_t slices, uint64_t levels);
void copyTexture(CommandEncoder& encoder, const MTL::Texture* source,
                 const MTL::Texture* destination);
void generateMipmaps(CommandEncoder& encoder, const MTL::Texture* texture);

// For a command that has nothing to do but check its arguments.
void touchTexture(CommandEncoder& encoder, const char* call, const MTL::Texture* texture,
                  const runtime::TexturePlace& place);

}  // namespace ingot::api
