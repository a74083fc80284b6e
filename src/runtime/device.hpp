#pragma once

#include <memory>
#include <string>

#include "hal/device.hpp"
#include "runtime/memory/allocation_map.hpp"
#include "runtime/registry.hpp"

namespace ingot::runtime {

class Pipeline;
class Texture;

// As INGOT_DEVICE names it.
struct DeviceId {
  enum class Kind { Cpu, Cuda };

  Kind kind = Kind::Cpu;
  unsigned ordinal = 0;

  std::string name() const { return kind == Kind::Cpu ? "cpu" : fmt::format("cuda:{}", ordinal); }
  friend auto operator<=>(const DeviceId&, const DeviceId&) = default;
};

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

 private:
  DeviceId id_;
  std::unique_ptr<hal::Device> backend_;
  AllocationMap allocations_;
  Registry<Pipeline> pipelines_;
  Registry<Texture> textures_;
};

}  // namespace ingot::runtime
