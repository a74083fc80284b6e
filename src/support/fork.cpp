#include "support/fork.hpp"

#include <pthread.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>

#include "support/mutex.hpp"

namespace ingot {
namespace {

constexpr useconds_t kPollMicroseconds = 50;

// Threads count their barriers on different cache lines, so that they do not slow each other down.
struct alignas(64) Counter {
  std::atomic<int> threads = 0;
};
constinit std::array<Counter, 61> counters;

constinit std::atomic<bool> isForking = false;
constinit std::mutex forkMutex;  // The thread that forks holds it.

[[gnu::tls_model("initial-exec")]] thread_local constinit unsigned depth = 0;

std::atomic<int>& ownCounter() {
  return counters[reinterpret_cast<uintptr_t>(&depth) / 4096 % counters.size()].threads;
}

constinit Mutex listMutex;
constinit std::list<std::function<void()>>* childFunctions = nullptr;

// A thread that forks from behind a barrier is in a signal handler. It must not wait, as others may
// be waiting for it.
void beforeFork() {
  if (depth++ != 0) return;
  forkMutex.lock();
  isForking = true;
  for (const Counter& counter : counters) {
    while (counter.threads != 0) usleep(kPollMicroseconds);
  }
}

void inParent() {
  if (--depth != 0) return;
  isForking = false;
  forkMutex.unlock();
}

void inChild() {
  if (depth == 1) {
    for (Counter& counter : counters) counter.threads = 0;
    if (childFunctions != nullptr) {
      for (const auto& function : *childFunctions) function();
    }
    abandon(forkMutex);
    isForking = false;
  }
  --depth;
}

[[gnu::constructor]] void watchForForks() { pthread_atfork(beforeFork, inParent, inChild); }

}  // namespace

void ForkBarrier::open() {
  if (depth++ != 0) return;
  std::atomic<int>& counter = ownCounter();
  for (++counter; isForking; ++counter) {
    --counter;
    const std::scoped_lock untilForked(forkMutex);
  }
}

void ForkBarrier::close() {
  if (--depth == 0) ownCounter().fetch_sub(1, std::memory_order_release);
}

AfterFork::AfterFork(std::function<void()> inChild) {
  const std::scoped_lock lock(listMutex);
  if (childFunctions == nullptr) childFunctions = new std::list<std::function<void()>>;
  entry_ = childFunctions->insert(childFunctions->end(), std::move(inChild));
}

AfterFork::~AfterFork() {
  const std::scoped_lock lock(listMutex);
  childFunctions->erase(entry_);
}

}  // namespace ingot
