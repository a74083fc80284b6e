#pragma once

#include "MTLResource.hpp"

namespace MTL {

class Device;

enum CounterSampleBufferError : NS::Integer {
  CounterSampleBufferErrorOutOfMemory = 0,
  CounterSampleBufferErrorInvalid = 1,
  CounterSampleBufferErrorInternal = 2,
};
extern INGOT_API NS::String* const CounterErrorDomain INGOT_TEXT("MTLCounterErrorDomain");

// A sample holds this if its command buffer failed.
inline constexpr NS::UInteger CounterErrorValue = NS::UIntegerMax;
inline constexpr NS::UInteger CounterDontSample = NS::UIntegerMax;

// As on Apple's GPUs, a device has the timestamp set alone. Programs name the rest to look for
// them.
using CommonCounterSet = NS::String*;
extern INGOT_API NS::String* const CommonCounterSetTimestamp INGOT_TEXT("timestamp");
extern INGOT_API NS::String* const CommonCounterSetStageUtilization INGOT_TEXT("stageutilization");
extern INGOT_API NS::String* const CommonCounterSetStatistic INGOT_TEXT("statistic");

using CommonCounter = NS::String*;
extern INGOT_API NS::String* const CommonCounterTimestamp INGOT_TEXT("GPUTimestamp");
extern INGOT_API NS::String* const CommonCounterTessellationInputPatches
    INGOT_TEXT("TessellationInputPatches");
extern INGOT_API NS::String* const CommonCounterVertexInvocations INGOT_TEXT("VertexInvocations");
extern INGOT_API NS::String* const CommonCounterPostTessellationVertexInvocations
    INGOT_TEXT("PostTessellationVertexInvocations");
extern INGOT_API NS::String* const CommonCounterClipperInvocations INGOT_TEXT("ClipperInvocations");
extern INGOT_API NS::String* const CommonCounterClipperPrimitivesOut
    INGOT_TEXT("ClipperPrimitivesOut");
extern INGOT_API NS::String* const CommonCounterFragmentInvocations
    INGOT_TEXT("FragmentInvocations");
extern INGOT_API NS::String* const CommonCounterFragmentsPassed INGOT_TEXT("FragmentsPassed");
extern INGOT_API NS::String* const CommonCounterComputeKernelInvocations
    INGOT_TEXT("ComputeKernelInvocations");
extern INGOT_API NS::String* const CommonCounterTotalCycles INGOT_TEXT("TotalCycles");
extern INGOT_API NS::String* const CommonCounterVertexCycles INGOT_TEXT("VertexCycles");
extern INGOT_API NS::String* const CommonCounterTessellationCycles INGOT_TEXT("TessellationCycles");
extern INGOT_API NS::String* const CommonCounterPostTessellationVertexCycles
    INGOT_TEXT("PostTessellationVertexCycles");
extern INGOT_API NS::String* const CommonCounterFragmentCycles INGOT_TEXT("FragmentCycles");
extern INGOT_API NS::String* const CommonCounterRenderTargetWriteCycles
    INGOT_TEXT("RenderTargetWriteCycles");

#pragma pack(push, 1)
struct CounterResultTimestamp {
  uint64_t timestamp;
};

struct CounterResultStageUtilization {
  uint64_t totalCycles;
  uint64_t vertexCycles;
  uint64_t tessellationCycles;
  uint64_t postTessellationVertexCycles;
  uint64_t fragmentCycles;
  uint64_t renderTargetCycles;
};

struct CounterResultStatistic {
  uint64_t tessellationInputPatches;
  uint64_t vertexInvocations;
  uint64_t postTessellationVertexInvocations;
  uint64_t clipperInvocations;
  uint64_t clipperPrimitivesOut;
  uint64_t fragmentInvocations;
  uint64_t fragmentsPassed;
  uint64_t computeKernelInvocations;
};
#pragma pack(pop)

class INGOT_PROTOCOL Counter : public NS::Referencing<Counter> {
 public:
  NS::String* name() const;
};

class INGOT_PROTOCOL CounterSet : public NS::Referencing<CounterSet> {
 public:
  NS::String* name() const;
  NS::Array* counters() const INGOT_OF(Counter);
};

class INGOT_API CounterSampleBufferDescriptor : public NS::Copying<CounterSampleBufferDescriptor> {
 public:
  static CounterSampleBufferDescriptor* alloc();
  CounterSampleBufferDescriptor* init();

  CounterSet* counterSet() const;
  void setCounterSet(const CounterSet* counterSet);
  NS::String* label() const;
  void setLabel(const NS::String* label);
  NS::UInteger sampleCount() const;
  void setSampleCount(NS::UInteger sampleCount);
  StorageMode storageMode() const;
  void setStorageMode(StorageMode storageMode);
};

// Holds the timestamps that encoders take, in nanoseconds on CLOCK_MONOTONIC.
class INGOT_PROTOCOL CounterSampleBuffer : public NS::Referencing<CounterSampleBuffer> {
 public:
  Device* device() const;
  NS::String* label() const;
  NS::UInteger sampleCount() const;

  // Only a blit encoder can resolve a private sample buffer.
  NS::Data* resolveCounterRange(NS::Range range) INGOT_OBJC("resolveCounterRange:");
};

}  // namespace MTL
