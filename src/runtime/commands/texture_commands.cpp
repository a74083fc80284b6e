#include "runtime/commands/texture_commands.hpp"

#include <map>

#include "runtime/programs/compilation.hpp"
#include "support/mutex.hpp"

namespace ingot::runtime {
namespace {

// Any texture's images can be taken for a 3D texture's. Those of an array keep their number, and so
// are not blended.
constexpr std::string_view kMipmapSource = R"(
using namespace metal;
kernel void generate_mipmap(texture3d<float> from, texture3d<float, access::write> to,
                            constant uint& lod, uint3 at [[thread_position_in_grid]]) {
  const auto size = [&](uint mip) {
    return float3(to.get_width(mip), to.get_height(mip), to.get_depth(mip));
  };
  constexpr sampler blend(coord::pixel, filter::linear, mip_filter::nearest);
  const float3 place = (float3(at) + 0.5f) * (size(lod - 1) / size(lod));
  to.write(from.sample(blend, place, level(lod - 1)), at, lod);
}
)";

Result<std::shared_ptr<const Pipeline>> mipmapPipeline(Device& device) {
  static Mutex mutex;
  static auto& pipelines = *new std::map<Device*, std::shared_ptr<const Pipeline>>;
  const std::scoped_lock lock(mutex);
  if (const auto known = pipelines.find(&device); known != pipelines.end()) return known->second;
  INGOT_LET(library,
            compile(kMipmapSource, {.name = "generateMipmaps", .mathMode = abi::MathMode::Safe}));
  INGOT_LET(function, library->function("generate_mipmap"));
  INGOT_LET(pipeline,
            Pipeline::create(device, {.kernel = {function}, .target = device.info().target}, {}));
  return pipelines[&device] = pipeline;
}

bool overlap(const TexturePlace& a, const TexturePlace& b, const Extent& size) {
  bool doOverlap = a.level == b.level && a.slice == b.slice;
  for (size_t axis = 0; axis < size.size(); ++axis)
    doOverlap &= a.origin[axis] < b.origin[axis] + size[axis] &&
                 b.origin[axis] < a.origin[axis] + size[axis];
  return doOverlap;
}

}  // namespace

Status copyRegion(ListBuilder& list, const Texture& source, const TexturePlace& from,
                  const Texture& destination, const TexturePlace& to, const Extent& size) {
  if (source.shape().format->bytes() != destination.shape().format->bytes()) {
    return invalid("the texels of {} and of {} differ in size", source.shape().describe(),
                   destination.shape().describe());
  }
  INGOT_LET(read, source.locate(from, size));
  INGOT_LET(written, destination.locate(to, size));
  if (&source == &destination && overlap(from, to, size))
    return invalid("the two regions of {} in {} overlap", describe(size),
                   source.shape().describe());
  return list.copy(read, written, source.bytesOf(size));
}

Status copyImages(ListBuilder& list, const Texture& source, const TexturePlace& from,
                  const Texture& destination, const TexturePlace& to, uint64_t slices,
                  uint64_t levels) {
  INGOT_TRY(source.checkRanges({from.level, levels}, {from.slice, slices}));
  INGOT_TRY(destination.checkRanges({to.level, levels}, {to.slice, slices}));
  if (source.shape().sizeAt(from.level) != destination.shape().sizeAt(to.level)) {
    return invalid("level {} of {} and level {} of {} differ in size", from.level,
                   source.shape().describe(), to.level, destination.shape().describe());
  }
  for (uint64_t level = 0; level < levels; ++level) {
    for (uint64_t slice = 0; slice < slices; ++slice) {
      INGOT_TRY(copyRegion(list, source, {from.slice + slice, from.level + level}, destination,
                           {to.slice + slice, to.level + level},
                           source.shape().sizeAt(from.level + level)));
    }
  }
  return {};
}

Status copyMatchingImages(ListBuilder& list, const Texture& source, const Texture& destination) {
  const TextureShape& from = source.shape();
  const TextureShape& to = destination.shape();
  for (uint64_t first = 0; first < from.levelCount; ++first) {
    for (uint64_t match = 0; match < to.levelCount; ++match) {
      if (from.sizeAt(first) != to.sizeAt(match)) continue;
      return copyImages(list, source, {.level = first}, destination, {.level = match},
                        std::min(from.slices(), to.slices()),
                        std::min(from.levelCount - first, to.levelCount - match));
    }
  }
  return invalid("{} and {} have no levels of one size", from.describe(), to.describe());
}

Status generateMipmaps(ListBuilder& list, const Texture& texture) {
  if (texture.shape().format->isInteger())
    return invalid("{} holds integers, which cannot be filtered", texture.shape().describe());
  if (texture.shape().levelCount == 1) return {};
  INGOT_LET(pipeline, mipmapPipeline(list.device()));
  INGOT_LET(plain, texture.asVolume());
  BindingTable table;
  for (const uint32_t slot : {0, 1}) INGOT_TRY(table.setTexture(slot, plain));
  for (uint32_t level = 1; level < texture.shape().levelCount; ++level) {
    INGOT_LET(position, list.addInline(&level, sizeof level));
    INGOT_TRY(table.setInline(0, position, sizeof level));
    list.barrier();
    INGOT_TRY(list.dispatch(pipeline, table,
                            {GridRequest::Unit::Threads, texture.imagesAt(level), {32, 4, 1}}));
  }
  return {};
}

}  // namespace ingot::runtime
