#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {

class Device;
class SharedEvent;

using SharedEventNotificationFunction = std::function<void(SharedEvent*, uint64_t value)>;
#ifdef __BLOCKS__
using SharedEventNotificationBlock = void (^)(SharedEvent*, uint64_t value);
#endif

// A value that starts at zero. A signal that would not raise it has no effect.
class INGOT_API Event : public NS::Referencing<Event> {
 public:
  // Nil for a shared event, which any device may use.
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);
};

// Runs notifications one at a time, on a thread that is not the signaller's.
class INGOT_API SharedEventListener : public NS::Referencing<SharedEventListener> {
 public:
  static SharedEventListener* sharedListener();
  static SharedEventListener* alloc();
  SharedEventListener* init();
};

class INGOT_API SharedEvent : public NS::Referencing<SharedEvent, Event> {
 public:
  uint64_t signaledValue() const;
  void setSignaledValue(uint64_t signaledValue);

  // False if the time ran out.
  bool waitUntilSignaledValue(uint64_t value, uint64_t milliseconds);
  void notifyListener(const SharedEventListener* listener, uint64_t value,
                      const NS::Handler<SharedEvent*, uint64_t>& function);
};

}  // namespace MTL
