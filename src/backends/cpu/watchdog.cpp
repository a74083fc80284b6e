#include "backends/cpu/watchdog.hpp"

#include <mutex>
#include <thread>
#include <vector>

#include "support/fork.hpp"
#include "support/report.hpp"
#include "support/thread.hpp"

namespace ingot::cpu {
namespace {

constexpr int kLooksInPatience = 30;

}  // namespace

struct Watchdog::State {
  explicit State(std::chrono::milliseconds patience) : patience(patience) {}

  void keepWatch() {
    for (;;) {
      std::this_thread::sleep_for(patience / kLooksInPatience);
      const std::scoped_lock lock(mutex);
      hasThread = !running.empty();
      if (!hasThread) return;
      for (Watch* watch : running) {
        if (watch->looks_++ != kLooksInPatience) continue;
        report("kernel {} has run for {:g} s, and goes on; INGOT_CPU_TIME_LIMIT_MS would stop it",
               watch->kernel_, std::chrono::duration<double>(patience).count());
      }
    }
  }

  const std::chrono::milliseconds patience;
  std::mutex mutex;  // A child starts afresh, which spares each dispatch two barriers to fork.
  std::vector<Watch*> running;
  bool hasThread = false;
  AfterFork afterFork{[this] {
    abandon(mutex);
    abandon(running);
    hasThread = false;
  }};
};

Watchdog::Watchdog(std::chrono::milliseconds patience)
    : state_(std::make_shared<State>(patience)) {}

Watchdog::Watch::Watch(Watchdog& watchdog, const std::string& kernel)
    : state_(*watchdog.state_), kernel_(kernel) {
  const std::scoped_lock lock(state_.mutex);
  state_.running.push_back(this);
  state_.hasThread =
      state_.hasThread ||
      startDetachedThread("ingot-watchdog", [state = watchdog.state_] { state->keepWatch(); });
}

Watchdog::Watch::~Watch() {
  const std::scoped_lock lock(state_.mutex);
  std::erase(state_.running, this);
}

}  // namespace ingot::cpu
