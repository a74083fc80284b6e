#pragma once

#include "../Foundation/Foundation.hpp"
#include "../dispatch/dispatch.h"

struct dispatch_queue_s;

namespace MTL {

class Device;
class SharedEvent;

using SharedEventNotificationFunction = std::function<void(SharedEvent*, uint64_t value)>;
#ifdef __BLOCKS__
using SharedEventNotificationBlock = void (^)(SharedEvent*, uint64_t value);
#endif

// A counter for which queues wait. It starts at zero, and a signal that would not raise it has no
// effect.
class INGOT_PROTOCOL Event : public NS::Referencing<Event> {
 public:
  // This is nil for a shared event, which any device may use.
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);
};

// Runs notifications on its dispatch queue. Unless it is given one, it makes a serial queue.
class INGOT_API SharedEventListener : public NS::Referencing<SharedEventListener> {
 public:
  static SharedEventListener* sharedListener();
  static SharedEventListener* alloc();
  SharedEventListener* init();
  SharedEventListener* init(dispatch_queue_s* dispatchQueue) INGOT_OBJC("initWithDispatchQueue:");
#ifdef OS_OBJECT_USE_OBJC
  SharedEventListener* init(dispatch_queue_t dispatchQueue) {
    return init((__bridge dispatch_queue_s*)dispatchQueue);
  }
#endif

  dispatch_queue_s* dispatchQueue() const;
};

// Names a shared event within its own process.
class INGOT_API SharedEventHandle : public NS::Referencing<SharedEventHandle> {
 public:
  NS::String* label() const;
};

// An event that the host, and the queues of any device, may also signal and wait for.
class INGOT_PROTOCOL SharedEvent : public NS::Referencing<SharedEvent, Event> {
 public:
  uint64_t signaledValue() const;
  void setSignaledValue(uint64_t signaledValue);

  SharedEventHandle* newSharedEventHandle();

  // This gives false if the time ran out.
  bool waitUntilSignaledValue(uint64_t value, uint64_t milliseconds)
      INGOT_OBJC("waitUntilSignaledValue:timeoutMS:");
  void notifyListener(const SharedEventListener* listener, uint64_t value,
                      const NS::Handler<SharedEvent*, uint64_t>& function)
      INGOT_OBJC("notifyListener:atValue:block:");
};

}  // namespace MTL
