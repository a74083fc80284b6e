#include "runtime/commands/resources.hpp"

#include "runtime/textures/texture.hpp"

namespace ingot::runtime {
namespace {

using abi::BindingKind;
using abi::DataType;

// A kernel that indexes an array seems to use all of it.
Status checkMayBeUnbound(const Pipeline& pipeline, BindingKind kind, uint32_t slot) {
  const abi::Binding* binding = findBinding(pipeline.info(), kind, slot);
  if (binding != nullptr && binding->length() > 1) return {};
  return invalid("{}, but nothing is bound at {} index {}", pipeline.describeUse(kind, slot),
                 nameOf(kind), slot);
}

bool fits(const TextureShape& shape, const abi::TextureInfo& declared) {
  if (shape.type != declared.type) return false;
  switch (declared.component) {
    case DataType::Float:
    case DataType::Half: return !shape.format->isInteger();
    case DataType::Int:
    case DataType::Short: return shape.format->number == PixelFormat::Number::Sint;
    default: return shape.format->number == PixelFormat::Number::Uint;
  }
}

// Function constants may choose among several arguments at one index.
Status checkType(const Pipeline& pipeline, uint32_t slot, const TextureShape& shape) {
  const abi::Type* declared = nullptr;
  for (const abi::Binding& binding : pipeline.info().bindings) {
    if (binding.kind != BindingKind::Texture || slot - binding.index >= binding.length()) continue;
    declared = &scalarOf(*binding.type);
    if (fits(shape, *declared->texture)) return {};
  }
  if (declared == nullptr) return {};
  return invalid("{}, a {}, but texture index {} holds {}",
                 pipeline.describeUse(BindingKind::Texture, slot), declared->name, slot,
                 shape.describe());
}

}  // namespace

Result<uint64_t> addResources(ListBuilder& list, const Pipeline& pipeline,
                              const BindingTable& table, const abi::Grid& grid) {
  abi::Resources resources{.imageblockSize = table.imageblockSize(grid)};
  for (uint32_t slot = 0; slot < abi::kSamplerSlots; ++slot) {
    resources.samplers[slot] = table.sampler(slot);
    if (pipeline.usage().samplers[slot] && table.sampler(slot) == 0)
      INGOT_TRY(checkMayBeUnbound(pipeline, BindingKind::Sampler, slot));
  }
  uint32_t textureCount = 0;
  for (const auto [slot, isWritten] : pipeline.usage().textures) {
    textureCount = std::max(textureCount, slot + 1);
    if (!table.texture(slot)) INGOT_TRY(checkMayBeUnbound(pipeline, BindingKind::Texture, slot));
    const Texture* texture = table.texture(slot).value_or(nullptr);
    if (texture == nullptr) continue;
    INGOT_TRY(checkType(pipeline, slot, texture->shape()));
    INGOT_TRY(list.use(texture->descriptor(), false));
    INGOT_TRY(list.use(texture->storage(), isWritten));
    resources.textures[slot] = texture->id();
  }
  return list.addInline(&resources,
                        offsetof(abi::Resources, textures) + textureCount * sizeof(uint64_t));
}

}  // namespace ingot::runtime
