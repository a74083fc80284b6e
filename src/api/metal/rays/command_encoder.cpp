#include "api/metal/commands/command_encoder.hpp"

#include <Metal/MTLAccelerationStructureCommandEncoder.hpp>
#include <Metal/MTLHeap.hpp>

#include "api/metal/commands/command_buffer.hpp"
#include "api/metal/rays/acceleration_structure.hpp"

namespace api = ingot::api;
namespace runtime = ingot::runtime;
using ingot::Status;
using runtime::Recording;

namespace {

using Encoder = api::Implements<MTL::AccelerationStructureCommandEncoder, api::CommandEncoder>;

void encodeCopy(Encoder& encoder, const char* call, const MTL::AccelerationStructure* source,
                const MTL::AccelerationStructure* destination) {
  encoder.encodeWork(call, [&](Recording& recording) -> Status {
    INGOT_LET(from, encoder.reference(source, "the source"));
    INGOT_LET(to, encoder.reference(destination, "the destination"));
    recording.runOnHost([from = from->core, to = to->core] { return copyStructure(*from, *to); });
    return {};
  });
}

}  // namespace

namespace MTL {

AccelerationStructureCommandEncoder* CommandBuffer::accelerationStructureCommandEncoder() {
  INGOT_SELF(api::CommandBuffer, nullptr);
  return autoreleased(
      api::make<Encoder>(self, "accelerationStructureCommandEncoder", /*isSerial=*/true));
}

void AccelerationStructureCommandEncoder::buildAccelerationStructure(
    const AccelerationStructure* accelerationStructure,
    const AccelerationStructureDescriptor* descriptor, const Buffer* /*scratchBuffer*/,
    NS::UInteger /*scratchBufferOffset*/) {
  INGOT_SELF(Encoder);
  self.encodeWork("buildAccelerationStructure", [&](Recording& recording) -> Status {
    INGOT_LET(target, self.reference(accelerationStructure, "the acceleration structure"));
    INGOT_LET(scene, api::sceneOf(descriptor, self.device));
    INGOT_LET(size, runtime::structureBytes(scene));
    if (size > target->core->size())
      return ingot::invalid("the descriptor needs {} bytes, but the acceleration structure has {}",
                            size, target->core->size());
    const bool allowsRefit = (descriptor->usage() & AccelerationStructureUsageRefit) != 0;
    recording.runOnHost([target = target->core, scene, allowsRefit] {
      return buildStructure(*target, scene, allowsRefit);
    });
    return {};
  });
}

void AccelerationStructureCommandEncoder::refitAccelerationStructure(
    const AccelerationStructure* source, const AccelerationStructureDescriptor* descriptor,
    const AccelerationStructure* destination, const Buffer* /*scratchBuffer*/,
    NS::UInteger /*scratchBufferOffset*/, AccelerationStructureRefitOptions options) {
  INGOT_SELF(Encoder);
  self.encodeWork("refitAccelerationStructure", [&](Recording& recording) -> Status {
    INGOT_LET(from, self.reference(source, "the source"));
    INGOT_LET(to, self.reference(destination != nullptr ? destination : source, "the destination"));
    INGOT_LET(scene, api::sceneOf(descriptor, self.device));
    const runtime::RefitParts parts{
        (options & AccelerationStructureRefitOptionVertexData) != 0,
        (options & AccelerationStructureRefitOptionPerPrimitiveData) != 0};
    recording.runOnHost([from = from->core, to = to->core, scene, parts]() -> Status {
      INGOT_TRY(copyStructure(*from, *to));
      return refitStructure(*to, scene, parts);
    });
    return {};
  });
}

void AccelerationStructureCommandEncoder::copyAccelerationStructure(
    const AccelerationStructure* source, const AccelerationStructure* destination) {
  INGOT_SELF(Encoder);
  encodeCopy(self, "copyAccelerationStructure", source, destination);
}

void AccelerationStructureCommandEncoder::copyAndCompactAccelerationStructure(
    const AccelerationStructure* source, const AccelerationStructure* destination) {
  INGOT_SELF(Encoder);
  encodeCopy(self, "copyAndCompactAccelerationStructure", source, destination);
}

void AccelerationStructureCommandEncoder::writeCompactedAccelerationStructureSize(
    const AccelerationStructure* accelerationStructure, const Buffer* buffer, NS::UInteger offset,
    DataType sizeDataType) {
  INGOT_SELF(Encoder);
  self.encodeWork("writeCompactedAccelerationStructureSize", [&](Recording& recording) -> Status {
    INGOT_LET(source, self.reference(accelerationStructure, "the acceleration structure"));
    INGOT_LET(target, self.reference(buffer, "the buffer"));
    if (sizeDataType != DataTypeUInt && sizeDataType != DataTypeULong)
      return ingot::invalid("sizeDataType is {}, but must be UInt or ULong",
                            NS::UInteger{sizeDataType});
    const size_t width = sizeDataType == DataTypeUInt ? sizeof(uint32_t) : sizeof(uint64_t);
    INGOT_TRY(target->core->checkRange(offset, width));
    recording.runOnHost([source = source->core, target = target->core, offset, width]() -> Status {
      INGOT_LET(size, compactedBytes(*source));
      if (width == sizeof(uint32_t) && size > UINT32_MAX)
        return ingot::invalid("the size, {}, needs DataTypeULong", size);
      INGOT_LET(contents, target->contents());
      std::memcpy(contents + offset, &size, width);
      return {};
    });
    return {};
  });
}

void AccelerationStructureCommandEncoder::useResource(const Resource* resource,
                                                      ResourceUsage usage) {
  useResources(&resource, 1, usage);
}

void AccelerationStructureCommandEncoder::useResources(const Resource* const resources[],
                                                       NS::UInteger count,
                                                       ResourceUsage /*usage*/) {
  INGOT_SELF(Encoder);
  self.use("useResource", resources, count, /*written=*/false);
}

void AccelerationStructureCommandEncoder::useHeap(const Heap* heap) { useHeaps(&heap, 1); }

void AccelerationStructureCommandEncoder::useHeaps(const Heap* const heaps[], NS::UInteger count) {
  INGOT_SELF(Encoder);
  self.use("useHeap", heaps, count, /*written=*/false);
}

void AccelerationStructureCommandEncoder::sampleCountersInBuffer(
    const CounterSampleBuffer* sampleBuffer, NS::UInteger sampleIndex, bool /*barrier*/) {
  INGOT_SELF(Encoder);
  self.sample("sampleCountersInBuffer", sampleBuffer, sampleIndex);
}

void AccelerationStructureCommandEncoder::updateFence(const Fence* fence) {
  INGOT_SELF(Encoder);
  self.updateFence(fence);
}

void AccelerationStructureCommandEncoder::waitForFence(const Fence* fence) {
  INGOT_SELF(Encoder);
  self.waitForFence(fence);
}

}  // namespace MTL
