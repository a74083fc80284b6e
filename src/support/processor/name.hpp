#pragma once

#include <string>

namespace ingot {

// The processor's model, or its architecture where Linux names no model, as on arm64.
std::string processorName();

}  // namespace ingot
