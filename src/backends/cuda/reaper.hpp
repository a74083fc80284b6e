// Freeing memory or unloading a module makes the driver wait for every kernel that is running. So
// those calls are put off until the device is idle, and then made on a thread of their own.
#pragma once

#include <vector>

#include "support/mutex.hpp"
#include "support/serial_executor.hpp"

namespace ingot::cuda {

// Safe to use from many threads.
class Reaper {
 public:
  void defer(SerialExecutor::Task task);

  // A pair of these surrounds each list that the device has.
  void beginWork() { ++lists_; }
  void endWork();

  // Returns once every task that was deferred has run.
  void finish();

 private:
  void postDeferred();

  std::atomic<unsigned> lists_ = 0;
  std::atomic<bool> hasDeferred_ = false;
  Mutex mutex_;
  std::vector<SerialExecutor::Task> deferred_;
  SerialExecutor executor_{"ingot-reaper"};
};

}  // namespace ingot::cuda
