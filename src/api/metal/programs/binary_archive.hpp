#pragma once

#include <Metal/MTLBinaryArchive.hpp>
#include <memory>

#include "api/metal/device.hpp"
#include "runtime/programs/archive.hpp"

namespace ingot::api {

class BinaryArchive final : public Implements<MTL::BinaryArchive, DeviceObject> {
 public:
  BinaryArchive(Device& device, std::shared_ptr<runtime::Archive> core)
      : Implements(device), core(std::move(core)) {}

  const std::shared_ptr<runtime::Archive> core;
};

}  // namespace ingot::api
