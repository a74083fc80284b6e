#include "api/metal/memory/resource.hpp"

#include "api/metal/errors.hpp"

namespace ingot::api {
namespace {

// ResourceOptions holds three enums, in four bits each.
constexpr int kStorageShift = 4;
constexpr int kHazardShift = 8;
constexpr MTL::ResourceOptions kFieldMask = 0xF;

}  // namespace

Resource::Resource(Device& device, std::shared_ptr<runtime::Buffer> core,
                   MTL::ResourceOptions options)
    : Implements(device), core(std::move(core)), options(options) {
  if (hazardModeOf(options) == MTL::HazardTrackingModeUntracked) this->core->stopTrackingHazards();
}

Resource::~Resource() {
  if (!checksApi() || unretainedUse.load().expired()) return;
  reportMisuse(
      "use-after-free",
      fmt::format("{} is released while a command buffer with unretained references uses it",
                  core->describe()));
}

Result<std::byte*> Resource::contents() const {
  if (storageModeOf(options) == MTL::StorageModePrivate) {
    return fail(ErrorKind::InvalidArgument, "{} is private, so the host cannot reach it",
                core->describe());
  }
  return core->contents();
}

void Resource::setLabel(const NS::String* text) {
  DeviceObject::setLabel(text);
  core->setLabel(textOf(text));
}

MTL::PurgeableState Resource::setPurgeableState(MTL::PurgeableState state) {
  MTL::PurgeableState before = purgeableUnit().purgeableState_;
  if (state == MTL::PurgeableStateKeepCurrent) return before;
  if (&purgeableUnit() != this) {
    report("setPurgeableState: {} has the state of its heap or its parent", core->describe());
    return before;
  }
  if (state == MTL::PurgeableStateEmpty) isAnyPurged_ = true;
  // Contents that were discarded stay so until the buffer is made non-volatile.
  while (!(before == MTL::PurgeableStateEmpty && state == MTL::PurgeableStateVolatile) &&
         !purgeableState_.compare_exchange_weak(before, state)) {
  }
  return before;
}

Status Resource::checkOwnState() {
  if (purgeableUnit().purgeableState_.load(std::memory_order_relaxed) != MTL::PurgeableStateEmpty)
    return {};
  return fail(ErrorKind::InvalidArgument,
              "{} is purged: set PurgeableStateNonVolatile before using it", core->describe());
}

void Resource::expectManaged(const char* call) const {
  if (checksApi() && storageModeOf(options) != MTL::StorageModeManaged)
    reportMisuse("api-misuse", fmt::format("{}: {} is not managed", call, core->describe()));
}

MTL::CPUCacheMode cacheModeOf(MTL::ResourceOptions options) {
  return static_cast<MTL::CPUCacheMode>(options & kFieldMask);
}

MTL::StorageMode storageModeOf(MTL::ResourceOptions options) {
  return static_cast<MTL::StorageMode>((options >> kStorageShift) & kFieldMask);
}

MTL::HazardTrackingMode hazardModeOf(MTL::ResourceOptions options) {
  return static_cast<MTL::HazardTrackingMode>((options >> kHazardShift) & kFieldMask);
}

MTL::ResourceOptions resourceOptionsOf(MTL::CPUCacheMode cache, MTL::StorageMode storage,
                                       MTL::HazardTrackingMode hazards) {
  return cache | storage << kStorageShift | hazards << kHazardShift;
}

}  // namespace ingot::api

namespace api = ingot::api;

namespace MTL {

NS::UInteger Allocation::allocatedSize() const {
  const auto* resource = dynamic_cast<api::Resource*>(api::unwrap<api::Object>(this));
  return resource != nullptr ? resource->allocatedSize() : 0;
}

Device* Resource::device() const { return api::DeviceObject::deviceOf(this); }
NS::String* Resource::label() const { return api::DeviceObject::labelOf(this); }

void Resource::setLabel(const NS::String* label) {
  INGOT_SELF(api::Resource);
  self.setLabel(label);
}

PurgeableState Resource::setPurgeableState(PurgeableState state) {
  INGOT_SELF(api::Resource, PurgeableState(0));
  return self.setPurgeableState(state);
}

ResourceOptions Resource::resourceOptions() const {
  INGOT_SELF(api::Resource, 0);
  return self.options;
}

CPUCacheMode Resource::cpuCacheMode() const { return api::cacheModeOf(resourceOptions()); }

StorageMode Resource::storageMode() const { return api::storageModeOf(resourceOptions()); }

HazardTrackingMode Resource::hazardTrackingMode() const {
  INGOT_SELF(api::Resource, {});
  const HazardTrackingMode mode = api::hazardModeOf(self.options);
  return mode == HazardTrackingModeDefault ? HazardTrackingModeTracked : mode;
}

}  // namespace MTL
