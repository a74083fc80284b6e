#include "api/metal4/command_buffer.hpp"

#include "api/metal/errors.hpp"

namespace ingot::api::metal4 {
namespace {

struct AllocatorFields {
  Ref<String> label;
};
using AllocatorDescriptor = Box<MTL4::CommandAllocatorDescriptor, AllocatorFields>;

struct OptionsFields {
  Ref<LogState> logState;
};
using CommandBufferOptions = Box<MTL4::CommandBufferOptions, OptionsFields>;

}  // namespace

Status CommandBuffer::checkRecording() const {
  if (recording_) return {};
  return fail(ErrorKind::InvalidArgument, "the command buffer {}",
              core ? "has ended" : "has not begun: call beginCommandBuffer first");
}

void CommandBuffer::begin(CommandAllocator* allocator, const Ref<LogState>& logState) {
  if (recording_) {
    reject("beginCommandBuffer",
           {ErrorKind::InvalidArgument, "the command buffer has begun already"});
    return;
  }
  core = std::make_shared<runtime::CommandBuffer>(device.core, LogState::coreOf(logState));
  residencySets_.take();
  trail = {};
  recording_ = true;
  if (const Status status = claim(allocator); !status) reject("beginCommandBuffer", status.error());
}

Status CommandBuffer::claim(CommandAllocator* allocator) {
  if (allocator == nullptr) return isNil("the allocator");
  INGOT_TRY(allocator->checkDevice(device, "the allocator"));
  if (allocator->inUse.exchange(true)) {
    return fail(ErrorKind::InvalidArgument,
                "the allocator serves another command buffer: call endCommandBuffer on that first");
  }
  allocator_ = Ref(allocator);
  return {};
}

void CommandBuffer::end() {
  if (const Status status = checkBetweenEncoders(); !status)
    reject("endCommandBuffer", status.error());
  if (allocator_) allocator_->bytes += core->recording().encodedBytes();
  releaseAllocator();
  trail.end();
  endEncoder();
  recording_ = false;
}

void CommandBuffer::releaseAllocator() {
  if (const Ref<CommandAllocator> allocator = std::exchange(allocator_, nullptr))
    allocator->inUse = false;
}

Result<std::shared_ptr<runtime::CommandBuffer>> CommandBuffer::take(
    const Device& user, std::vector<Ref<Object>>& kept) {
  INGOT_TRY(checkDevice(user, "the command buffer"));
  if (!core || recording_) {
    return fail(ErrorKind::InvalidArgument, "the command buffer {}{}",
                core ? "has not ended: call endCommandBuffer first"
                     : "is empty: it has not begun, or is committed already",
                describeTrail());
  }
  seal();
  for (Ref<Object>& set : residencySets_.take()) kept.push_back(std::move(set));
  return std::exchange(core, nullptr);
}

}  // namespace ingot::api::metal4

namespace api = ingot::api;
namespace metal4 = api::metal4;

namespace MTL {

MTL4::CommandAllocator* Device::newCommandAllocator() {
  return newCommandAllocator(nullptr, nullptr);
}

MTL4::CommandAllocator* Device::newCommandAllocator(
    const MTL4::CommandAllocatorDescriptor* descriptor, NS::Error** error) {
  INGOT_SELF(api::Device, nullptr);
  if (error != nullptr) *error = nullptr;
  auto allocator = api::make<metal4::CommandAllocator>(self);
  allocator->label = metal4::AllocatorDescriptor::fieldsOf(descriptor).label;
  return owned(std::move(allocator));
}

MTL4::CommandBuffer* Device::newCommandBuffer() {
  INGOT_SELF(api::Device, nullptr);
  return owned(api::make<metal4::CommandBuffer>(self));
}

}  // namespace MTL

namespace MTL4 {

MTL::Device* CommandAllocator::device() const { return api::DeviceObject::deviceOf(this); }
NS::String* CommandAllocator::label() const { return api::DeviceObject::labelOf(this); }

uint64_t CommandAllocator::allocatedSize() {
  INGOT_SELF(metal4::CommandAllocator, 0);
  return self.bytes;
}

void CommandAllocator::reset() {
  INGOT_SELF(metal4::CommandAllocator);
  if (self.inUse) {
    ingot::report("CommandAllocator::reset: a command buffer is still being encoded with it");
  } else {
    self.bytes = 0;
  }
}

MTL::Device* CommandBuffer::device() const { return api::DeviceObject::deviceOf(this); }
NS::String* CommandBuffer::label() const { return api::DeviceObject::labelOf(this); }
void CommandBuffer::setLabel(const NS::String* label) {
  api::DeviceObject::setLabelOf(this, label);
}

void CommandBuffer::pushDebugGroup(const NS::String* string) {
  INGOT_SELF(metal4::CommandBuffer);
  self.trail.push(string);
}

void CommandBuffer::popDebugGroup() {
  INGOT_SELF(metal4::CommandBuffer);
  self.trail.pop();
}

void CommandBuffer::beginCommandBuffer(const CommandAllocator* allocator) {
  beginCommandBuffer(allocator, nullptr);
}

void CommandBuffer::beginCommandBuffer(const CommandAllocator* allocator,
                                       const CommandBufferOptions* options) {
  INGOT_SELF(metal4::CommandBuffer);
  self.begin(api::unwrap<metal4::CommandAllocator>(allocator),
             metal4::CommandBufferOptions::fieldsOf(options).logState);
}

void CommandBuffer::useResidencySet(const MTL::ResidencySet* residencySet) {
  useResidencySets(&residencySet, 1);
}

void CommandBuffer::useResidencySets(const MTL::ResidencySet* const residencySets[],
                                     NS::UInteger count) {
  INGOT_SELF(metal4::CommandBuffer);
  self.useResidencySets(residencySets, count);
}

void CommandBuffer::endCommandBuffer() {
  INGOT_SELF(metal4::CommandBuffer);
  self.end();
}

CommandBufferOptions* CommandBufferOptions::alloc() {
  return owned(api::make<metal4::CommandBufferOptions>());
}
CommandBufferOptions* CommandBufferOptions::init() { return this; }

MTL::LogState* CommandBufferOptions::logState() const {
  return metal4::CommandBufferOptions::get(this, &metal4::OptionsFields::logState);
}
void CommandBufferOptions::setLogState(const MTL::LogState* value) {
  metal4::CommandBufferOptions::set(this, &metal4::OptionsFields::logState,
                                    api::retained<api::LogState>(value));
}

CommandAllocatorDescriptor* CommandAllocatorDescriptor::alloc() {
  return owned(api::make<metal4::AllocatorDescriptor>());
}
CommandAllocatorDescriptor* CommandAllocatorDescriptor::init() { return this; }

NS::String* CommandAllocatorDescriptor::label() const {
  return metal4::AllocatorDescriptor::get(this, &metal4::AllocatorFields::label);
}
void CommandAllocatorDescriptor::setLabel(const NS::String* value) {
  metal4::AllocatorDescriptor::set(this, &metal4::AllocatorFields::label,
                                   api::copied<api::String>(value));
}

}  // namespace MTL4
