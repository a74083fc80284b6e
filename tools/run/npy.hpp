// NumPy's .npy files, of versions 1 to 3.
#pragma once

#include "values.hpp"

namespace ingot::tools {

// Scalars in the host's byte order and in C's order, however the file has them. An error reads on
// from the file's name.
Result<Values> decodeNpy(std::string_view file);

// Bfloats become floats, and a struct of several types becomes doubles, or long doubles if those
// would round one of its integers.
Result<std::string> encodeNpy(const Values& values);

}  // namespace ingot::tools
