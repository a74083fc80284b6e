#pragma once

#include <sched.h>

namespace ingot {

// While one lives, its thread runs on that core alone, if it is allowed there at all. When it is
// woken, it waits until the core's present thread yields, sleeps or uses up its time slice.
class WaitingTurn {
 public:
  explicit WaitingTurn(int core) {
    if (sched_getscheduler(0) != SCHED_OTHER ||
        sched_getaffinity(0, sizeof allowed_, &allowed_) != 0 || !CPU_ISSET(core, &allowed_))
      return;
    cpu_set_t one{};
    CPU_SET(core, &one);
    isInLine_ = sched_setaffinity(0, sizeof one, &one) == 0;
    if (isInLine_) setPolicy(SCHED_BATCH);
  }
  WaitingTurn(const WaitingTurn&) = delete;
  WaitingTurn& operator=(const WaitingTurn&) = delete;
  ~WaitingTurn() {
    if (!isInLine_) return;
    setPolicy(SCHED_OTHER);
    sched_setaffinity(0, sizeof allowed_, &allowed_);
  }

 private:
  static void setPolicy(int policy) {
    const sched_param noPriority{};
    sched_setscheduler(0, policy, &noPriority);
  }

  cpu_set_t allowed_{};
  bool isInLine_ = false;
};

}  // namespace ingot
