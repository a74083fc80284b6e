#pragma once

#include <vector>

#include "runtime/device.hpp"

namespace ingot::runtime {

// Fails, saying why, if there is no NVIDIA GPU to use.
Result<std::vector<DeviceId>> cudaDevices();

// The one device that INGOT_DEVICE names; if it is unset, the GPUs and then the CPU. A driver that
// is there but cannot be used is reported on stderr.
Result<std::vector<DeviceId>> selectedDevices();

// The same object on every call for one id. It keeps the settings of the first.
Result<Device*> openDevice(DeviceId id);

// A second CPU device, which runs kernels thread by thread.
Result<Device*> openReferenceDevice();

// The first selected device that opens. Those passed over are reported on stderr.
Result<Device*> defaultDevice();

}  // namespace ingot::runtime
