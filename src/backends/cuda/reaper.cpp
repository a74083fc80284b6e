#include "backends/cuda/reaper.hpp"

#include <utility>

namespace ingot::cuda {

namespace {

// A device that is never idle must not collect tasks for ever.
constexpr size_t kMaxDeferred = 1024;

}  // namespace

void Reaper::defer(SerialExecutor::Task task) {
  Lock lock(mutex_);
  deferred_.push_back(std::move(task));
  hasDeferred_ = true;
  if (lists_ != 0 && deferred_.size() < kMaxDeferred) return;
  lock.unlock();
  postDeferred();
}

void Reaper::endWork() {
  if (--lists_ == 0 && hasDeferred_) postDeferred();
}

void Reaper::finish() {
  postDeferred();
  executor_.await(executor_.posted());
}

void Reaper::postDeferred() {
  Lock lock(mutex_);
  hasDeferred_ = false;
  if (deferred_.empty()) return;
  const Status posted = executor_.post([tasks = std::exchange(deferred_, {})] {
    for (const auto& task : tasks) task();
  });
  lock.unlock();
  if (!posted) executor_.runPending();
}

}  // namespace ingot::cuda
