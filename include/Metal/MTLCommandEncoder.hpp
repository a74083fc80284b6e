#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {

class Device;

using ResourceUsage = NS::UInteger;
enum : ResourceUsage {
  ResourceUsageRead = 1,
  ResourceUsageWrite = 1 << 1,
  ResourceUsageSample = 1 << 2,
};

using BarrierScope = NS::UInteger;
enum : BarrierScope {
  BarrierScopeBuffers = 1,
  BarrierScopeTextures = 1 << 1,
  BarrierScopeRenderTargets = 1 << 2,
};

using Stages = NS::UInteger;
enum : Stages {
  StageVertex = 1,
  StageFragment = 1 << 1,
  StageTile = 1 << 2,
  StageObject = 1 << 3,
  StageMesh = 1 << 4,
  StageResourceState = 1 << 26,
  StageDispatch = 1 << 27,
  StageBlit = 1 << 28,
  StageAccelerationStructure = 1 << 29,
  StageMachineLearning = 1 << 30,
  StageAll = NS::IntegerMax,
};

// Records commands in a command buffer, which has one open encoder at a time. Misuse of an encoder
// fails its command buffer, with an error that quotes the labels and the open debug groups.
class INGOT_PROTOCOL CommandEncoder : public NS::Referencing<CommandEncoder> {
 public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  void pushDebugGroup(const NS::String* string) INGOT_OBJC("pushDebugGroup:");
  void popDebugGroup();
  void insertDebugSignpost(const NS::String* string) INGOT_OBJC("insertDebugSignpost:");

  void barrierAfterQueueStages(Stages afterQueueStages, Stages beforeStages)
      INGOT_OBJC("barrierAfterQueueStages:beforeStages:");

  void endEncoding();
};

}  // namespace MTL
