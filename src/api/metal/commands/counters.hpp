#pragma once

#include <Metal/MTLCounters.hpp>

#include "api/foundation/error.hpp"
#include "api/metal/device.hpp"
#include "runtime/commands/counters.hpp"

namespace ingot::api {

// A counter heap of Metal 4, or a sample buffer of Metal 3.
class CounterStore : public DeviceObject {
 public:
  CounterStore(Device& device, std::shared_ptr<runtime::Counters> core)
      : DeviceObject(device), core(std::move(core)) {}

  // For a command of the device. `what` names the argument.
  static Result<std::shared_ptr<runtime::Counters>> coreOf(const NS::Object* handle,
                                                           const Device& user, const char* what);

  // Nil, with the cause on stderr, for a bad range.
  NS::Data* resolve(NS::Range range) const;

  const std::shared_ptr<runtime::Counters> core;
};

class CounterSampleBuffer final : public Implements<MTL::CounterSampleBuffer, CounterStore> {
 public:
  using Implements::Implements;
  std::string describe() const override;

  bool isPrivate = false;
};

Ref<Error> counterError(const ingot::Error& error);

}  // namespace ingot::api
