#pragma once

#include <sched.h>

namespace ingot {

// While one lives, its thread runs on that core alone, if it is allowed there at all.
class CorePin {
 public:
  explicit CorePin(int core) {
    if (sched_getaffinity(0, sizeof allowed_, &allowed_) != 0 || !CPU_ISSET(core, &allowed_))
      return;
    cpu_set_t one{};
    CPU_SET(core, &one);
    isPinned_ = sched_setaffinity(0, sizeof one, &one) == 0;
  }
  CorePin(const CorePin&) = delete;
  CorePin& operator=(const CorePin&) = delete;
  ~CorePin() {
    if (isPinned_) sched_setaffinity(0, sizeof allowed_, &allowed_);
  }

 private:
  cpu_set_t allowed_{};
  bool isPinned_ = false;
};

}  // namespace ingot
