#include "api/metal/programs/stage_input.hpp"

#include <algorithm>

namespace ingot::api {
namespace {

using Encoding = abi::AttributeFormat::Encoding;

// The formats of one to four components that share an encoding. All but the first are numbered
// in a row.
struct FormatFamily {
  MTL::AttributeFormat scalar;
  MTL::AttributeFormat pair;
  Encoding encoding;
  uint32_t bits;
};

constexpr FormatFamily kFamilies[] = {
    {MTL::AttributeFormatUChar, MTL::AttributeFormatUChar2, Encoding::Unsigned, 8},
    {MTL::AttributeFormatChar, MTL::AttributeFormatChar2, Encoding::Signed, 8},
    {MTL::AttributeFormatUCharNormalized, MTL::AttributeFormatUChar2Normalized,
     Encoding::UnsignedNormalized, 8},
    {MTL::AttributeFormatCharNormalized, MTL::AttributeFormatChar2Normalized,
     Encoding::SignedNormalized, 8},
    {MTL::AttributeFormatUShort, MTL::AttributeFormatUShort2, Encoding::Unsigned, 16},
    {MTL::AttributeFormatShort, MTL::AttributeFormatShort2, Encoding::Signed, 16},
    {MTL::AttributeFormatUShortNormalized, MTL::AttributeFormatUShort2Normalized,
     Encoding::UnsignedNormalized, 16},
    {MTL::AttributeFormatShortNormalized, MTL::AttributeFormatShort2Normalized,
     Encoding::SignedNormalized, 16},
    {MTL::AttributeFormatHalf, MTL::AttributeFormatHalf2, Encoding::Float, 16},
    {MTL::AttributeFormatFloat, MTL::AttributeFormatFloat2, Encoding::Float, 32},
    {MTL::AttributeFormatInt, MTL::AttributeFormatInt2, Encoding::Signed, 32},
    {MTL::AttributeFormatUInt, MTL::AttributeFormatUInt2, Encoding::Unsigned, 32},
};

Result<abi::StageBufferLayout> bufferLayoutOf(const BufferLayoutFields& fields, uint32_t index) {
  abi::StageBufferLayout layout;
  switch (fields.stepFunction) {
    case MTL::StepFunctionConstant: return abi::StageBufferLayout{.stride = 0};
    case MTL::StepFunctionThreadPositionInGridX: layout = {.axis = 0}; break;
    case MTL::StepFunctionThreadPositionInGridY: layout = {.axis = 1}; break;
    case MTL::StepFunctionThreadPositionInGridXIndexed:
      layout = {.axis = 0, .isIndexed = true};
      break;
    case MTL::StepFunctionThreadPositionInGridYIndexed:
      layout = {.axis = 1, .isIndexed = true};
      break;
    default:
      return fail(ErrorKind::InvalidArgument,
                  "layout {} has step function {}, but a kernel needs Constant or one of the "
                  "ThreadPositionInGrid functions",
                  index, NS::UInteger{fields.stepFunction});
  }
  if (fields.stepRate == 0 || fields.stepRate > UINT32_MAX) {
    return fail(ErrorKind::InvalidArgument, "layout {} has a step rate of {}, outside 1 to {}",
                index, fields.stepRate, UINT32_MAX);
  }
  layout.stepRate = fields.stepRate;
  if (fields.stride == MTL::BufferLayoutStrideDynamic) return layout;
  if (fields.stride == 0 || fields.stride > UINT32_MAX) {
    return fail(ErrorKind::InvalidArgument, "layout {} has a stride of {}, outside 1 to {}", index,
                fields.stride, UINT32_MAX);
  }
  layout.stride = fields.stride;
  return layout;
}

Status checkPlace(const abi::AttributeFormat& format, uint64_t offset, uint32_t stride) {
  const uint32_t alignment = format.bits / 8;
  const uint32_t size = format.encoding > Encoding::Float ? 4 : alignment * format.components;
  if (offset % alignment != 0 || stride % alignment != 0) {
    return fail(ErrorKind::InvalidArgument,
                "its offset, {}, and its layout's stride, {}, must be multiples of {}", offset,
                stride, alignment);
  }
  if (const uint32_t room = stride != 0 ? stride : UINT32_MAX;
      offset > room || size > room - offset) {
    return fail(ErrorKind::InvalidArgument,
                "its {} bytes at offset {} do not fit in a stride of {}", size, offset, room);
  }
  return {};
}

Status addIndexBuffer(abi::StageInputLayout& layout, const StageInputFields& fields) {
  if (fields.indexBufferIndex >= abi::kBufferSlots) {
    return fail(ErrorKind::InvalidArgument,
                "indexBufferIndex is {}, past the last buffer index, {}", fields.indexBufferIndex,
                abi::kBufferSlots - 1);
  }
  if (layout.buffers.contains(fields.indexBufferIndex)) {
    return fail(ErrorKind::InvalidArgument,
                "indexBufferIndex is {}, which is also an attribute's bufferIndex",
                fields.indexBufferIndex);
  }
  if (fields.indexType != MTL::IndexTypeUInt16 && fields.indexType != MTL::IndexTypeUInt32) {
    return fail(ErrorKind::InvalidArgument, "there is no index type {}",
                NS::UInteger{fields.indexType});
  }
  layout.indexBuffer = fields.indexBufferIndex;
  layout.indexBits = fields.indexType == MTL::IndexTypeUInt16 ? 16 : 32;
  return {};
}

Status addAttribute(abi::StageInputLayout& layout, uint32_t index, const AttributeFields& attribute,
                    const BufferLayoutDescriptorArray& layouts) {
  INGOT_LET(format, formatOf(attribute.format));
  if (attribute.bufferIndex >= abi::kBufferSlots ||
      !layouts.elements.contains(attribute.bufferIndex)) {
    return fail(ErrorKind::InvalidArgument, "its bufferIndex, {}, has no layout",
                attribute.bufferIndex);
  }
  const uint32_t slot = attribute.bufferIndex;
  INGOT_LET(buffer, bufferLayoutOf(layouts.elements.at(slot)->fields, slot));
  INGOT_TRY(checkPlace(format, attribute.offset, buffer.stride.value_or(0)));
  layout.buffers[slot] = buffer;
  layout.attributes[index] = {format, slot, static_cast<uint32_t>(attribute.offset)};
  return {};
}

}  // namespace

Result<abi::StageInputLayout> stageInputLayout(const StageInputFields& fields,
                                               const abi::FunctionInfo& kernel) {
  abi::StageInputLayout layout;
  for (const abi::StageAttribute& declared : kernel.attributes) {
    const auto described = fields.attributes->elements.find(declared.index);
    // Whether the kernel can do without it depends on its function constants.
    if (described == fields.attributes->elements.end() ||
        described->second->fields.format == MTL::AttributeFormatInvalid) {
      continue;
    }
    if (const Status added =
            addAttribute(layout, declared.index, described->second->fields, *fields.layouts);
        !added) {
      return fail(added.error().kind, "attribute {} ({}) of kernel {}: {}", declared.index,
                  declared.name, kernel.name, added.error().message);
    }
  }
  if (std::ranges::any_of(layout.buffers, [](const auto& slot) { return slot.second.isIndexed; })) {
    INGOT_TRY(addIndexBuffer(layout, fields));
  }
  return layout;
}

Result<abi::AttributeFormat> formatOf(MTL::AttributeFormat format) {
  for (const auto& [scalar, pair, encoding, bits] : kFamilies) {
    if (format == scalar) return {{encoding, bits, 1}};
    if (format >= pair && format <= pair + 2)
      return {{encoding, bits, static_cast<uint32_t>(format - pair + 2)}};
  }
  switch (format) {
    case MTL::AttributeFormatInt1010102Normalized:
      return {{Encoding::Signed1010102Normalized, 32, 4}};
    case MTL::AttributeFormatUInt1010102Normalized:
      return {{Encoding::Unsigned1010102Normalized, 32, 4}};
    case MTL::AttributeFormatUChar4Normalized_BGRA: return {{Encoding::Bgra8Normalized, 32, 4}};
    case MTL::AttributeFormatFloatRG11B10: return {{Encoding::Rg11B10Float, 32, 3}};
    case MTL::AttributeFormatFloatRGB9E5: return {{Encoding::Rgb9E5Float, 32, 3}};
    default: return fail(ErrorKind::InvalidArgument, "there is no format {}", NS::UInteger{format});
  }
}

}  // namespace ingot::api

namespace api = ingot::api;

namespace MTL {

INGOT_ALLOC_INIT(AttributeDescriptor)
INGOT_VALUE_PROPERTY(AttributeDescriptor, AttributeFormat, format, setFormat)
INGOT_VALUE_PROPERTY(AttributeDescriptor, NS::UInteger, offset, setOffset)
INGOT_VALUE_PROPERTY(AttributeDescriptor, NS::UInteger, bufferIndex, setBufferIndex)

AttributeDescriptor* AttributeDescriptorArray::object(NS::UInteger index) {
  return api::AttributeDescriptorArray::get(this, index);
}
void AttributeDescriptorArray::setObject(const AttributeDescriptor* descriptor,
                                         NS::UInteger index) {
  api::AttributeDescriptorArray::set(this, descriptor, index);
}

INGOT_ALLOC_INIT(BufferLayoutDescriptor)
INGOT_VALUE_PROPERTY(BufferLayoutDescriptor, NS::UInteger, stride, setStride)
INGOT_VALUE_PROPERTY(BufferLayoutDescriptor, StepFunction, stepFunction, setStepFunction)
INGOT_VALUE_PROPERTY(BufferLayoutDescriptor, NS::UInteger, stepRate, setStepRate)

BufferLayoutDescriptor* BufferLayoutDescriptorArray::object(NS::UInteger index) {
  return api::BufferLayoutDescriptorArray::get(this, index);
}
void BufferLayoutDescriptorArray::setObject(const BufferLayoutDescriptor* descriptor,
                                            NS::UInteger index) {
  api::BufferLayoutDescriptorArray::set(this, descriptor, index);
}

INGOT_ALLOC_INIT(StageInputOutputDescriptor)
INGOT_OBJECT_GETTER(StageInputOutputDescriptor, AttributeDescriptorArray, attributes)
INGOT_OBJECT_GETTER(StageInputOutputDescriptor, BufferLayoutDescriptorArray, layouts)
INGOT_VALUE_PROPERTY(StageInputOutputDescriptor, NS::UInteger, indexBufferIndex,
                     setIndexBufferIndex)
INGOT_VALUE_PROPERTY(StageInputOutputDescriptor, IndexType, indexType, setIndexType)

StageInputOutputDescriptor* StageInputOutputDescriptor::stageInputOutputDescriptor() {
  return alloc()->autorelease();
}

void StageInputOutputDescriptor::reset() {
  INGOT_SELF(api::StageInputOutputDescriptor);
  self.fields = {};
}

}  // namespace MTL
