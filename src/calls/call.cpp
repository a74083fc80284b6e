#include "calls/call.hpp"

#include <algorithm>
#include <bit>

#include "runtime/programs/pipeline_plan.hpp"
#include "runtime/tensors/tensor_shape.hpp"
#include "support/math.hpp"

namespace ingot::calls {
namespace {

using SlotKind = runtime::BindingTable::Slot::Kind;

Result<std::shared_ptr<runtime::Log>> makeLog() {
  constexpr unsigned kLogBytes = 1 << 20;
  const Config& config = Config::initial();
  return runtime::Log::create(std::max(kLogBytes, config.logBytes),
                              static_cast<abi::LogLevel>(config.logLevel.value_or(0) + 1));
}

}  // namespace

Result<std::shared_ptr<const runtime::Pipeline>> makePipeline(
    runtime::Device& device, const abi::SpecializedFunction& kernel, Bounds bounds) {
  INGOT_LET(plan, runtime::planPipeline(
                      device, {.kernel = {kernel}, .validates = bounds == Bounds::Checked}));
  return runtime::Pipeline::create(device, plan.recipe, plan.rules);
}

bool Call::writes(const abi::Binding& binding) const {
  const abi::KernelUsage& usage = pipeline_->usage();
  if (binding.kind == abi::BindingKind::Buffer) {
    return binding.access != abi::Access::ReadOnly &&
           (usage.writtenBuffers[binding.index] || usage.followsPointers);
  }
  return scalarOf(*binding.type).access != abi::Access::ReadOnly &&
         std::ranges::any_of(usage.textures, [&](const abi::TextureUse& use) {
           return use.isWritten && use.slot - binding.index < binding.length();
         });
}

Status Call::bindBuffer(const abi::Binding& binding,
                        const std::shared_ptr<runtime::Buffer>& buffer) {
  buffer->setLabel(binding.name);
  return table_.setBuffer(binding.index, buffer, 0);
}

Status Call::bindTensor(const abi::Binding& binding, std::shared_ptr<runtime::Buffer> buffer,
                        std::span<const uint64_t> axes) {
  const abi::TensorInfo& declared = *binding.type->tensor;
  if (axes.size() != declared.extents.size())
    return invalid("it has {} dimensions, and the array has {}", declared.extents.size(),
                   axes.size());
  INGOT_LET(shape, runtime::TensorShape::of(declared.element, {axes.rbegin(), axes.rend()}));
  INGOT_TRY(buffer->checkRange(0, shape.end()));
  for (size_t i = 0; i < axes.size(); ++i) {
    const size_t axis = axes.size() - 1 - i;
    if (declared.extents[i] == abi::kDynamicExtent || declared.extents[i] == axes[axis]) continue;
    return invalid("its extent {} is {}, and the array's axis {} is {}", i, declared.extents[i],
                   axis, axes[axis]);
  }
  const abi::TensorRecord record = shape.recordAt(buffer->address());
  buffer->setLabel(binding.name);
  tensors_.emplace_back(std::move(buffer), writes(binding));
  return bindBytes(binding, std::as_bytes(std::span(&record, 1)));
}

Status Call::bindBytes(const abi::Binding& binding, std::span<const std::byte> bytes) {
  if (bytes.size() > abi::kMaxInlineBytes) {
    return invalid("its {} bytes are over the limit of {} for a value: pass an array", bytes.size(),
                   abi::kMaxInlineBytes);
  }
  INGOT_TRY(table_.setInline(binding.index, inlineData_.size(), bytes.size()));
  inlineData_.insert(inlineData_.end(), bytes.begin(), bytes.end());
  inlineData_.resize(alignUp(inlineData_.size(), abi::kMaxAccessAlignment));
  return {};
}

Status Call::bindGroupMemory(const abi::Binding& binding, uint64_t elements) {
  const uint64_t size = std::max(binding.type->size, 1U);
  const uint64_t bytes = std::min<uint64_t>(elements, INT64_MAX / size) * size;
  return table_.setGroupMemory(binding.index, alignUp(bytes, abi::kGroupMemoryAlignment));
}

Status Call::bindTexture(const abi::Binding& binding, uint32_t element,
                         runtime::Texture::Ref texture) {
  texture->descriptor()->setLabel(binding.name);
  texture->storage()->setLabel(binding.name);
  return table_.setTexture(binding.index + element, std::move(texture));
}

Status Call::bindSampler(const abi::Binding& binding, uint32_t element, abi::Sampler sampler) {
  return table_.setSampler(binding.index + element, std::bit_cast<uint64_t>(sampler));
}

const abi::Binding* Call::firstUnbound() const {
  const abi::KernelUsage& usage = pipeline_->usage();
  const auto isMissing = [&](const abi::Binding& binding) {
    const uint32_t index = binding.index;
    switch (binding.kind) {
      case abi::BindingKind::Buffer:
        return usage.buffers[index] && table_.slot(index).kind == SlotKind::Unbound;
      case abi::BindingKind::GroupMemory:
        return usage.groupMemorySlots[index] && !table_.groupMemory(index);
      case abi::BindingKind::Sampler: return usage.samplers[index] && table_.sampler(index) == 0;
      case abi::BindingKind::Texture:
        return !table_.texture(index) &&
               std::ranges::count(usage.textures, index, &abi::TextureUse::slot) != 0;
      case abi::BindingKind::Imageblock: break;
    }
    return false;
  };
  const std::vector<abi::Binding>& bindings = pipeline_->info().bindings;
  const auto found = std::ranges::find_if(bindings, isMissing);
  return found != bindings.end() ? &*found : nullptr;
}

Result<std::unique_ptr<runtime::CommandBuffer>> Call::encode(
    const runtime::GridRequest& grid) const {
  INGOT_LET(log, pipeline_->usage().logs && !isSilent_ ? makeLog() : nullptr);
  auto buffer = std::make_unique<runtime::CommandBuffer>(pipeline_->device(), log);
  runtime::Recording& recording = buffer->recording();
  // The list is new, so each piece lands at the position that it has here.
  for (size_t start = 0; start < inlineData_.size(); start += abi::kMaxInlineBytes) {
    INGOT_TRY(recording.commands().addInline(
        &inlineData_[start], std::min(abi::kMaxInlineBytes, inlineData_.size() - start)));
  }
  for (const auto& [tensor, isWritten] : tensors_)
    INGOT_TRY(recording.commands().use(tensor, isWritten));
  INGOT_TRY(recording.commands().dispatch(pipeline_, table_, grid));
  return buffer;
}

}  // namespace ingot::calls
