#include <cstdlib>

#include "commands.hpp"
#include "runtime/device_selection.hpp"
#include "support/report.hpp"

namespace ingot::tools {

int listDevices() {
  const auto chosen = runtime::defaultDevice();
  const auto gpus = runtime::cudaDevices();
  std::vector<DeviceId> ids = gpus.value_or(std::vector<DeviceId>());
  ids.push_back({DeviceId::Kind::Cpu});

  for (const DeviceId id : ids) {
    const auto device = runtime::openDevice(id);
    if (!device) {
      fmt::print("{:<8}unavailable: {}\n", id.name(), device.error().message);
      continue;
    }
    const hal::DeviceInfo& info = (*device)->info();
    fmt::print("{:<8}{}, {:.1f} GiB{}\n", id.name(), info.name,
               static_cast<double>(info.memoryBytes) / (1 << 30),
               chosen && *chosen == *device ? " (default)" : "");
  }
  if (!gpus) fmt::print("{:<8}unavailable: {}\n", "cuda", gpus.error().message);
  if (!chosen) report("{}", chosen.error().message);
  return chosen ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace ingot::tools
