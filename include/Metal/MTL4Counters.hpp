#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL4 {

enum CounterHeapType : NS::Integer {
  CounterHeapTypeInvalid = 0,
  CounterHeapTypeTimestamp = 1,
};

// This is only a hint, since every timestamp is precise.
enum TimestampGranularity : NS::Integer {
  TimestampGranularityRelaxed = 0,
  TimestampGranularityPrecise = 1,
};

#pragma pack(push, 1)
struct INGOT_TAG(MTL4TimestampHeapEntry) TimestampHeapEntry {
  uint64_t timestamp;
};
#pragma pack(pop)

class INGOT_API CounterHeapDescriptor : public NS::Copying<CounterHeapDescriptor> {
 public:
  static CounterHeapDescriptor* alloc();
  CounterHeapDescriptor* init();

  CounterHeapType type() const;
  void setType(CounterHeapType type);
  NS::UInteger count() const;
  void setCount(NS::UInteger count);
};

// Holds timestamps, in nanoseconds on CLOCK_MONOTONIC. Any thread may call any of its methods.
class INGOT_PROTOCOL CounterHeap : public NS::Referencing<CounterHeap> {
 public:
  NS::String* label() const;
  void setLabel(const NS::String* label);
  CounterHeapType type() const;
  NS::UInteger count() const;

  // An entry that is invalidated, or was never written, resolves to 0.
  void invalidateCounterRange(NS::Range range) INGOT_OBJC("invalidateCounterRange:");
  NS::Data* resolveCounterRange(NS::Range range) INGOT_OBJC("resolveCounterRange:");
};

}  // namespace MTL4
