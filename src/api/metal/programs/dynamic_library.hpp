#pragma once

#include <Metal/MTLDynamicLibrary.hpp>

#include "api/foundation/collections.hpp"
#include "api/metal/device.hpp"
#include "runtime/programs/dynamic_library.hpp"

namespace ingot::api {

class DynamicLibrary final : public Implements<MTL::DynamicLibrary, DeviceObject> {
 public:
  DynamicLibrary(Device& device, std::shared_ptr<const runtime::DynamicLibrary> core)
      : Implements(device),
        core(std::move(core)),
        installName(makeString(this->core->installName)) {}

  const std::shared_ptr<const runtime::DynamicLibrary> core;
  const Ref<String> installName;
};

Result<runtime::LibraryList> dynamicLibrariesOf(const Ref<Array>& array, const char* property);

}  // namespace ingot::api
