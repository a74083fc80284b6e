#include "runtime/device_selection.hpp"

#include <charconv>
#include <map>
#include <mutex>

#include "backends/cpu/cpu_device.hpp"
#include "backends/cuda/cuda_device.hpp"
#include "support/report.hpp"
#include "support/settings.hpp"

namespace ingot::runtime {
namespace {

Result<DeviceId> parseDeviceId(std::string_view text) {
  constexpr std::string_view kPrefix = "cuda:";
  if (text == "cpu") return DeviceId{};
  DeviceId id{DeviceId::Kind::Cuda};
  if (text == "cuda") return id;
  if (text.starts_with(kPrefix)) {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + kPrefix.size(), end, id.ordinal);
    if (error == std::errc() && stop == end) return id;
  }
  return fail(ErrorKind::InvalidArgument, "INGOT_DEVICE is \"{}\": expected cpu, cuda or cuda:N",
              text);
}

}  // namespace

Result<std::vector<DeviceId>> cudaDevices() {
  INGOT_LET(count, cuda::deviceCount());
  if (count == 0) return fail(ErrorKind::NotFound, "the NVIDIA driver finds no GPU");
  std::vector<DeviceId> ids(count, {DeviceId::Kind::Cuda});
  for (unsigned ordinal = 0; ordinal < count; ++ordinal) ids[ordinal].ordinal = ordinal;
  return ids;
}

Result<std::vector<DeviceId>> selectedDevices() {
  const auto text = setting("INGOT_DEVICE");
  if (!text) {
    auto ids = cudaDevices().value_or(std::vector<DeviceId>());
    ids.push_back({DeviceId::Kind::Cpu});
    return ids;
  }
  INGOT_LET(id, parseDeviceId(*text));
  if (id.kind == DeviceId::Kind::Cuda) {
    const auto gpus = cudaDevices();
    if (!gpus) {
      return fail(ErrorKind::NotFound, "INGOT_DEVICE is \"{}\", but CUDA is not available: {}",
                  *text, gpus.error().message);
    }
    if (id.ordinal >= gpus->size()) {
      return fail(ErrorKind::NotFound, "INGOT_DEVICE is \"{}\", but the last GPU is {}", *text,
                  gpus->back().name());
    }
  }
  return std::vector{id};
}

Result<Device*> openDevice(DeviceId id) {
  static std::mutex mutex;
  static auto& devices = *new std::map<DeviceId, Device>;
  const std::scoped_lock lock(mutex);
  if (const auto found = devices.find(id); found != devices.end()) return &found->second;

  auto backend = id.kind == DeviceId::Kind::Cpu ? cpu::openDevice() : cuda::openDevice(id.ordinal);
  if (!backend) {
    return fail(backend.error().kind, "cannot open the {} device: {}", id.name(),
                backend.error().message);
  }
  return &devices.try_emplace(id, id, std::move(*backend)).first->second;
}

Result<Device*> openReferenceDevice() {
  static const auto& device = *new auto(
      cpu::openDevice(/*forcesReference=*/true).map([](std::unique_ptr<hal::Device> backend) {
        return new Device({}, std::move(backend));
      }));
  return device;
}

Result<Device*> defaultDevice() {
  INGOT_LET(ids, selectedDevices());
  for (size_t i = 0; i + 1 < ids.size(); ++i) {
    const auto device = openDevice(ids[i]);
    if (device) return device;
    report("{}", device.error().message);
  }
  return openDevice(ids.back());
}

}  // namespace ingot::runtime
