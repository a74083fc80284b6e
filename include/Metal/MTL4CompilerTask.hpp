#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL4 {

class Compiler;

enum CompilerTaskStatus : NS::Integer {
  CompilerTaskStatusNone = 0,
  CompilerTaskStatusScheduled = 1,
  CompilerTaskStatusCompiling = 2,
  CompilerTaskStatusFinished = 3,
};

// Stands for work that a compiler does on another thread.
class INGOT_PROTOCOL CompilerTask : public NS::Referencing<CompilerTask> {
 public:
  Compiler* compiler() const;
  CompilerTaskStatus status() const;
  // This returns after the task's handler has returned.
  void waitUntilCompleted();
};

}  // namespace MTL4
