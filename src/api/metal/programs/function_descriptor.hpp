#pragma once

#include <Metal/MTLFunctionDescriptor.hpp>

#include "api/foundation/property.hpp"
#include "api/metal/programs/function.hpp"
#include "api/metal/programs/function_constant_values.hpp"
#include "api/metal/programs/library.hpp"
#include "runtime/programs/kernel_store.hpp"

namespace ingot::api {

struct FunctionDescriptorFields {
  Ref<String> name;
  Ref<String> specializedName;
  Part<FunctionConstantValues> constantValues;
  MTL::FunctionOptions options = MTL::FunctionOptionNone;
  Ref<Array> binaryArchives;
};
using FunctionDescriptor = Box<MTL::FunctionDescriptor, FunctionDescriptorFields>;

Result<Ref<Function>> newFunction(Library& library, const FunctionDescriptorFields& fields);

// Of an array of BinaryArchive objects.
Result<runtime::ArchiveLookup> archiveLookup(const Ref<Array>& archives, bool failOnMiss);

}  // namespace ingot::api
