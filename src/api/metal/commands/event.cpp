// Events, their listeners, and fences.
#include "api/metal/commands/event.hpp"

#include <Metal/MTLFence.hpp>
#include <deque>
#include <mutex>

#include "api/foundation/autorelease_pool.hpp"
#include "api/metal/errors.hpp"
#include "runtime/programs/background.hpp"

namespace ingot::api {
namespace {

using Fence = Implements<MTL::Fence, DeviceObject>;

class SharedEvent final : public Implements<MTL::SharedEvent, Event> {
 public:
  using Implements::Implements;

  bool isShared() const override { return true; }
};

class Listener final : public Implements<MTL::SharedEventListener> {
 public:
  void post(std::function<void()> notification) {
    {
      const std::scoped_lock lock(mutex_);
      pending_.push_back(std::move(notification));
      if (std::exchange(running_, true)) return;
    }
    runtime::runInBackground([self = Ref(this)] {
      while (const auto next = self->takeNext()) {
        const PoolScope pool;
        next();
      }
    });
  }

 private:
  std::function<void()> takeNext() {
    const std::scoped_lock lock(mutex_);
    running_ = !pending_.empty();
    if (!running_) return nullptr;
    std::function<void()> next = std::move(pending_.front());
    pending_.pop_front();
    return next;
  }

  std::mutex mutex_;
  std::deque<std::function<void()>> pending_;
  bool running_ = false;
};

}  // namespace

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

Device* Event::device() const {
  INGOT_SELF(api::Event, nullptr);
  return self.isShared() ? nullptr : wrap(&self.device);
}
NS::String* Event::label() const { return api::DeviceObject::labelOf(this); }
void Event::setLabel(const NS::String* label) { api::DeviceObject::setLabelOf(this, label); }

uint64_t SharedEvent::signaledValue() const {
  INGOT_SELF(api::SharedEvent, 0);
  return self.core->value();
}

void SharedEvent::setSignaledValue(uint64_t signaledValue) {
  INGOT_SELF(api::SharedEvent);
  // Whoever it wakes may release the event.
  api::Ref(&self)->core->signal(signaledValue);
}

bool SharedEvent::waitUntilSignaledValue(uint64_t value, uint64_t milliseconds) {
  INGOT_SELF(api::SharedEvent, false);
  return self.core->wait(value, milliseconds);
}

void SharedEvent::notifyListener(const SharedEventListener* listener, uint64_t value,
                                 const NS::Handler<SharedEvent*, uint64_t>& function) {
  INGOT_SELF(api::SharedEvent);
  if (listener == nullptr || !function) {
    api::reportFailure("notifyListener", api::isNil("the listener or the function"));
    return;
  }
  self.core->notify(value, [target = api::retained<api::Listener>(listener),
                            event = api::Ref(&self), value, function] {
    target->post([event, value, function] { function(borrowed(event), value); });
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

}  // namespace MTL
