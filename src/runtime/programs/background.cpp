#include "runtime/programs/background.hpp"

#include <algorithm>
#include <deque>

#include "support/host_limits.hpp"
#include "support/mutex.hpp"
#include "support/thread.hpp"

namespace ingot::runtime {
namespace {

struct Backlog {
  Mutex mutex;
  std::deque<std::function<void()>> tasks;
  unsigned workers = 0;
  // More than the cores of a small machine, since a task's handler may wait for another task.
  const unsigned maxWorkers = std::max(8U, usableProcessors());
  AfterFork afterFork{[this] {
    abandon(tasks);
    workers = 0;
  }};
};

void work(Backlog& backlog) {
  std::unique_lock lock(backlog.mutex);
  while (!backlog.tasks.empty()) {
    std::function<void()> task = std::move(backlog.tasks.front());
    backlog.tasks.pop_front();
    lock.unlock();
    task();
    task = nullptr;
    lock.lock();
  }
  if (backlog.workers != 0) --backlog.workers;  // It is 0 if the task forked.
}

}  // namespace

void runInBackground(std::function<void()> task) {
  static Backlog& backlog = *new Backlog;
  {
    const std::scoped_lock lock(backlog.mutex);
    backlog.tasks.push_back(std::move(task));
    if (backlog.workers == backlog.maxWorkers) return;
    ++backlog.workers;
  }
  if (!startDetachedThread("ingot-async", [] { work(backlog); })) work(backlog);
}

}  // namespace ingot::runtime
