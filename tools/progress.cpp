#include "progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <condition_variable>

namespace ingot::tools {

Progress::Progress(std::string work) : work_(std::move(work)) {
  if (isatty(STDERR_FILENO) != 0)
    thread_ = std::jthread([this](const std::stop_token& stop) { show(stop); });
}

void Progress::advance(size_t done, size_t total) {
  const std::scoped_lock lock(mutex_);
  count_ = fmt::format(", {} of {}", done, total);
}

void Progress::show(const std::stop_token& stop) {
  constexpr const char* kClearLine = "\r\x1b[K";
  std::condition_variable_any never;
  std::unique_lock lock(mutex_);
  int seconds = 0;
  while (
      !never.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); }))
    fmt::print(stderr, "{}{}{} ({} s)", kClearLine, work_, count_, ++seconds);
  if (seconds != 0) fmt::print(stderr, "{}", kClearLine);
}

}  // namespace ingot::tools
