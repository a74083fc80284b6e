#include <Metal/MTLAccelerationStructure.hpp>
#include <Metal/MTLArgumentEncoder.hpp>
#include <Metal/MTLComputePipeline.hpp>
#include <Metal/MTLIndirectCommandBuffer.hpp>
#include <Metal/MTLIntersectionFunctionTable.hpp>
#include <Metal/MTLSampler.hpp>
#include <Metal/MTLVisibleFunctionTable.hpp>
#include <cstring>

#include "api/foundation/property.hpp"
#include "api/metal/errors.hpp"
#include "api/metal/memory/buffer.hpp"
#include "api/metal/programs/function.hpp"
#include "api/metal/programs/reflection.hpp"
#include "runtime/programs/argument_layout.hpp"

namespace ingot::api {
namespace {

struct ArgumentDescriptorFields {
  MTL::DataType dataType = MTL::DataTypeNone;
  NS::UInteger index = 0;
  NS::UInteger arrayLength = 0;
  MTL::BindingAccess access = MTL::BindingAccessReadOnly;
  NS::UInteger alignment = 0;
  MTL::TextureType textureType = MTL::TextureType2D;
};
using ArgumentDescriptor = Box<MTL::ArgumentDescriptor, ArgumentDescriptorFields>;

class ArgumentEncoder final : public Implements<MTL::ArgumentEncoder, DeviceObject> {
 public:
  ArgumentEncoder(Device& device, runtime::ArgumentLayout layout)
      : Implements(device), layout(std::move(layout)) {}

  Status setTarget(Buffer* buffer, uint64_t start, uint64_t element) {
    target_ = nullptr;
    if (buffer == nullptr) return {};
    const uint64_t size = layout.type().size;
    uint64_t offset = 0;
    if (__builtin_mul_overflow(element, size, &offset) ||
        __builtin_add_overflow(offset, start, &offset)) {
      return fail(ErrorKind::InvalidArgument, "element {} from offset {} is past the end of {}",
                  element, start, buffer->core->describe());
    }
    INGOT_TRY(buffer->core->checkRange(offset, size));
    INGOT_LET(contents, buffer->contents());
    target_ = Ref(buffer);
    bytes_ = contents + offset;
    return {};
  }

  Status setPointer(uint64_t id, const Buffer* buffer, uint64_t offset) {
    INGOT_LET(place, locate(layout.pointerField(id)));
    INGOT_LET(address, addressIn(buffer, offset, device));
    device.core.noteEncodedPointer(address);
    std::memcpy(place, &address, sizeof address);
    return {};
  }

  // Writes each object's gpuResourceID, which is zero for nil.
  template <class Handle>
  Status setObjects(abi::DataType type, const Handle* const objects[], NS::Range ids) {
    INGOT_TRY(checkArray(objects, ids.length, "the array"));
    for (uint64_t i = 0; i < ids.length; ++i) {
      INGOT_LET(place, locate(layout.field(ids.location + i, type)));
      if (objects[i] != nullptr)
        INGOT_TRY(unwrap<DeviceObject>(objects[i])->checkDevice(device, "the object"));
      const MTL::ResourceID id = objects[i]->gpuResourceID();
      std::memcpy(place, &id, sizeof id);
    }
    return {};
  }

  Result<std::byte*> locate(const Result<runtime::ArgumentLayout::Field>& field) const {
    INGOT_TRY(field);
    if (!target_) return fail(ErrorKind::InvalidArgument, "no argument buffer is set");
    return bytes_ + field->offset;
  }

  const runtime::ArgumentLayout layout;

 private:
  Ref<Buffer> target_;
  std::byte* bytes_ = nullptr;
};

MTL::ArgumentEncoder* newEncoder(Device& device, Result<runtime::ArgumentLayout> layout) {
  return ownedOrReport("newArgumentEncoder", layout.map([&](auto& found) {
    return make<ArgumentEncoder>(device, std::move(found));
  }));
}

Result<runtime::ArgumentLayout> layoutOf(const Function& function, uint64_t index) {
  INGOT_LET(binding, function.bufferAt(index));
  return runtime::ArgumentLayout(binding.type);
}

Result<runtime::ArgumentLayout> layoutOf(const Binding* binding) {
  if (binding == nullptr) return isNil("the binding");
  return runtime::ArgumentLayout(binding->declared.type);
}

Result<runtime::ArgumentLayout> layoutOf(const Array* descriptors) {
  if (descriptors == nullptr) return isNil("the array of arguments");
  std::vector<runtime::ArgumentDescription> members;
  for (const Ref<Object>& element : descriptors->elements) {
    const auto* descriptor = dynamic_cast<const ArgumentDescriptor*>(element.get());
    if (descriptor == nullptr)
      return fail(ErrorKind::InvalidArgument, "{} is not an ArgumentDescriptor",
                  element->describe());
    const ArgumentDescriptorFields& fields = descriptor->fields;
    members.push_back({static_cast<abi::DataType>(fields.dataType), fields.index,
                       fields.arrayLength, fields.alignment});
  }
  return runtime::ArgumentLayout::describe(std::move(members));
}

}  // namespace
}  // namespace ingot::api

namespace api = ingot::api;

namespace MTL {

ArgumentEncoder* Function::newArgumentEncoder(NS::UInteger bufferIndex) {
  INGOT_SELF(api::Function, nullptr);
  return api::newEncoder(self.device, api::layoutOf(self, bufferIndex));
}

ArgumentEncoder* Device::newArgumentEncoder(const NS::Array* arguments) {
  INGOT_SELF(api::Device, nullptr);
  return api::newEncoder(self, api::layoutOf(api::unwrap<api::Array>(arguments)));
}

ArgumentEncoder* Device::newArgumentEncoder(const BufferBinding* bufferBinding) {
  INGOT_SELF(api::Device, nullptr);
  return api::newEncoder(self, api::layoutOf(api::unwrap<api::Binding>(bufferBinding)));
}

ArgumentEncoder* ArgumentEncoder::newArgumentEncoder(NS::UInteger index) {
  INGOT_SELF(api::ArgumentEncoder, nullptr);
  return api::newEncoder(self.device, self.layout.pointee(index));
}

Device* ArgumentEncoder::device() const { return api::DeviceObject::deviceOf(this); }
NS::String* ArgumentEncoder::label() const { return api::DeviceObject::labelOf(this); }
void ArgumentEncoder::setLabel(const NS::String* label) {
  api::DeviceObject::setLabelOf(this, label);
}

NS::UInteger ArgumentEncoder::encodedLength() const {
  INGOT_SELF(api::ArgumentEncoder, 0);
  return self.layout.type().size;
}

NS::UInteger ArgumentEncoder::alignment() const {
  INGOT_SELF(api::ArgumentEncoder, 0);
  return self.layout.type().alignment;
}

void ArgumentEncoder::setArgumentBuffer(const Buffer* argumentBuffer, NS::UInteger offset) {
  setArgumentBuffer(argumentBuffer, offset, 0);
}

void ArgumentEncoder::setArgumentBuffer(const Buffer* argumentBuffer, NS::UInteger startOffset,
                                        NS::UInteger arrayElement) {
  INGOT_SELF(api::ArgumentEncoder);
  api::reportFailure("setArgumentBuffer", self.setTarget(api::unwrap<api::Buffer>(argumentBuffer),
                                                         startOffset, arrayElement));
}

void ArgumentEncoder::setBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger index) {
  setBuffers(&buffer, &offset, {index, 1});
}

void ArgumentEncoder::setBuffers(const Buffer* const buffers[], const NS::UInteger offsets[],
                                 NS::Range range) {
  INGOT_SELF(api::ArgumentEncoder);
  ingot::Status status;
  if (range.length != 0 && (buffers == nullptr || offsets == nullptr))
    status = api::isNil("the array of buffers or of offsets");
  for (NS::UInteger i = 0; status && i < range.length; ++i) {
    status = self.setPointer(range.location + i, api::unwrap<api::Buffer>(buffers[i]), offsets[i]);
  }
  api::reportFailure("ArgumentEncoder::setBuffer", status);
}

void ArgumentEncoder::setVisibleFunctionTable(const VisibleFunctionTable* visibleFunctionTable,
                                              NS::UInteger index) {
  setVisibleFunctionTables(&visibleFunctionTable, {index, 1});
}

void ArgumentEncoder::setVisibleFunctionTables(
    const VisibleFunctionTable* const visibleFunctionTables[], NS::Range range) {
  INGOT_SELF(api::ArgumentEncoder);
  api::reportFailure(
      "ArgumentEncoder::setVisibleFunctionTable",
      self.setObjects(ingot::abi::DataType::VisibleFunctionTable, visibleFunctionTables, range));
}

void ArgumentEncoder::setIndirectCommandBuffer(const IndirectCommandBuffer* indirectCommandBuffer,
                                               NS::UInteger index) {
  setIndirectCommandBuffers(&indirectCommandBuffer, {index, 1});
}

void ArgumentEncoder::setIndirectCommandBuffers(const IndirectCommandBuffer* const buffers[],
                                                NS::Range range) {
  INGOT_SELF(api::ArgumentEncoder);
  api::reportFailure("ArgumentEncoder::setIndirectCommandBuffer",
                     self.setObjects(ingot::abi::DataType::IndirectCommandBuffer, buffers, range));
}

void ArgumentEncoder::setComputePipelineState(const ComputePipelineState* pipeline,
                                              NS::UInteger index) {
  setComputePipelineStates(&pipeline, {index, 1});
}

void ArgumentEncoder::setComputePipelineStates(const ComputePipelineState* const pipelines[],
                                               NS::Range range) {
  INGOT_SELF(api::ArgumentEncoder);
  api::reportFailure("ArgumentEncoder::setComputePipelineState",
                     self.setObjects(ingot::abi::DataType::ComputePipeline, pipelines, range));
}

void ArgumentEncoder::setTexture(const Texture* texture, NS::UInteger index) {
  setTextures(&texture, {index, 1});
}

void ArgumentEncoder::setTextures(const Texture* const textures[], NS::Range range) {
  INGOT_SELF(api::ArgumentEncoder);
  api::reportFailure("ArgumentEncoder::setTexture",
                     self.setObjects(ingot::abi::DataType::Texture, textures, range));
}

void ArgumentEncoder::setSamplerState(const SamplerState* sampler, NS::UInteger index) {
  setSamplerStates(&sampler, {index, 1});
}

void ArgumentEncoder::setSamplerStates(const SamplerState* const samplers[], NS::Range range) {
  INGOT_SELF(api::ArgumentEncoder);
  api::reportFailure("ArgumentEncoder::setSamplerState",
                     self.setObjects(ingot::abi::DataType::Sampler, samplers, range));
}

void ArgumentEncoder::setIntersectionFunctionTable(const IntersectionFunctionTable* table,
                                                   NS::UInteger index) {
  setIntersectionFunctionTables(&table, {index, 1});
}

void ArgumentEncoder::setIntersectionFunctionTables(const IntersectionFunctionTable* const tables[],
                                                    NS::Range range) {
  INGOT_SELF(api::ArgumentEncoder);
  api::reportFailure(
      "ArgumentEncoder::setIntersectionFunctionTable",
      self.setObjects(ingot::abi::DataType::IntersectionFunctionTable, tables, range));
}

void ArgumentEncoder::setAccelerationStructure(const AccelerationStructure* accelerationStructure,
                                               NS::UInteger index) {
  INGOT_SELF(api::ArgumentEncoder);
  using enum ingot::abi::DataType;
  const auto type = self.layout.field(index, InstanceAccelerationStructure)
                        ? InstanceAccelerationStructure
                        : PrimitiveAccelerationStructure;
  api::reportFailure("ArgumentEncoder::setAccelerationStructure",
                     self.setObjects(type, &accelerationStructure, {index, 1}));
}

void* ArgumentEncoder::constantData(NS::UInteger index) {
  INGOT_SELF(api::ArgumentEncoder, nullptr);
  const auto place = self.locate(self.layout.field(index));
  if (!place) ingot::report("constantData: {}", place.error().message);
  return place.value_or(nullptr);
}

ArgumentDescriptor* ArgumentDescriptor::argumentDescriptor() { return alloc()->autorelease(); }
ArgumentDescriptor* ArgumentDescriptor::alloc() {
  return owned(api::make<api::ArgumentDescriptor>());
}
ArgumentDescriptor* ArgumentDescriptor::init() { return this; }

DataType ArgumentDescriptor::dataType() const {
  return api::ArgumentDescriptor::get(this, &api::ArgumentDescriptorFields::dataType);
}
void ArgumentDescriptor::setDataType(DataType value) {
  api::ArgumentDescriptor::set(this, &api::ArgumentDescriptorFields::dataType, value);
}

NS::UInteger ArgumentDescriptor::index() const {
  return api::ArgumentDescriptor::get(this, &api::ArgumentDescriptorFields::index);
}
void ArgumentDescriptor::setIndex(NS::UInteger value) {
  api::ArgumentDescriptor::set(this, &api::ArgumentDescriptorFields::index, value);
}

NS::UInteger ArgumentDescriptor::arrayLength() const {
  return api::ArgumentDescriptor::get(this, &api::ArgumentDescriptorFields::arrayLength);
}
void ArgumentDescriptor::setArrayLength(NS::UInteger value) {
  api::ArgumentDescriptor::set(this, &api::ArgumentDescriptorFields::arrayLength, value);
}

BindingAccess ArgumentDescriptor::access() const {
  return api::ArgumentDescriptor::get(this, &api::ArgumentDescriptorFields::access);
}
void ArgumentDescriptor::setAccess(BindingAccess value) {
  api::ArgumentDescriptor::set(this, &api::ArgumentDescriptorFields::access, value);
}

INGOT_VALUE_PROPERTY(ArgumentDescriptor, TextureType, textureType, setTextureType)

NS::UInteger ArgumentDescriptor::constantBlockAlignment() const {
  return api::ArgumentDescriptor::get(this, &api::ArgumentDescriptorFields::alignment);
}
void ArgumentDescriptor::setConstantBlockAlignment(NS::UInteger value) {
  api::ArgumentDescriptor::set(this, &api::ArgumentDescriptorFields::alignment, value);
}

}  // namespace MTL
