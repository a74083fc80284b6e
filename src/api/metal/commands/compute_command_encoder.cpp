#include <Metal/MTLAccelerationStructure.hpp>
#include <Metal/MTLArgumentEncoder.hpp>
#include <Metal/MTLComputeCommandEncoder.hpp>
#include <Metal/MTLHeap.hpp>
#include <Metal/MTLIntersectionFunctionTable.hpp>
#include <Metal/MTLSampler.hpp>
#include <Metal/MTLVisibleFunctionTable.hpp>
#include <bit>

#include "api/metal/commands/command_buffer.hpp"
#include "api/metal/commands/compute_encoder.hpp"
#include "api/metal/textures/sampler.hpp"
#include "api/metal/textures/texture_commands.hpp"

using ingot::Status;
using ingot::runtime::GridRequest;
using ingot::runtime::Recording;

namespace ingot::api {
namespace {

class ComputeCommandEncoder final : public Implements<MTL::ComputeCommandEncoder, ComputeEncoder> {
 public:
  using Implements::Implements;

  Status bind(const MTL::Resource* handle, uint64_t offset, uint64_t stride, uint64_t index) {
    if (handle == nullptr) return state->table.setBuffer(index, nullptr, 0);
    INGOT_LET(buffer, reference(handle, "the buffer"));
    INGOT_TRY(state->table.setBuffer(index, buffer->core, offset));
    return stride == MTL::AttributeStrideStatic ? Status() : setStride(stride, index);
  }

  Status setStride(uint64_t stride, uint64_t index) {
    if (stride == MTL::AttributeStrideStatic) return state->table.setStride(index, std::nullopt);
    return state->table.setStride(index, stride);
  }

  // Calls `bindOne(i)` for each of the array's elements.
  template <class Handle, class Bind>
  void bindEach(const char* call, const Handle* const array[], NS::Range range, Bind bindOne) {
    setState(call, [&]() -> Status {
      INGOT_TRY(checkArray(array, range.length, "the array"));
      for (NS::UInteger i = 0; i < range.length; ++i) INGOT_TRY(bindOne(i));
      return {};
    });
  }

  // For what takes a buffer's slot.
  template <class Handle>
  void bindWhole(const char* call, const Handle* const array[], NS::Range range) {
    bindEach(call, array, range, [&](uint64_t i) {
      return bind(array[i], 0, MTL::AttributeStrideStatic, range.location + i);
    });
  }

  Result<runtime::BufferOffset> indirect(const MTL::Buffer* handle, uint64_t offset) {
    INGOT_LET(buffer, reference(handle, "the indirect buffer"));
    return runtime::BufferOffset{buffer->core, offset};
  }

  void dispatch(const char* call, GridRequest::Unit unit, MTL::Size count, MTL::Size groupSize) {
    encodeWork(call, [&](Recording& recording) {
      return recording.dispatch(state->pipeline, state->table,
                                GridRequest{unit, extentOf(count), extentOf(groupSize)});
    });
  }
};

}  // namespace
}  // namespace ingot::api

namespace api = ingot::api;

namespace MTL {

ComputeCommandEncoder* CommandBuffer::computeCommandEncoder() {
  return computeCommandEncoder(DispatchTypeSerial);
}

ComputeCommandEncoder* CommandBuffer::computeCommandEncoder(DispatchType dispatchType) {
  INGOT_SELF(api::CommandBuffer, nullptr);
  return autoreleased(
      api::make<api::ComputeCommandEncoder>(self, dispatchType != DispatchTypeConcurrent));
}

DispatchType ComputeCommandEncoder::dispatchType() const {
  INGOT_SELF(api::ComputeCommandEncoder, {});
  return self.isSerial ? DispatchTypeSerial : DispatchTypeConcurrent;
}

void ComputeCommandEncoder::setComputePipelineState(const ComputePipelineState* state) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.setPipeline(state);
}

void ComputeCommandEncoder::setBuffer(const Buffer* buffer, NS::UInteger offset,
                                      NS::UInteger index) {
  setBuffer(buffer, offset, AttributeStrideStatic, index);
}

void ComputeCommandEncoder::setBuffer(const Buffer* buffer, NS::UInteger offset,
                                      NS::UInteger stride, NS::UInteger index) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.setState("setBuffer", [&] { return self.bind(buffer, offset, stride, index); });
}

void ComputeCommandEncoder::setBuffers(const Buffer* const buffers[], const NS::UInteger offsets[],
                                       NS::Range range) {
  setBuffers(buffers, offsets, nullptr, range);
}

void ComputeCommandEncoder::setBuffers(const Buffer* const buffers[], const NS::UInteger* offsets,
                                       const NS::UInteger* strides, NS::Range range) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.setState("setBuffers", [&]() -> Status {
    for (NS::UInteger i = 0; i < range.length; ++i) {
      if (buffers == nullptr || offsets == nullptr)
        return api::isNil("the array of buffers or of offsets");
      INGOT_TRY(self.bind(buffers[i], offsets[i],
                          strides != nullptr ? strides[i] : AttributeStrideStatic,
                          range.location + i));
    }
    return {};
  });
}

void ComputeCommandEncoder::setBufferOffset(NS::UInteger offset, NS::UInteger index) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.setState("setBufferOffset", [&] { return self.state->table.setOffset(index, offset); });
}

void ComputeCommandEncoder::setBufferOffset(NS::UInteger offset, NS::UInteger stride,
                                            NS::UInteger index) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.setState("setBufferOffset", [&]() -> Status {
    INGOT_TRY(self.state->table.setOffset(index, offset));
    return self.setStride(stride, index);
  });
}

void ComputeCommandEncoder::setBytes(const void* bytes, NS::UInteger length, NS::UInteger index) {
  setBytes(bytes, length, AttributeStrideStatic, index);
}

void ComputeCommandEncoder::setBytes(const void* bytes, NS::UInteger length, NS::UInteger stride,
                                     NS::UInteger index) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.setState("setBytes", [&]() -> Status {
    INGOT_LET(position, self.commands->core->recording().commands().addInline(bytes, length));
    INGOT_TRY(self.state->table.setInline(index, position, length));
    return stride == AttributeStrideStatic ? Status() : self.setStride(stride, index);
  });
}

void ComputeCommandEncoder::setVisibleFunctionTable(
    const VisibleFunctionTable* visibleFunctionTable, NS::UInteger bufferIndex) {
  setVisibleFunctionTables(&visibleFunctionTable, {bufferIndex, 1});
}

void ComputeCommandEncoder::setVisibleFunctionTables(
    const VisibleFunctionTable* const visibleFunctionTables[], NS::Range range) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.bindWhole("setVisibleFunctionTable", visibleFunctionTables, range);
}

void ComputeCommandEncoder::setIntersectionFunctionTable(const IntersectionFunctionTable* table,
                                                         NS::UInteger index) {
  setIntersectionFunctionTables(&table, {index, 1});
}

void ComputeCommandEncoder::setIntersectionFunctionTables(
    const IntersectionFunctionTable* const tables[], NS::Range range) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.bindWhole("setIntersectionFunctionTable", tables, range);
}

void ComputeCommandEncoder::setAccelerationStructure(
    const AccelerationStructure* accelerationStructure, NS::UInteger index) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.bindWhole("setAccelerationStructure", &accelerationStructure, {index, 1});
}

void ComputeCommandEncoder::setTexture(const Texture* texture, NS::UInteger index) {
  setTextures(&texture, {index, 1});
}

void ComputeCommandEncoder::setTextures(const Texture* const textures[], NS::Range range) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.bindEach("setTexture", textures, range, [&](uint64_t i) -> Status {
    if (textures[i] == nullptr) return self.state->table.setTexture(range.location + i, nullptr);
    INGOT_LET(texture, api::referenceTexture(self, textures[i], "the texture"));
    return self.state->table.setTexture(range.location + i, std::move(texture));
  });
}

void ComputeCommandEncoder::setSamplerState(const SamplerState* sampler, NS::UInteger index) {
  setSamplerStates(&sampler, {index, 1});
}

void ComputeCommandEncoder::setSamplerState(const SamplerState* sampler, float lodMinClamp,
                                            float lodMaxClamp, NS::UInteger index) {
  setSamplerStates(&sampler, &lodMinClamp, &lodMaxClamp, {index, 1});
}

void ComputeCommandEncoder::setSamplerStates(const SamplerState* const samplers[],
                                             NS::Range range) {
  setSamplerStates(samplers, nullptr, nullptr, range);
}

void ComputeCommandEncoder::setSamplerStates(const SamplerState* const samplers[],
                                             const float lodMinClamps[], const float lodMaxClamps[],
                                             NS::Range range) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.bindEach("setSamplerState", samplers, range, [&](uint64_t i) {
    ingot::abi::Sampler sampler = api::stateOf(samplers[i]);
    if (sampler.isValid && lodMinClamps != nullptr && lodMaxClamps != nullptr)
      sampler.setLodRange(lodMinClamps[i], lodMaxClamps[i]);
    return self.state->table.setSampler(range.location + i, std::bit_cast<uint64_t>(sampler));
  });
}

void ComputeCommandEncoder::setImageblockWidth(NS::UInteger width, NS::UInteger height) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.setImageblockSize(width, height);
}

void ComputeCommandEncoder::setThreadgroupMemoryLength(NS::UInteger length, NS::UInteger index) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.setGroupMemory(length, index);
}

void ComputeCommandEncoder::setStageInRegion(Region region) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.setState("setStageInRegion", [&]() -> Status {
    INGOT_LET(narrowed, api::stageRegionOf(region));
    self.state->table.stageRegion = narrowed;
    return {};
  });
}

void ComputeCommandEncoder::setStageInRegion(const Buffer* indirectBuffer,
                                             NS::UInteger indirectBufferOffset) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.setState("setStageInRegion", [&]() -> Status {
    INGOT_LET(place, self.indirect(indirectBuffer, indirectBufferOffset));
    self.state->table.stageRegion = std::move(place);
    return {};
  });
}

void ComputeCommandEncoder::useResource(const Resource* resource, ResourceUsage usage) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.use("useResource", &resource, 1, (usage & ResourceUsageWrite) != 0);
}

void ComputeCommandEncoder::useResources(const Resource* const resources[], NS::UInteger count,
                                         ResourceUsage usage) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.use("useResources", resources, count, (usage & ResourceUsageWrite) != 0);
}

void ComputeCommandEncoder::useHeap(const Heap* heap) { useHeaps(&heap, 1); }

void ComputeCommandEncoder::useHeaps(const Heap* const heaps[], NS::UInteger count) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.use("useHeap", heaps, count, /*written=*/false);
}

void ComputeCommandEncoder::dispatchThreadgroups(Size threadgroupsPerGrid,
                                                 Size threadsPerThreadgroup) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.dispatch("dispatchThreadgroups", GridRequest::Unit::Groups, threadgroupsPerGrid,
                threadsPerThreadgroup);
}

void ComputeCommandEncoder::dispatchThreads(Size threadsPerGrid, Size threadsPerThreadgroup) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.dispatch("dispatchThreads", GridRequest::Unit::Threads, threadsPerGrid,
                threadsPerThreadgroup);
}

void ComputeCommandEncoder::dispatchThreadgroups(const Buffer* indirectBuffer,
                                                 NS::UInteger indirectBufferOffset,
                                                 Size threadsPerThreadgroup) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.encodeWork("dispatchThreadgroups", [&](Recording& recording) -> Status {
    INGOT_LET(arguments, self.indirect(indirectBuffer, indirectBufferOffset));
    return recording.dispatch(self.state->pipeline, self.state->table,
                              ingot::runtime::IndirectGrid{GridRequest::Unit::Groups, arguments,
                                                           api::extentOf(threadsPerThreadgroup)});
  });
}

void ComputeCommandEncoder::executeCommandsInBuffer(
    const IndirectCommandBuffer* indirectCommandBuffer, NS::Range executionRange) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.encodeWork("executeCommandsInBuffer", [&](Recording& recording) -> Status {
    INGOT_LET(commands, self.referenceCommands(indirectCommandBuffer));
    return commands->execute(recording, self.state->pipeline, self.state->table,
                             api::commandRange(executionRange));
  });
}

void ComputeCommandEncoder::executeCommandsInBuffer(
    const IndirectCommandBuffer* indirectCommandBuffer, const Buffer* indirectRangeBuffer,
    NS::UInteger indirectBufferOffset) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.encodeWork("executeCommandsInBuffer", [&](Recording& recording) -> Status {
    INGOT_LET(commands, self.referenceCommands(indirectCommandBuffer));
    INGOT_LET(range, self.indirect(indirectRangeBuffer, indirectBufferOffset));
    return commands->execute(recording, self.state->pipeline, self.state->table, range);
  });
}

void ComputeCommandEncoder::memoryBarrier(BarrierScope /*scope*/) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.barrier("memoryBarrier");
}

void ComputeCommandEncoder::memoryBarrier(const Resource* const /*resources*/[],
                                          NS::UInteger /*count*/) {
  memoryBarrier(BarrierScopeBuffers);
}

void ComputeCommandEncoder::updateFence(const Fence* fence) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.updateFence(fence);
}

void ComputeCommandEncoder::waitForFence(const Fence* fence) {
  INGOT_SELF(api::ComputeCommandEncoder);
  self.waitForFence(fence);
}

void ComputeCommandEncoder::sampleCountersInBuffer(const CounterSampleBuffer* sampleBuffer,
                                                   NS::UInteger sampleIndex, bool /*barrier*/) {
  INGOT_SELF(api::CommandEncoder);
  self.sample("sampleCountersInBuffer", sampleBuffer, sampleIndex);
}

}  // namespace MTL
