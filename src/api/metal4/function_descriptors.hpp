#pragma once

#include <Metal/MTL4BinaryFunction.hpp>
#include <Metal/MTL4BinaryFunctionDescriptor.hpp>

#include "api/metal/programs/function_descriptor.hpp"
#include "runtime/programs/kernel_store.hpp"

namespace ingot::api::metal4 {

class FunctionDescriptor : public Implements<MTL4::FunctionDescriptor> {
 public:
  // The same function in Metal 3's terms.
  struct Request {
    Ref<Library> library;
    FunctionDescriptorFields fields;
  };

  virtual Result<Request> request() const = 0;

  Result<Ref<Function>> newFunction() const;
};

struct BinaryFunctionFields {
  Part<FunctionDescriptor> functionDescriptor;
  Ref<String> name;
  MTL4::BinaryFunctionOptions options = MTL4::BinaryFunctionOptionNone;
};
using BinaryFunctionDescriptor = Box<MTL4::BinaryFunctionDescriptor, BinaryFunctionFields>;

class BinaryFunction final : public Implements<MTL4::BinaryFunction> {
 public:
  static Result<Ref<BinaryFunction>> create(const BinaryFunctionFields& fields,
                                            const runtime::ArchiveLookup& lookup);

  Ref<Function> function;
};

// The functions of an array of BinaryFunction objects.
Result<std::vector<Ref<Function>>> binaryFunctionsOf(const Ref<Array>& array, const char* property);

}  // namespace ingot::api::metal4
