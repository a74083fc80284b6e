#pragma once

#include <Metal/MTLResource.hpp>
#include <atomic>
#include <memory>

#include "api/metal/device.hpp"
#include "runtime/memory/buffer.hpp"

namespace ingot::api {

// Bytes that commands can name. A heap is one too.
class Resource : public Implements<MTL::Resource, DeviceObject> {
 public:
  Resource(Device& device, std::shared_ptr<runtime::Buffer> core, MTL::ResourceOptions options);
  ~Resource() override;

  // Fails for a private resource.
  Result<std::byte*> contents() const;
  void setLabel(const NS::String* text) override;

  virtual uint64_t allocatedSize() const { return core->size(); }

  // What holds the bytes: itself, its heap, or what it was made from.
  virtual Resource& purgeableUnit() { return backing ? backing->purgeableUnit() : *this; }
  // Returns the state before.
  MTL::PurgeableState setPurgeableState(MTL::PurgeableState state);
  Status checkNotPurged() {
    return isAnyPurged_.load(std::memory_order_relaxed) ? checkOwnState() : Status();
  }
  // For a call that Apple's validation layer allows only on a managed resource.
  void expectManaged(const char* call) const;

  const std::shared_ptr<runtime::Buffer> core;
  const MTL::ResourceOptions options;
  Ref<Resource> backing;  // The resource on whose bytes it was made, if any.

  // The serial number of the last command buffer to retain it, which need not do so again.
  std::atomic<uint64_t> lastRetainer = 0;
  // When the API is checked: lives while the last command buffer not to retain it has work left.
  std::atomic<std::weak_ptr<void>> unretainedUse;

 private:
  Status checkOwnState();

  // Until this is set, binding a resource need not fetch its state from memory.
  static inline std::atomic<bool> isAnyPurged_;
  std::atomic<MTL::PurgeableState> purgeableState_ = MTL::PurgeableStateNonVolatile;
};

MTL::CPUCacheMode cacheModeOf(MTL::ResourceOptions options);
MTL::StorageMode storageModeOf(MTL::ResourceOptions options);
MTL::HazardTrackingMode hazardModeOf(MTL::ResourceOptions options);
MTL::ResourceOptions resourceOptionsOf(MTL::CPUCacheMode cache, MTL::StorageMode storage,
                                       MTL::HazardTrackingMode hazards);

}  // namespace ingot::api
