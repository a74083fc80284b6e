#pragma once

#include <cstddef>
#include <map>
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

// The values of the constants that the function declares. Others are ignored.
Result<std::vector<abi::ConstantValue>> resolveConstants(const abi::FunctionInfo& function,
                                                         const ConstantValues& values);

// The same function, with the indices of the arguments that its constants place.
Result<abi::SpecializedFunction> withResolvedBindings(abi::SpecializedFunction function);

}  // namespace ingot::runtime
