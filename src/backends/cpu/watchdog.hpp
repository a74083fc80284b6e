#pragma once

#include <chrono>
#include <memory>
#include <string>

namespace ingot::cpu {

// Says once on stderr that a dispatch has run for long, since a kernel that waits for ever looks
// like any other hang. It has a thread only while dispatches run. Safe to use from many threads.
class Watchdog {
  struct State;

 public:
  // The dispatch is running while this lives. The name outlives it.
  class Watch {
   public:
    Watch(Watchdog& watchdog, const std::string& kernel);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

   private:
    friend struct State;

    State& state_;
    const std::string& kernel_;
    int looks_ = 0;  // The number of times that the watchdog has found it running.
  };

  explicit Watchdog(std::chrono::milliseconds patience);

 private:
  std::shared_ptr<State> state_;
};

}  // namespace ingot::cpu
