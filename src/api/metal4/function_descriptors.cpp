#include "api/metal4/function_descriptors.hpp"

#include <Metal/MTL4LibraryFunctionDescriptor.hpp>
#include <Metal/MTL4SpecializedFunctionDescriptor.hpp>

#include "api/metal/errors.hpp"
#include "api/metal/programs/compute_pipeline.hpp"

namespace ingot::api::metal4 {
namespace {

using Request = FunctionDescriptor::Request;

struct LibraryFunctionFields {
  Ref<Library> library;
  Ref<String> name;

  Result<Request> request() const {
    if (!library) return isNil("the function descriptor's library");
    return Request{library, {.name = name}};
  }
};

struct SpecializedFunctionFields {
  Part<FunctionDescriptor> functionDescriptor;
  Ref<String> specializedName;
  Part<FunctionConstantValues> constantValues;

  // The values that the inner descriptor gives stay as they are.
  Result<Request> request() const {
    if (!functionDescriptor) return isNil("the specialized function's functionDescriptor");
    INGOT_LET(inner, functionDescriptor->request());
    if (specializedName) inner.fields.specializedName = specializedName;
    if (!inner.fields.constantValues) {
      inner.fields.constantValues = constantValues;
    } else if (constantValues) {
      runtime::ConstantValues added = constantValues->fields;
      inner.fields.constantValues->fields.byIndex.merge(added.byIndex);
      inner.fields.constantValues->fields.byName.merge(added.byName);
    }
    return std::move(inner);
  }
};

template <class PublicHandle, class Fields>
class FunctionBox final : public Implements<PublicHandle, FunctionDescriptor> {
 public:
  explicit FunctionBox(Fields fields = {}) : fields(std::move(fields)) {}

  Object* copy() override { return new FunctionBox(fields); }
  Result<Request> request() const override { return fields.request(); }

  Fields fields;
};
using LibraryFunctionDescriptor =
    FunctionBox<MTL4::LibraryFunctionDescriptor, LibraryFunctionFields>;
using SpecializedFunctionDescriptor =
    FunctionBox<MTL4::SpecializedFunctionDescriptor, SpecializedFunctionFields>;

}  // namespace

Result<Ref<Function>> FunctionDescriptor::newFunction() const {
  INGOT_LET(wanted, request());
  return api::newFunction(*wanted.library, wanted.fields);
}

Result<Ref<BinaryFunction>> BinaryFunction::create(const BinaryFunctionFields& fields,
                                                   const runtime::ArchiveLookup& lookup) {
  if (!fields.functionDescriptor) return isNil("the binary function's functionDescriptor");
  INGOT_LET(wanted, fields.functionDescriptor->request());
  if (fields.name) wanted.fields.specializedName = fields.name;
  wanted.fields.options = MTL::FunctionOptionCompileToBinary;
  if ((fields.options & MTL4::BinaryFunctionOptionPipelineIndependent) != 0) {
    wanted.fields.options |= MTL::FunctionOptionPipelineIndependent;
  }
  INGOT_LET(function, api::newFunction(*wanted.library, wanted.fields));
  INGOT_LET(specialized, function->specializedVisible());
  INGOT_TRY(runtime::checkArchived(specialized, lookup));
  auto binary = make<BinaryFunction>();
  binary->function = std::move(function);
  return binary;
}

Result<std::vector<Ref<Function>>> binaryFunctionsOf(const Ref<Array>& array,
                                                     const char* property) {
  INGOT_LET(binaries, elementsOf<BinaryFunction>(array, property));
  std::vector<Ref<Function>> functions;
  functions.reserve(binaries.size());
  for (const Ref<BinaryFunction>& binary : binaries) functions.push_back(binary->function);
  return functions;
}

}  // namespace ingot::api::metal4

namespace MTL4 {

namespace api = ingot::api::metal4;

INGOT_ALLOC_INIT(LibraryFunctionDescriptor)
INGOT_OBJECT_PROPERTY(LibraryFunctionDescriptor, MTL::Library, library, setLibrary)
INGOT_OBJECT_PROPERTY(LibraryFunctionDescriptor, NS::String, name, setName)

INGOT_ALLOC_INIT(SpecializedFunctionDescriptor)
INGOT_OBJECT_PROPERTY(SpecializedFunctionDescriptor, FunctionDescriptor, functionDescriptor,
                      setFunctionDescriptor)
INGOT_OBJECT_PROPERTY(SpecializedFunctionDescriptor, NS::String, specializedName,
                      setSpecializedName)
INGOT_OBJECT_PROPERTY(SpecializedFunctionDescriptor, MTL::FunctionConstantValues, constantValues,
                      setConstantValues)

INGOT_ALLOC_INIT(BinaryFunctionDescriptor)
INGOT_OBJECT_PROPERTY(BinaryFunctionDescriptor, FunctionDescriptor, functionDescriptor,
                      setFunctionDescriptor)
INGOT_OBJECT_PROPERTY(BinaryFunctionDescriptor, NS::String, name, setName)
INGOT_VALUE_PROPERTY(BinaryFunctionDescriptor, BinaryFunctionOptions, options, setOptions)

namespace {

MTL::Function* functionOf(const BinaryFunction* binary) {
  return binary != nullptr ? borrowed(ingot::api::unwrap<api::BinaryFunction>(binary)->function)
                           : nullptr;
}

}  // namespace

NS::String* BinaryFunction::name() const { return functionOf(this)->name(); }
MTL::FunctionType BinaryFunction::functionType() const { return functionOf(this)->functionType(); }

}  // namespace MTL4

namespace MTL {

namespace api = ingot::api;

FunctionHandle* Device::functionHandle(const MTL4::BinaryFunction* function) {
  return functionHandle(MTL4::functionOf(function));
}

FunctionHandle* ComputePipelineState::functionHandle(const MTL4::BinaryFunction* function) {
  return functionHandle(MTL4::functionOf(function));
}

ComputePipelineState* ComputePipelineState::newComputePipelineStateWithBinaryFunctions(
    const NS::Array* additionalBinaryFunctions, NS::Error** error) {
  INGOT_SELF(api::ComputePipelineState, nullptr);
  const auto functions = api::metal4::binaryFunctionsOf(
      api::retained<api::Array>(additionalBinaryFunctions), "additionalBinaryFunctions");
  return ownedOrError(
      "newComputePipelineStateWithBinaryFunctions",
      functions.and_then([&](const auto& added) { return self.withBinaryFunctions(added); }),
      error);
}

}  // namespace MTL
