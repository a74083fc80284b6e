#include "compiler/ir/invariants.hpp"

#include <llvm/ADT/Twine.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Path.h>

namespace ingot::compiler {

// LLVM's handler of fatal errors is the one in isolated.cpp. A tool that isolates nothing aborts.
void failInvariant(const char* invariant, std::source_location place) {
  llvm::reportFatalInternalError(llvm::Twine("Ingot broke its invariant \"") + invariant +
                                 "\" at " + llvm::sys::path::filename(place.file_name()) + ":" +
                                 llvm::Twine(place.line()));
}

}  // namespace ingot::compiler
