#include "runtime/programs/function_constants.hpp"

#include <algorithm>

#include "runtime/programs/compilation.hpp"

namespace ingot::runtime {
namespace {

using abi::DataType;

DataType withoutSign(DataType type) {
  auto shape = abi::numericShape(type);
  if (!shape) return type;
  switch (shape->scalar) {
    case DataType::Char: shape->scalar = DataType::UChar; break;
    case DataType::Short: shape->scalar = DataType::UShort; break;
    case DataType::Int: shape->scalar = DataType::UInt; break;
    case DataType::Long: shape->scalar = DataType::ULong; break;
    default: break;
  }
  return abi::numericType(*shape);
}

const ConstantValues::Value* find(const ConstantValues& values,
                                  const abi::FunctionConstant& constant) {
  if (const auto named = values.byName.find(constant.name); named != values.byName.end()) {
    return &named->second;
  }
  const auto numbered = values.byIndex.find(constant.index);
  return numbered != values.byIndex.end() ? &numbered->second : nullptr;
}

}  // namespace

Result<std::vector<abi::ConstantValue>> resolveConstants(
    std::span<const abi::FunctionConstant> declared, std::string_view owner,
    const ConstantValues& values) {
  std::vector<abi::ConstantValue> resolved;
  for (const abi::FunctionConstant& constant : declared) {
    const ConstantValues::Value* value = find(values, constant);
    if (value == nullptr) continue;
    if (withoutSign(value->dataType) != withoutSign(constant.dataType)) {
      return fail(ErrorKind::Compile,
                  "function constant {} (index {}) of {} has type {}, but its value has type {}",
                  constant.name, constant.index, owner, abi::nameOf(constant.dataType),
                  abi::nameOf(value->dataType));
    }
    resolved.push_back({constant.index, constant.dataType, value->bytes});
  }
  return resolved;
}

Result<abi::SpecializedFunction> withResolvedBindings(abi::SpecializedFunction function) {
  if (std::ranges::none_of(function.code->info.bindings, &abi::Binding::hasComputedIndex))
    return function;
  INGOT_LET(compiler, theCompiler());
  INGOT_LET(bindings, compiler->resolveBindings(function));
  auto resolved = std::make_shared<abi::FunctionCode>(*function.code);
  resolved->info.bindings = std::move(bindings);
  function.code = std::move(resolved);
  return function;
}

}  // namespace ingot::runtime
