#pragma once

#include <Metal/MTLLibrary.hpp>
#include <memory>

#include "api/foundation/collections.hpp"
#include "api/metal/device.hpp"
#include "compiler/compiler.hpp"
#include "runtime/programs/dynamic_library.hpp"

namespace ingot::api {

// From a source or from a file.
class Library final : public Implements<MTL::Library, DeviceObject> {
 public:
  Library(Device& device, std::shared_ptr<compiler::Library> core);

  const std::shared_ptr<compiler::Library> core;
  const Ref<Array> functionNames = make<Array>();

  // These are constant once the caller has the library.
  MTL::LibraryType type = MTL::LibraryTypeExecutable;
  Ref<String> installName;
  runtime::Dependencies dependencies;
  NS::UInteger maxThreadsPerGroup = 0;
  MTL::Size requiredGroupSize{0, 0, 0};
};

}  // namespace ingot::api
