// What a blit encoder does to textures alone.
#pragma once

#include "runtime/commands/list_builder.hpp"
#include "runtime/textures/texture.hpp"

namespace ingot::runtime {

Status copyRegion(ListBuilder& list, const Texture& source, const TexturePlace& from,
                  const Texture& destination, const TexturePlace& to, const Extent& size);

// Whole slices of whole levels.
Status copyImages(ListBuilder& list, const Texture& source, const TexturePlace& from,
                  const Texture& destination, const TexturePlace& to, uint64_t slices,
                  uint64_t levels);

// From the first two levels that have one size, as many levels and slices as both have.
Status copyMatchingImages(ListBuilder& list, const Texture& source, const Texture& destination);

Status generateMipmaps(ListBuilder& list, const Texture& texture);

}  // namespace ingot::runtime
