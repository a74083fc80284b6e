#include "runtime/programs/background.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>

namespace ingot::runtime {
namespace {

struct Backlog {
  std::mutex mutex;
  std::deque<std::function<void()>> tasks;
  unsigned workers = 0;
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
  --backlog.workers;
}

}  // namespace

void runInBackground(std::function<void()> task) {
  // More than the cores of a small machine, since a task's handler may wait for another task.
  static const unsigned maxWorkers = std::max(8U, std::thread::hardware_concurrency());
  static Backlog& backlog = *new Backlog;
  {
    const std::scoped_lock lock(backlog.mutex);
    backlog.tasks.push_back(std::move(task));
    if (backlog.workers == maxWorkers) return;
    ++backlog.workers;
  }
  try {
    std::thread(work, std::ref(backlog)).detach();
  } catch (const std::system_error&) {
    work(backlog);
  }
}

}  // namespace ingot::runtime
