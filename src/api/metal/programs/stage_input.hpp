#pragma once

#include <Metal/MTLStageInputOutputDescriptor.hpp>

#include "abi/reflection.hpp"
#include "abi/stage_input.hpp"
#include "api/metal/descriptor_array.hpp"

namespace ingot::api {

struct AttributeFields {
  MTL::AttributeFormat format = MTL::AttributeFormatInvalid;
  NS::UInteger offset = 0;
  NS::UInteger bufferIndex = 0;
};
using AttributeDescriptor = Box<MTL::AttributeDescriptor, AttributeFields>;
using AttributeDescriptorArray =
    DescriptorArray<MTL::AttributeDescriptorArray, AttributeDescriptor>;

struct BufferLayoutFields {
  NS::UInteger stride = 0;
  MTL::StepFunction stepFunction = MTL::StepFunctionPerVertex;
  NS::UInteger stepRate = 1;
};
using BufferLayoutDescriptor = Box<MTL::BufferLayoutDescriptor, BufferLayoutFields>;
using BufferLayoutDescriptorArray =
    DescriptorArray<MTL::BufferLayoutDescriptorArray, BufferLayoutDescriptor>;

struct StageInputFields {
  RequiredPart<AttributeDescriptorArray> attributes;
  RequiredPart<BufferLayoutDescriptorArray> layouts;
  NS::UInteger indexBufferIndex = 0;
  MTL::IndexType indexType = MTL::IndexTypeUInt16;
};
using StageInputOutputDescriptor = Box<MTL::StageInputOutputDescriptor, StageInputFields>;

Result<abi::AttributeFormat> formatOf(MTL::AttributeFormat format);

// The layout of the attributes that the kernel declares, checked, since the compiler trusts it.
Result<abi::StageInputLayout> stageInputLayout(const StageInputFields& fields,
                                               const abi::FunctionInfo& kernel);

}  // namespace ingot::api
