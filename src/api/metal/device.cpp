// A device's identity and limits. Its `new` methods are beside the classes that they make.
#include "api/metal/device.hpp"

#include <map>

#include "api/foundation/collections.hpp"
#include "api/metal/errors.hpp"
#include "runtime/device_selection.hpp"
#include "support/host_limits.hpp"
#include "support/mutex.hpp"
#include "trace/annotations.hpp"

namespace ingot::api {
namespace {

// Programs choose their kernels by the architecture and the families. These are an M1's, unless the
// user asks for those of an M5, the first with hardware for tensors.
bool posesAsM5() { return Config::initial().gpuFamily == Config::kApple10; }

Ref<Device> deviceFor(runtime::Device* core) {
  static Mutex mutex;
  static auto& devices = *new std::map<runtime::Device*, Ref<Device>>;
  const std::scoped_lock lock(mutex);
  Ref<Device>& device = devices[core];
  if (!device) device = make<Device>(*core);
  return device;
}

Status addSelectedDevices(Array& devices) {
  INGOT_LET(ids, runtime::selectedDevices());
  for (const DeviceId id : ids) {
    if (const auto core = runtime::openDevice(id)) {
      devices.elements.emplace_back(deviceFor(*core));
    } else {
      report("CopyAllDevices: {}", core.error().message);
    }
  }
  return {};
}

bool isGpu(const Device& device) { return device.core.id().kind != DeviceId::Kind::Cpu; }

// Programs size their work by the last letter, which is that of a base chip or of an Ultra.
std::string architectureOf(DeviceId id) {
  return fmt::format("applegpu_g{}{}", posesAsM5() ? 17 : 13,
                     id.kind == DeviceId::Kind::Cpu ? 'g' : 'd');
}

// llama.cpp goes by the name alone, and its tensor kernels are its faster ones on the CPU.
std::string nameOf(const runtime::Device& core) {
  const bool isCpu = core.id().kind == DeviceId::Kind::Cpu;
  const bool hasTensors = Config::initial().gpuFamily >= Config::kMetal4;
  return core.info().name + (posesAsM5() || (isCpu && hasTensors) ? " (as Apple M5)" : "");
}

}  // namespace

Device::Device(runtime::Device& core)
    : core(core),
      name(makeString(nameOf(core))),
      architecture(make<Architecture>(ArchitectureFields{makeString(architectureOf(core.id()))})) {
  makeImmortal();
}

void DeviceObject::setLabel(const NS::String* text) {
  label = copied<String>(text);
  if (!trace::usesNvtx()) return;
  profilerName_ = {};
  if (!label) return;
  profilerName_ = nvtx::Resource(trace::runtimeDomain(), nvtx::ResourceId::pointer(this),
                                 trace::withoutNuls(label->utf8));
}

std::string Device::describe() const {
  return fmt::format("{} {}: {}", Implements::describe(), core.id().name(), name->utf8);
}

}  // namespace ingot::api

namespace api = ingot::api;

namespace MTL {

Device* CreateSystemDefaultDevice() {
  return api::ownedOrReport("CreateSystemDefaultDevice",
                            ingot::runtime::defaultDevice().map(api::deviceFor));
}

NS::Array* CopyAllDevices() {
  auto devices = api::make<api::Array>();
  api::reportFailure("CopyAllDevices", api::addSelectedDevices(*devices));
  return owned(std::move(devices));
}

NS::Array* CopyAllDevicesWithObserver(NS::Object** observer,
                                      const NS::Handler<Device*, NS::String*>& /*handler*/) {
  if (observer != nullptr) *observer = NS::Array::array();
  return CopyAllDevices();
}

void RemoveDeviceObserver(const NS::Object* /*observer*/) {}

NS::String* Architecture::name() const {
  return api::Architecture::get(this, &api::ArchitectureFields::name);
}

NS::String* Device::name() const {
  INGOT_SELF(api::Device, nullptr);
  return borrowed(self.name);
}

Architecture* Device::architecture() const {
  INGOT_SELF(api::Device, nullptr);
  return borrowed(self.architecture);
}

uint64_t Device::registryID() const {
  INGOT_SELF(api::Device, 0);
  return api::isGpu(self) ? 2 + self.core.id().ordinal : 1;
}

DeviceLocation Device::location() const {
  INGOT_SELF(api::Device, {});
  return api::isGpu(self) ? DeviceLocationSlot : DeviceLocationBuiltIn;
}

NS::UInteger Device::locationNumber() const {
  INGOT_SELF(api::Device, 0);
  return self.core.id().ordinal;
}

bool Device::isHeadless() const {
  INGOT_SELF(api::Device, false);
  return true;
}

bool Device::isLowPower() const { return false; }
bool Device::isRemovable() const { return false; }

bool Device::supportsFamily(GPUFamily gpuFamily) {
  INGOT_SELF(api::Device, false);
  if (gpuFamily == GPUFamilyMetal4)
    return ingot::Config::initial().gpuFamily != ingot::Config::kMetal3;
  return (gpuFamily >= GPUFamilyApple1 &&
          gpuFamily <= (api::posesAsM5() ? GPUFamilyApple10 : GPUFamilyApple7)) ||
         (gpuFamily >= GPUFamilyCommon1 && gpuFamily <= GPUFamilyCommon3) ||
         gpuFamily == GPUFamilyMac1 || gpuFamily == GPUFamilyMac2 || gpuFamily == GPUFamilyMetal3;
}

bool Device::supportsFeatureSet(FeatureSet featureSet) {
  INGOT_SELF(api::Device, false);
  return featureSet >= FeatureSet_macOS_GPUFamily1_v1 &&
         featureSet <= FeatureSet_macOS_GPUFamily2_v1;
}

bool Device::shouldMaximizeConcurrentCompilation() const {
  INGOT_SELF(api::Device, false);
  return self.maximizesCompilation;
}

void Device::setShouldMaximizeConcurrentCompilation(bool shouldMaximizeConcurrentCompilation) {
  INGOT_SELF(api::Device);
  self.maximizesCompilation = shouldMaximizeConcurrentCompilation;
}

NS::UInteger Device::maximumConcurrentCompilationTaskCount() const {
  INGOT_SELF(api::Device, 0);
  return ingot::usableProcessors();
}

bool Device::supportsDynamicLibraries() const { return true; }
bool Device::supportsFunctionPointers() const { return true; }
bool Device::supportsRaytracing() const { return true; }
bool Device::supports32BitFloatFiltering() const { return true; }
bool Device::supportsBCTextureCompression() const { return false; }
bool Device::supportsTextureSampleCount(NS::UInteger sampleCount) { return sampleCount == 1; }
ReadWriteTextureTier Device::readWriteTextureSupport() const { return ReadWriteTextureTier2; }

ArgumentBuffersTier Device::argumentBuffersSupport() const {
  INGOT_SELF(api::Device, {});
  return ArgumentBuffersTier2;
}

// True of a GPU too, as far as a program can tell: shared buffers need no synchronising.
bool Device::hasUnifiedMemory() const {
  INGOT_SELF(api::Device, false);
  return true;
}

NS::UInteger Device::currentAllocatedSize() const {
  INGOT_SELF(api::Device, 0);
  return self.core.allocations().totalBytes() + self.core.backend().overheadBytes();
}

uint64_t Device::recommendedMaxWorkingSetSize() const {
  INGOT_SELF(api::Device, 0);
  return self.core.info().memoryBytes / 4 * 3;
}

NS::UInteger Device::maxBufferLength() const {
  INGOT_SELF(api::Device, 0);
  return self.core.maxBufferLength();
}

NS::UInteger Device::maxThreadgroupMemoryLength() const {
  INGOT_SELF(api::Device, 0);
  return ingot::abi::kMaxGroupMemory;
}

Size Device::maxThreadsPerThreadgroup() const {
  INGOT_SELF(api::Device, {});
  constexpr NS::UInteger kLimit = ingot::abi::kMaxThreadsPerGroup;
  return {kLimit, kLimit, kLimit};
}

}  // namespace MTL
