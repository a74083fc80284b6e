// Runs code that may crash, recurse deeply or give up, such as LLVM's, so that the process goes on.
#pragma once

#include <functional>

#include "support/result.hpp"

namespace ingot {

// Runs `work` on a thread with a large stack, and waits for it. A crash, an exhausted stack, an
// exception and a call of abandonIsolatedWork all become errors. Nothing is unwound after those, so
// what the work was changing must be neither used nor destroyed.
Status runIsolated(const std::function<void()>& work);

// Ends the caller's runIsolated with this error. It returns only if there is none.
void abandonIsolatedWork(ErrorKind kind, const char* reason);

}  // namespace ingot
