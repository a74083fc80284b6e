#pragma once

#include <Metal/MTL4Archive.hpp>
#include <Metal/MTL4PipelineDataSetSerializer.hpp>

#include "api/metal/device.hpp"
#include "runtime/programs/archive.hpp"
#include "support/mutex.hpp"

namespace ingot::api::metal4 {

// Its file is a Metal 3 binary archive's.
class Archive final : public Implements<MTL4::Archive, DeviceObject> {
 public:
  Archive(Device& device, std::shared_ptr<const runtime::Archive> core)
      : Implements(device), core(std::move(core)) {}

  const std::shared_ptr<const runtime::Archive> core;
};

// Safe to use from many threads.
class PipelineDataSetSerializer final : public Implements<MTL4::PipelineDataSetSerializer> {
 public:
  explicit PipelineDataSetSerializer(bool capturesBinaries) : capturesBinaries_(capturesBinaries) {}

  void capture(const abi::KernelRecipe& recipe);
  void capture(const abi::SpecializedFunction& function);

  // If it fails, what was captured is kept.
  Status flush(const NS::URL* url);

 private:
  const bool capturesBinaries_;
  Mutex mutex_;
  std::vector<abi::KernelRecipe> recipes_;
  std::vector<abi::SpecializedFunction> functions_;
};

}  // namespace ingot::api::metal4
