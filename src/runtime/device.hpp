#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "hal/device.hpp"
#include "runtime/memory/allocation_map.hpp"
#include "runtime/registry.hpp"
#include "support/config.hpp"

namespace ingot::runtime {

class Pipeline;
class Texture;

// A device is never destroyed, so work still in flight when the process exits has nothing pulled
// from under it.
class Device {
 public:
  Device(DeviceId id, std::unique_ptr<hal::Device> backend)
      : id_(id), backend_(std::move(backend)) {}

  DeviceId id() const { return id_; }
  const hal::DeviceInfo& info() const { return backend_->info(); }
  uint64_t maxBufferLength() const { return info().memoryBytes; }

  hal::Device& backend() { return *backend_; }
  AllocationMap& allocations() { return allocations_; }
  Registry<Pipeline>& pipelines() { return pipelines_; }
  Registry<Texture>& textures() { return textures_; }

  std::atomic<unsigned>& queueCount() { return queueCount_; }

  // The least alignment, from 4 up, of the pointers that argument encoders have stored so far.
  uint32_t pointerAlignment() const { return abi::alignmentOf(encodedPointerBits_); }
  void noteEncodedPointer(uint64_t address) {
    if (address % 4 == 0) encodedPointerBits_ |= address;
  }

 private:
  DeviceId id_;
  std::unique_ptr<hal::Device> backend_;
  AllocationMap allocations_;
  Registry<Pipeline> pipelines_;
  Registry<Texture> textures_;
  std::atomic<unsigned> queueCount_ = 0;
  std::atomic<uint64_t> encodedPointerBits_ = 0;
};

}  // namespace ingot::runtime
