#include "api/metal/textures/texture_commands.hpp"

#include "api/metal/programs/compute_pipeline.hpp"
#include "runtime/commands/texture_commands.hpp"

namespace ingot::api {
namespace {

using runtime::Recording;

Status checkOptions(MTL::BlitOption options) {
  if (options == MTL::BlitOptionNone) return {};
  return fail(ErrorKind::Unsupported,
              "the options {:#x} are for pixel formats that are not supported", options);
}

template <class Copy>
void copyBetween(CommandEncoder& encoder, const MTL::Texture* source,
                 const MTL::Texture* destination, Copy copy) {
  encoder.encodeWork("copyFromTexture", [&](Recording& recording) -> Status {
    INGOT_LET(from, referenceTexture(encoder, source, "the source texture"));
    INGOT_LET(to, referenceTexture(encoder, destination, "the destination texture"));
    return copy(recording.commands(), *from, *to);
  });
}

}  // namespace

Result<runtime::Texture::Ref> referenceTexture(CommandEncoder& encoder, const MTL::Texture* texture,
                                               const char* role) {
  INGOT_TRY(encoder.reference(texture, role));
  return unwrap<Texture>(texture)->texels;
}

void copyBufferToTexture(CommandEncoder& encoder, const MTL::Buffer* source, uint64_t offset,
                         runtime::Strides strides, const MTL::Texture* destination,
                         const runtime::TexturePlace& place, MTL::Size size,
                         MTL::BlitOption options) {
  encoder.encodeWork("copyFromBuffer", [&](Recording& recording) -> Status {
    INGOT_TRY(checkOptions(options));
    INGOT_LET(from, encoder.reference(source, "the source buffer"));
    INGOT_LET(to, referenceTexture(encoder, destination, "the destination texture"));
    INGOT_LET(block, to->locate(place, extentOf(size)));
    return recording.commands().copy({from->core, offset, strides}, block,
                                     to->bytesOf(extentOf(size)));
  });
}

void copyTextureToBuffer(CommandEncoder& encoder, const MTL::Texture* source,
                         const runtime::TexturePlace& place, MTL::Size size,
                         const MTL::Buffer* destination, uint64_t offset, runtime::Strides strides,
                         MTL::BlitOption options) {
  encoder.encodeWork("copyFromTexture", [&](Recording& recording) -> Status {
    INGOT_TRY(checkOptions(options));
    INGOT_LET(from, referenceTexture(encoder, source, "the source texture"));
    INGOT_LET(to, encoder.reference(destination, "the destination buffer"));
    INGOT_LET(block, from->locate(place, extentOf(size)));
    return recording.commands().copy(block, {to->core, offset, strides},
                                     from->bytesOf(extentOf(size)));
  });
}

void copyTextureRegion(CommandEncoder& encoder, const MTL::Texture* source,
                       const runtime::TexturePlace& from, const MTL::Texture* destination,
                       const runtime::TexturePlace& to, MTL::Size size) {
  copyBetween(encoder, source, destination, [&](auto& list, auto& read, auto& written) {
    return copyRegion(list, read, from, written, to, extentOf(size));
  });
}

void copyTextureImages(CommandEncoder& encoder, const MTL::Texture* source,
                       const runtime::TexturePlace& from, const MTL::Texture* destination,
                       const runtime::TexturePlace& to, uint64_t slices, uint64_t levels) {
  copyBetween(encoder, source, destination, [&](auto& list, auto& read, auto& written) {
    return copyImages(list, read, from, written, to, slices, levels);
  });
}

void copyTexture(CommandEncoder& encoder, const MTL::Texture* source,
                 const MTL::Texture* destination) {
  copyBetween(encoder, source, destination, runtime::copyMatchingImages);
}

void generateMipmaps(CommandEncoder& encoder, const MTL::Texture* texture) {
  encoder.encodeWork("generateMipmaps", [&](Recording& recording) -> Status {
    INGOT_LET(texels, referenceTexture(encoder, texture, "the texture"));
    return runtime::generateMipmaps(recording.commands(), *texels);
  });
}

void touchTexture(CommandEncoder& encoder, const char* call, const MTL::Texture* texture,
                  const runtime::TexturePlace& place) {
  encoder.encode(call, [&](Recording&) -> Status {
    INGOT_LET(texels, referenceTexture(encoder, texture, "the texture"));
    return texels->checkRanges({place.level, 1}, {place.slice, 1});
  });
}

}  // namespace ingot::api
