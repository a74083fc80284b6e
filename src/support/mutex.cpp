#include "support/mutex.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <ctime>

#include "support/processor/processor.hpp"

namespace ingot {

// To sleep and be woken takes longer than most holders do, even those that make a system call.
void Mutex::lockWhenFree() {
  constexpr std::chrono::microseconds kLongestSpin{10};
  constexpr int kPausesBetweenTries = 4;
  const auto end = std::chrono::steady_clock::now() + kLongestSpin;
  do {
    for (int pauses = 0; pauses < kPausesBetweenTries; ++pauses) pauseInSpin();
    if (mutex_.try_lock()) return;
  } while (std::chrono::steady_clock::now() < end);
  mutex_.lock();
}

void Condition::wait(Lock& lock, Deadline deadline) {
  timespec until{};
  if (deadline) {
    const auto seconds = std::chrono::floor<std::chrono::seconds>(deadline->time_since_epoch());
    until = {seconds.count(), (deadline->time_since_epoch() - seconds).count()};
  }
  const uint32_t seen = wakings_;
  hasSleepers_ = true;
  lock.unlock();
  syscall(SYS_futex, &wakings_, FUTEX_WAIT_BITSET_PRIVATE, seen, deadline ? &until : nullptr,
          nullptr, FUTEX_BITSET_MATCH_ANY);
  lock.lock();
}

void Condition::wakeSleepers() {
  hasSleepers_ = false;
  ++wakings_;
  syscall(SYS_futex, &wakings_, FUTEX_WAKE_PRIVATE, INT_MAX);
}

}  // namespace ingot
