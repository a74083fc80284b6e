#pragma once

#include <Metal/MTLEvent.hpp>
#include <memory>

#include "api/metal/device.hpp"
#include "runtime/commands/event.hpp"

namespace ingot::api {

class Event : public Implements<MTL::Event, DeviceObject> {
 public:
  using Implements::Implements;

  virtual bool isShared() const { return false; }

  const std::shared_ptr<runtime::Event> core = std::make_shared<runtime::Event>();
};

// Fails for nil, and for an event that the device may not use.
Result<Event*> eventFor(const Device& user, const MTL::Event* handle);

}  // namespace ingot::api
