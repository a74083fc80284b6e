#pragma once

#include <Metal/MTLFunctionConstantValues.hpp>

#include "api/foundation/box.hpp"
#include "runtime/programs/function_constants.hpp"

namespace ingot::api {

using FunctionConstantValues = Box<MTL::FunctionConstantValues, runtime::ConstantValues>;

}  // namespace ingot::api
