#include "support/serial_executor.hpp"

#include <ctime>
#include <deque>

#include "support/mutex.hpp"
#include "support/thread.hpp"
#include "support/waiting_turn.hpp"

namespace ingot {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::nanoseconds kIdleLifetime = 1s;
constexpr std::chrono::nanoseconds kPatience = 1s;
constexpr std::chrono::nanoseconds kLeastProgress = kPatience / 20;
constexpr std::chrono::nanoseconds kNearnessLifetime = 5ms;
constexpr std::chrono::nanoseconds kBriefTask = 1ms;
constexpr uint64_t kTasksToYieldFor = 2;

thread_local const void* currentExecutor = nullptr;

}  // namespace

struct SerialExecutor::State {
  explicit State(const char* threadName) : threadName(threadName) {}

  // Returns false if a task forked and this is the child, which has no use for this thread.
  bool drain(Lock& lock) {
    const uint64_t forksBefore = forks;
    const void* outer = std::exchange(currentExecutor, this);
    pthread_getcpuclockid(pthread_self(), &runnerClock);
    while (!tasks.empty() && forks == forksBefore) {
      Task task = std::move(tasks.front());
      tasks.pop_front();
      lock.unlock();
      task();
      task = nullptr;  // What it captured may post another task as it is destroyed.
      lock.lock();
      if (forks == forksBefore) ++ended;
      taskEnded.wakeAll();
    }
    currentExecutor = outer;
    return forks == forksBefore;
  }

  void serve() {
    Lock lock(mutex);
    do {
      const Clock::time_point start = Clock::now();
      const uint64_t endedBefore = ended;
      if (!drain(lock)) return;
      const Clock::time_point now = Clock::now();
      if (now < nearUntil.load() && now - start < (ended - endedBefore) * kBriefTask) {
        lock.unlock();
        sleepNear(now + kNearnessLifetime);
        lock.lock();
      }
      sleep(lock, now + kIdleLifetime);
    } while (!tasks.empty());
    hasRunner = false;
  }

  void sleep(Lock& lock, Clock::time_point deadline) {
    taskPosted.waitUntil(lock, [&] { return !tasks.empty() || isClosed; }, deadline);
  }

  // Moving to a busy core may take long, so the mutex is free meanwhile. A task that interrupted
  // that core's thread could find it inside malloc, sleep, and be woken on another core.
  void sleepNear(Clock::time_point deadline) {
    const WaitingTurn turn(nearCore);
    Lock lock(mutex);
    sleep(lock, deadline);
  }

  std::chrono::nanoseconds runnerTime() const {
    timespec time{};
    clock_gettime(runnerClock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }

  const char* const threadName;
  Mutex mutex;
  Condition taskPosted;
  Condition taskEnded;
  std::deque<Task> tasks;
  // These two change under the mutex, and are also read without it.
  std::atomic<uint64_t> posted = 0;
  std::atomic<uint64_t> ended = 0;
  std::atomic<int> nearCore = 0;
  std::atomic<Clock::time_point> nearUntil;
  uint64_t lastBlocked = 0;  // Tasks are numbered from 1.
  clockid_t runnerClock = CLOCK_MONOTONIC;
  bool hasRunner = false;
  bool isClosed = false;
  uint64_t forks = 0;

  AfterFork afterFork{[this] {
    ++forks;
    abandon(tasks);
    ended = posted.load();
    hasRunner = false;
  }};
};

SerialExecutor::SerialExecutor(const char* threadName)
    : state_(std::make_shared<State>(threadName)) {}

SerialExecutor::~SerialExecutor() {
  const Lock lock(state_->mutex);
  state_->isClosed = true;
  state_->taskPosted.wakeAll();
}

Status SerialExecutor::post(Task task, Waking waking) {
  const Lock lock(state_->mutex);
  state_->tasks.push_back(std::move(task));
  ++state_->posted;
  if (waking == Waking::Now) state_->taskPosted.wakeAll();
  if (!state_->hasRunner)
    INGOT_TRY(startDetachedThread(state_->threadName, [state = state_] { state->serve(); }));
  state_->hasRunner = true;
  return {};
}

void SerialExecutor::wake() {
  const Lock lock(state_->mutex);
  state_->taskPosted.wakeAll();
}

void SerialExecutor::runPending() {
  const std::shared_ptr<State> state = state_;
  Lock lock(state->mutex);
  if (!std::exchange(state->hasRunner, true) && state->drain(lock)) state->hasRunner = false;
}

// A real-time thread would never give its core up.
void SerialExecutor::startNearCaller() {
  thread_local const bool sharesItsCore = sched_getscheduler(0) == SCHED_OTHER;
  if (!sharesItsCore) return;
  state_->nearCore = sched_getcpu();
  state_->nearUntil = Clock::now() + kNearnessLifetime;
  // The tasks would otherwise wait until the caller sleeps, or its time slice ends.
  if (state_->posted >= state_->ended + kTasksToYieldFor) sched_yield();
}

uint64_t SerialExecutor::posted() const { return state_->posted; }

bool SerialExecutor::isCurrent() const { return currentExecutor == state_.get(); }

bool SerialExecutor::isInAnyTask() { return currentExecutor != nullptr; }

void SerialExecutor::await(uint64_t count, uint64_t dispensable) {
  State& state = *state_;
  if (state.ended >= count) return;
  Lock lock(state.mutex);
  while (state.ended < count) {
    const uint64_t running = state.ended + 1;
    const auto hasEnded = [&] { return state.ended >= running; };
    if (running > dispensable) {
      state.taskEnded.waitUntil(lock, hasEnded);
      continue;
    }
    if (running == state.lastBlocked) return;
    const auto before = state.runnerTime();
    if (!state.taskEnded.waitUntil(lock, hasEnded, Clock::now() + kPatience) &&
        std::chrono::abs(state.runnerTime() - before) < kLeastProgress) {
      state.lastBlocked = running;
    }
  }
}

}  // namespace ingot
