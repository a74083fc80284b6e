// Lets threads that wait for one another make progress, though a CPU runs them in turns.
//
// A loop *polls* if whether it ends depends on an atomic or volatile read, which another thread may
// change. One that retries a compare-and-exchange with the value that it last saw does not, since
// it waits for nobody.
#pragma once

#include <llvm/IR/Function.h>

namespace ingot::compiler {

// Lanes that leave a loop wait for the rest, so the lane that wins a lock would never release it.
// This moves the loop's back edge past the atomic writes that follow, up to the next collective
// operation:
//
//   while (!lock()) {}                      do { won = lock();
//   work(); unlock();          becomes           if (won) { work(); unlock(); } } while (!won);
//
// Nothing that simplifies control flow may run after it.
void encloseCriticalSections(llvm::Function& kernel);

// Calls Op::Yield once in many rounds of each loop that polls. Returns whether there is any.
bool yieldWhilePolling(llvm::Function& kernel);

}  // namespace ingot::compiler
