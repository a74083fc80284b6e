// Events, their listeners, and fences.
#include "api/metal/commands/event.hpp"

#include <algorithm>
#include <chrono>

#include "api/dispatch/queue.hpp"
#include "api/foundation/property.hpp"
#include "api/metal/errors.hpp"

namespace ingot::api {
namespace {

class SharedEvent final : public Implements<MTL::SharedEvent, Event> {
 public:
  using Implements::Implements;

  bool isShared() const override { return true; }
};

struct HandleFields {
  std::shared_ptr<hal::Semaphore> core;
  Ref<String> label;
};
using SharedEventHandle = Box<MTL::SharedEventHandle, HandleFields>;

class Listener final : public Implements<MTL::SharedEventListener> {
 public:
  Ref<dispatch::Queue> queue =
      make<dispatch::Queue>(dispatch::Queue::Kind::Serial, "ingot-listener");
};

}  // namespace

Status Fence::record(const MTL::Fence* handle, Use use, const Device& user,
                     runtime::Recording& recording) {
  if (handle == nullptr) return isNil("the fence");
  const Fence& fence = *unwrap<Fence>(handle);
  INGOT_TRY(fence.checkDevice(user, "the fence"));
  (recording.*use)(fence.core_);
  return {};
}

Result<Event*> eventFor(const Device& user, const MTL::Event* handle) {
  if (handle == nullptr) return isNil("the event");
  auto* event = unwrap<Event>(handle);
  if (!event->isShared()) INGOT_TRY(event->checkDevice(user, "the event"));
  return event;
}

}  // namespace ingot::api

namespace api = ingot::api;

namespace MTL {

Fence* Device::newFence() {
  INGOT_SELF(api::Device, nullptr);
  return owned(api::make<api::Fence>(self));
}

Device* Fence::device() const { return api::DeviceObject::deviceOf(this); }
NS::String* Fence::label() const { return api::DeviceObject::labelOf(this); }
void Fence::setLabel(const NS::String* label) { api::DeviceObject::setLabelOf(this, label); }

Event* Device::newEvent() {
  INGOT_SELF(api::Device, nullptr);
  return owned(api::make<api::Event>(self));
}

SharedEvent* Device::newSharedEvent() {
  INGOT_SELF(api::Device, nullptr);
  return owned(api::make<api::SharedEvent>(self));
}

SharedEvent* Device::newSharedEvent(const SharedEventHandle* sharedEventHandle) {
  INGOT_SELF(api::Device, nullptr);
  if (sharedEventHandle == nullptr) {
    api::reportFailure("newSharedEvent", api::isNil("the handle"));
    return nullptr;
  }
  const auto& [core, label] = api::unwrap<api::SharedEventHandle>(sharedEventHandle)->fields;
  auto event = api::make<api::SharedEvent>(self, core);
  event->setLabel(borrowed(label));
  return owned(std::move(event));
}

SharedEventHandle* SharedEvent::newSharedEventHandle() {
  INGOT_SELF(api::SharedEvent, nullptr);
  return owned(api::make<api::SharedEventHandle>(api::HandleFields{self.core, self.label}));
}

INGOT_OBJECT_GETTER(SharedEventHandle, NS::String, label)

Device* Event::device() const {
  INGOT_SELF(api::Event, nullptr);
  return self.isShared() ? nullptr : wrap(&self.device);
}
NS::String* Event::label() const { return api::DeviceObject::labelOf(this); }
void Event::setLabel(const NS::String* label) { api::DeviceObject::setLabelOf(this, label); }

uint64_t SharedEvent::signaledValue() const {
  INGOT_SELF(api::SharedEvent, 0);
  const uint64_t value = self.core->value();
  self.noteSeen(value);
  return value;
}

void SharedEvent::setSignaledValue(uint64_t signaledValue) {
  INGOT_SELF(api::SharedEvent);
  // Whoever it wakes may release the event.
  api::Ref(&self)->core->signal(signaledValue);
}

bool SharedEvent::waitUntilSignaledValue(uint64_t value, uint64_t milliseconds) {
  INGOT_SELF(api::SharedEvent, false);
  // Programs pass the largest number to mean for ever, which would overflow the clock.
  constexpr uint64_t kDecades = uint64_t{1} << 40;
  const auto deadline = std::chrono::steady_clock::now() +
                        std::chrono::milliseconds(std::min(milliseconds, kDecades));
  // The CPU device's kernels need the core that polling would take.
  const bool isReached = self.device.core.id().kind == ingot::DeviceId::Kind::Cpu
                             ? self.core->wait(value, deadline)
                             : self.core->waitEagerly(value, deadline);
  if (isReached) self.noteSeen(value);
  return isReached;
}

void SharedEvent::notifyListener(const SharedEventListener* listener, uint64_t value,
                                 const NS::Handler<SharedEvent*, uint64_t>& function) {
  INGOT_SELF(api::SharedEvent);
  if (listener == nullptr || !function) {
    api::reportFailure("notifyListener", api::isNil("the listener or the function"));
    return;
  }
  self.core->notify(value, [queue = api::unwrap<api::Listener>(listener)->queue,
                            event = api::Ref(&self), value, function] {
    queue->submit([event, value, function] {
      event->noteSeen(value);
      function(borrowed(event), value);
    });
  });
}

SharedEventListener* SharedEventListener::sharedListener() {
  static SharedEventListener* const shared = [] {
    auto listener = api::make<api::Listener>();
    listener->makeImmortal();
    return owned(std::move(listener));
  }();
  return shared;
}
SharedEventListener* SharedEventListener::alloc() { return owned(api::make<api::Listener>()); }
SharedEventListener* SharedEventListener::init() { return this; }

SharedEventListener* SharedEventListener::init(dispatch_queue_s* dispatchQueue) {
  INGOT_SELF(api::Listener, nullptr);
  if (dispatchQueue != nullptr) self.queue = api::Ref(&api::dispatch::Queue::at(dispatchQueue));
  return this;
}

dispatch_queue_s* SharedEventListener::dispatchQueue() const {
  INGOT_SELF(api::Listener, nullptr);
  return reinterpret_cast<dispatch_queue_s*>(borrowed(self.queue));
}

}  // namespace MTL
