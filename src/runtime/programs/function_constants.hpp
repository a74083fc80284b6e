#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "abi/recipe.hpp"
#include "support/result.hpp"

namespace ingot::runtime {

// Values for function constants, given before it is known which function they are for.
struct ConstantValues {
  struct Value {
    abi::DataType dataType;
    std::vector<std::byte> bytes;
  };

  std::map<uint64_t, Value> byIndex;
  std::map<std::string, Value> byName;  // These win over the others.
};

// The values of the declared constants. Others are ignored. `owner` names their code in an error.
Result<std::vector<abi::ConstantValue>> resolveConstants(
    std::span<const abi::FunctionConstant> declared, std::string_view owner,
    const ConstantValues& values);

// The same function, with the indices of the arguments that its constants place.
Result<abi::SpecializedFunction> withResolvedBindings(abi::SpecializedFunction function);

}  // namespace ingot::runtime
