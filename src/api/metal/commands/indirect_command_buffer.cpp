#include "api/metal/commands/indirect_command_buffer.hpp"
#include "api/foundation/property.hpp"

#include <Metal/MTLArgumentEncoder.hpp>
#include <Metal/MTLIndirectCommandEncoder.hpp>
#include <algorithm>

#include "api/metal/errors.hpp"
#include "api/metal/programs/compute_pipeline.hpp"

namespace ingot::api {
namespace {

using Command = abi::IndirectCommand;

struct IndirectFields {
  MTL::IndirectCommandType types = 0;
  bool inheritsPipeline = false;
  bool inheritsBuffers = false;
  bool allowsStrides = false;
  NS::UInteger bufferSlots = 0;
  NS::UInteger groupMemorySlots = abi::kGroupMemorySlots;
  NS::UInteger maxVertexBufferBindCount = 0;
  NS::UInteger maxFragmentBufferBindCount = 0;
  bool supportRayTracing = false;
};
using IndirectCommandBufferDescriptor = Box<MTL::IndirectCommandBufferDescriptor, IndirectFields>;

Result<Ref<IndirectCommandBuffer>> newCommands(Device& device, const IndirectFields& fields,
                                               uint64_t count, MTL::ResourceOptions options) {
  constexpr MTL::IndirectCommandType kGroups = MTL::IndirectCommandTypeConcurrentDispatch;
  constexpr MTL::IndirectCommandType kThreads = MTL::IndirectCommandTypeConcurrentDispatchThreads;
  if (fields.types == 0 || (fields.types & ~(kGroups | kThreads)) != 0) {
    return fail(ErrorKind::Unsupported,
                "commandTypes is {:#x}, but must name concurrent dispatches and nothing else",
                fields.types);
  }
  INGOT_TRY(checkBufferOptions(options));
  INGOT_LET(commands,
            runtime::IndirectCommands::create(device.core,
                                              {.allowsGroups = (fields.types & kGroups) != 0,
                                               .allowsThreads = (fields.types & kThreads) != 0,
                                               .allowsStrides = fields.allowsStrides,
                                               .inheritsPipeline = fields.inheritsPipeline,
                                               .inheritsBuffers = fields.inheritsBuffers,
                                               .bufferSlots = fields.bufferSlots,
                                               .groupMemorySlots = fields.groupMemorySlots},
                                              count));
  return make<IndirectCommandBuffer>(device, commands, options);
}

Result<std::span<Command>> hostCommands(const IndirectCommandBuffer& buffer, NS::Range range) {
  INGOT_TRY(buffer.contents());
  return buffer.commands.commands(commandRange(range));
}

Result<abi::Size3> narrow(const runtime::Extent& extent) {
  if (std::ranges::max(extent) > UINT32_MAX) {
    return fail(ErrorKind::InvalidArgument, "{} is over the limit of {} on one axis",
                runtime::describe(extent), UINT32_MAX);
  }
  return abi::Size3{static_cast<uint32_t>(extent[0]), static_cast<uint32_t>(extent[1]),
                    static_cast<uint32_t>(extent[2])};
}

// A value as a command holds it. One that is too large stays too large.
uint32_t markedSet(uint64_t value) { return std::min<uint64_t>(value, UINT32_MAX - 1) + 1; }

class IndirectComputeCommand final : public Implements<MTL::IndirectComputeCommand> {
 public:
  IndirectComputeCommand(IndirectCommandBuffer& owner, Command& command)
      : command(command), owner_(&owner) {}

  Status setPipeline(const ComputePipelineState* pipeline) {
    if (pipeline == nullptr) return isNil("the pipeline state");
    INGOT_TRY(pipeline->checkDevice(owner_->device, "the pipeline state"));
    command.pipeline = pipeline->core->id();
    return {};
  }

  Status setBuffer(const Buffer* buffer, uint64_t offset, uint64_t stride, uint64_t index) {
    INGOT_TRY(runtime::checkIndex(index, abi::kBufferSlots));
    INGOT_LET(address, addressIn(buffer, offset, owner_->device));
    command.buffers[index] = address;
    command.strides[index] = stride == MTL::AttributeStrideStatic ? 0 : markedSet(stride);
    return {};
  }

  Status setGroupMemory(uint64_t length, uint64_t index) {
    INGOT_TRY(runtime::checkIndex(index, abi::kGroupMemorySlots));
    command.groupMemory[index] = markedSet(length);
    return {};
  }

  Status setRegion(const MTL::Region& region) {
    INGOT_LET(narrowed, stageRegionOf(region));
    command.stageOrigin = narrowed.origin;
    command.stageSize = narrowed.size;
    command.hasStageRegion = 1;
    return {};
  }

  Status dispatch(Command::Kind kind, MTL::Size count, MTL::Size groupSize) {
    INGOT_LET(narrowCount, narrow(extentOf(count)));
    INGOT_LET(narrowGroupSize, narrow(extentOf(groupSize)));
    command.kind = kind;
    command.count = narrowCount;
    command.groupSize = narrowGroupSize;
    return {};
  }

  Command& command;

 private:
  const Ref<IndirectCommandBuffer> owner_;
};

}  // namespace

Result<runtime::StageRegion> stageRegionOf(const MTL::Region& region) {
  INGOT_LET(origin, narrow({region.origin.x, region.origin.y, region.origin.z}));
  INGOT_LET(size, narrow(extentOf(region.size)));
  return runtime::StageRegion{origin, size};
}

}  // namespace ingot::api

namespace api = ingot::api;

namespace MTL {

IndirectCommandBuffer* Device::newIndirectCommandBuffer(
    const IndirectCommandBufferDescriptor* descriptor, NS::UInteger maxCount,
    ResourceOptions options) {
  INGOT_SELF(api::Device, nullptr);
  return api::ownedOrReport(
      "newIndirectCommandBuffer",
      api::newCommands(self, api::IndirectCommandBufferDescriptor::fieldsOf(descriptor), maxCount,
                       options));
}

NS::UInteger IndirectCommandBuffer::size() const {
  INGOT_SELF(api::IndirectCommandBuffer, 0);
  return self.commands.count();
}

ResourceID IndirectCommandBuffer::gpuResourceID() const {
  INGOT_SELF(api::IndirectCommandBuffer, {});
  return {self.commands.addressForKernels()};
}

IndirectComputeCommand* IndirectCommandBuffer::indirectComputeCommand(NS::UInteger commandIndex) {
  INGOT_SELF(api::IndirectCommandBuffer, nullptr);
  return api::ownedOrReport("indirectComputeCommand",
                            api::hostCommands(self, {commandIndex, 1}).map([&](auto found) {
                              return api::make<api::IndirectComputeCommand>(self, found.front());
                            }))
      ->autorelease();
}

void IndirectCommandBuffer::reset(NS::Range range) {
  INGOT_SELF(api::IndirectCommandBuffer);
  api::reportFailure("IndirectCommandBuffer::reset",
                     api::hostCommands(self, range).map([](auto found) {
                       std::ranges::fill(found, api::Command{});
                     }));
}

void IndirectComputeCommand::setComputePipelineState(const ComputePipelineState* pipelineState) {
  INGOT_SELF(api::IndirectComputeCommand);
  api::reportFailure("IndirectComputeCommand::setComputePipelineState",
                     self.setPipeline(api::unwrap<api::ComputePipelineState>(pipelineState)));
}

void IndirectComputeCommand::setKernelBuffer(const Buffer* buffer, NS::UInteger offset,
                                             NS::UInteger index) {
  setKernelBuffer(buffer, offset, AttributeStrideStatic, index);
}

void IndirectComputeCommand::setKernelBuffer(const Buffer* buffer, NS::UInteger offset,
                                             NS::UInteger stride, NS::UInteger index) {
  INGOT_SELF(api::IndirectComputeCommand);
  api::reportFailure("setKernelBuffer",
                     self.setBuffer(api::unwrap<api::Buffer>(buffer), offset, stride, index));
}

void IndirectComputeCommand::setThreadgroupMemoryLength(NS::UInteger length, NS::UInteger index) {
  INGOT_SELF(api::IndirectComputeCommand);
  api::reportFailure("IndirectComputeCommand::setThreadgroupMemoryLength",
                     self.setGroupMemory(length, index));
}

void IndirectComputeCommand::setStageInRegion(Region region) {
  INGOT_SELF(api::IndirectComputeCommand);
  api::reportFailure("IndirectComputeCommand::setStageInRegion", self.setRegion(region));
}

void IndirectComputeCommand::concurrentDispatchThreadgroups(Size threadgroupsPerGrid,
                                                            Size threadsPerThreadgroup) {
  INGOT_SELF(api::IndirectComputeCommand);
  api::reportFailure(
      "concurrentDispatchThreadgroups",
      self.dispatch(api::Command::Kind::Groups, threadgroupsPerGrid, threadsPerThreadgroup));
}

void IndirectComputeCommand::concurrentDispatchThreads(Size threadsPerGrid,
                                                       Size threadsPerThreadgroup) {
  INGOT_SELF(api::IndirectComputeCommand);
  api::reportFailure(
      "concurrentDispatchThreads",
      self.dispatch(api::Command::Kind::Threads, threadsPerGrid, threadsPerThreadgroup));
}

void IndirectComputeCommand::setBarrier() {
  INGOT_SELF(api::IndirectComputeCommand);
  self.command.hasBarrier = 1;
}

void IndirectComputeCommand::clearBarrier() {
  INGOT_SELF(api::IndirectComputeCommand);
  self.command.hasBarrier = 0;
}

void IndirectComputeCommand::reset() {
  INGOT_SELF(api::IndirectComputeCommand);
  self.command = {};
}

IndirectCommandBufferDescriptor* IndirectCommandBufferDescriptor::alloc() {
  return owned(api::make<api::IndirectCommandBufferDescriptor>());
}
IndirectCommandBufferDescriptor* IndirectCommandBufferDescriptor::init() { return this; }

IndirectCommandType IndirectCommandBufferDescriptor::commandTypes() const {
  return api::IndirectCommandBufferDescriptor::get(this, &api::IndirectFields::types);
}
void IndirectCommandBufferDescriptor::setCommandTypes(IndirectCommandType value) {
  api::IndirectCommandBufferDescriptor::set(this, &api::IndirectFields::types, value);
}

bool IndirectCommandBufferDescriptor::inheritPipelineState() const {
  return api::IndirectCommandBufferDescriptor::get(this, &api::IndirectFields::inheritsPipeline);
}
void IndirectCommandBufferDescriptor::setInheritPipelineState(bool value) {
  api::IndirectCommandBufferDescriptor::set(this, &api::IndirectFields::inheritsPipeline, value);
}

bool IndirectCommandBufferDescriptor::inheritBuffers() const {
  return api::IndirectCommandBufferDescriptor::get(this, &api::IndirectFields::inheritsBuffers);
}
void IndirectCommandBufferDescriptor::setInheritBuffers(bool value) {
  api::IndirectCommandBufferDescriptor::set(this, &api::IndirectFields::inheritsBuffers, value);
}

NS::UInteger IndirectCommandBufferDescriptor::maxKernelBufferBindCount() const {
  return api::IndirectCommandBufferDescriptor::get(this, &api::IndirectFields::bufferSlots);
}
void IndirectCommandBufferDescriptor::setMaxKernelBufferBindCount(NS::UInteger value) {
  api::IndirectCommandBufferDescriptor::set(this, &api::IndirectFields::bufferSlots, value);
}

NS::UInteger IndirectCommandBufferDescriptor::maxKernelThreadgroupMemoryBindCount() const {
  return api::IndirectCommandBufferDescriptor::get(this, &api::IndirectFields::groupMemorySlots);
}
void IndirectCommandBufferDescriptor::setMaxKernelThreadgroupMemoryBindCount(NS::UInteger value) {
  api::IndirectCommandBufferDescriptor::set(this, &api::IndirectFields::groupMemorySlots, value);
}

bool IndirectCommandBufferDescriptor::supportDynamicAttributeStride() const {
  return api::IndirectCommandBufferDescriptor::get(this, &api::IndirectFields::allowsStrides);
}
void IndirectCommandBufferDescriptor::setSupportDynamicAttributeStride(bool value) {
  api::IndirectCommandBufferDescriptor::set(this, &api::IndirectFields::allowsStrides, value);
}

INGOT_VALUE_PROPERTY(IndirectCommandBufferDescriptor, NS::UInteger, maxVertexBufferBindCount,
                     setMaxVertexBufferBindCount)
INGOT_VALUE_PROPERTY(IndirectCommandBufferDescriptor, NS::UInteger, maxFragmentBufferBindCount,
                     setMaxFragmentBufferBindCount)
INGOT_VALUE_PROPERTY(IndirectCommandBufferDescriptor, bool, supportRayTracing, setSupportRayTracing)

}  // namespace MTL
