#pragma once

#include <Metal/MTLCommandQueue.hpp>
#include <memory>

#include "api/metal/commands/log_state.hpp"
#include "api/metal/memory/residency_set.hpp"
#include "runtime/commands/queue.hpp"

namespace ingot::api {

// A queue of Metal 3 or of Metal 4.
class Queue : public DeviceObject {
 public:
  Queue(Device& device, std::shared_ptr<runtime::Queue> core)
      : DeviceObject(device), core(std::move(core)) {}

  void setLabel(const NS::String* text) override {
    DeviceObject::setLabel(text);
    core->setLabel(textOf(text));
  }

  const std::shared_ptr<runtime::Queue> core;
  ResidencySets residencySets;
  Ref<LogState> logState;  // Only Metal 3's have one.
};

using CommandQueue = Implements<MTL::CommandQueue, Queue>;

}  // namespace ingot::api
