#pragma once

#include <mutex>
#include <string>
#include <thread>

namespace ingot::tools {

// A line on stderr, if that is a terminal, about work that has taken more than a second. It is gone
// once this is.
class Progress {
 public:
  explicit Progress(std::string work);

  void advance(size_t done, size_t total);

 private:
  void show(const std::stop_token& stop);

  const std::string work_;
  std::mutex mutex_;
  std::string count_;
  std::jthread thread_;
};

}  // namespace ingot::tools
