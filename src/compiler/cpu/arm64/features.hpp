#pragma once

#include <string>
#include <vector>

namespace ingot::compiler {

// What to add to LLVM's own idea of this arm64 processor, and to take from it, as "+lse" or "-sve".
//
// LLVM infers most features from the processor's model, which a Mac's virtual machines do not tell.
// SVE is left out, so that every processor runs the NEON code that has been tested.
std::vector<std::string> arm64Features();

}  // namespace ingot::compiler
