#include "api/metal/programs/function_constant_values.hpp"

#include "api/metal/errors.hpp"

namespace ingot::api {
namespace {

// A type that is not numeric gets no bytes, and is refused when a function is specialised.
runtime::ConstantValues::Value readValue(const void* array, MTL::DataType type, size_t position) {
  const auto dataType = static_cast<abi::DataType>(type);
  const size_t size = abi::sizeOf(dataType);
  const auto* first = static_cast<const std::byte*>(array) + position * size;
  // The caller's three-component vector may lack the fourth's padding.
  const auto shape = abi::numericShape(dataType);
  const size_t given = shape && shape->rows == 3 && shape->columns == 1 ? size / 4 * 3 : size;
  std::vector<std::byte> bytes(first, first + given);
  bytes.resize(size);
  return {dataType, std::move(bytes)};
}

}  // namespace
}  // namespace ingot::api

namespace api = ingot::api;

namespace MTL {

FunctionConstantValues* FunctionConstantValues::alloc() {
  return owned(api::make<api::FunctionConstantValues>());
}
FunctionConstantValues* FunctionConstantValues::init() { return this; }

void FunctionConstantValues::setConstantValue(const void* value, DataType type,
                                              NS::UInteger index) {
  setConstantValues(value, type, {index, 1});
}

void FunctionConstantValues::setConstantValue(const void* value, DataType type,
                                              const NS::String* name) {
  INGOT_SELF(api::FunctionConstantValues);
  if (value == nullptr || name == nullptr) {
    api::reportFailure("setConstantValue", api::isNil(name == nullptr ? "the name" : "the value"));
    return;
  }
  self.fields.byName.insert_or_assign(api::textOf(name), api::readValue(value, type, 0));
}

void FunctionConstantValues::setConstantValues(const void* values, DataType type, NS::Range range) {
  INGOT_SELF(api::FunctionConstantValues);
  if (values == nullptr && range.length != 0) {
    ingot::report("setConstantValues: the value for index {} is nil", range.location);
    return;
  }
  for (NS::UInteger i = 0; i < range.length; ++i) {
    self.fields.byIndex.insert_or_assign(range.location + i, api::readValue(values, type, i));
  }
}

void FunctionConstantValues::reset() {
  INGOT_SELF(api::FunctionConstantValues);
  self.fields = {};
}

}  // namespace MTL
