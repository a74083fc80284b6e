#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "support/result.hpp"

namespace ingot {

// Runs tasks one at a time, in order, on a thread that exists only while there are any. Tasks that
// were posted still run after it is destroyed, but never in a forked child. Safe to use from many
// threads.
class SerialExecutor {
 public:
  using Task = std::function<void()>;
  // Waking a thread takes microseconds. A caller that puts it off must call `wake`.
  enum class Waking { Now, Later };

  explicit SerialExecutor(const char* threadName);
  SerialExecutor(const SerialExecutor&) = delete;
  SerialExecutor& operator=(const SerialExecutor&) = delete;
  ~SerialExecutor();

  // Fails if the thread cannot be started. The task then waits for the next post, or runPending.
  Status post(Task task, Waking waking = Waking::Now);
  void wake();
  // Runs the tasks on the calling thread, unless another is doing so.
  void runPending();

  // Has the next few milliseconds' tasks start on the caller's core, as long as they are brief.
  // That is for tasks which mostly touch what the caller has in its cache. No task runs pinned.
  void startNearCaller();

  // The number of tasks posted so far.
  uint64_t posted() const;

  // Whether the caller is a task of this executor, or of any.
  bool isCurrent() const;
  static bool isInAnyTask();

  // Waits until the first `count` tasks have ended. It gives up if one of the first `dispensable`
  // is blocked, which means that it has slept through nearly all of a second.
  void await(uint64_t count, uint64_t dispensable = 0);

 private:
  struct State;

  std::shared_ptr<State> state_;
};

}  // namespace ingot
