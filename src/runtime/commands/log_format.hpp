#pragma once

#include <span>
#include <string>
#include <string_view>

#include "abi/log.hpp"

namespace ingot::runtime {

// As printf, with OpenCL's vectors (`%v4hlf`). A conversion that takes no number, such as `%s`, or
// that has no value left, stays as it is written.
std::string formatLogMessage(std::string_view format, std::span<const abi::LogValue> values);

}  // namespace ingot::runtime
