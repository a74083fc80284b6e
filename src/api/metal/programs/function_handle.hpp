#pragma once

#include <Metal/MTLFunctionHandle.hpp>

#include "abi/neutral_code.hpp"
#include "api/metal/device.hpp"

namespace ingot::api {

// It means the same in every pipeline that links a function of its name.
class FunctionHandle final : public Implements<MTL::FunctionHandle, DeviceObject> {
 public:
  FunctionHandle(Device& device, std::string_view name, MTL::FunctionType type)
      : Implements(device), name(makeString(name)), id(abi::functionId(name)), type(type) {}

  const Ref<String> name;
  const uint64_t id;
  const MTL::FunctionType type;
};

}  // namespace ingot::api
