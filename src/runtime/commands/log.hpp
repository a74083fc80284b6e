#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "abi/log.hpp"
#include "hal/device.hpp"
#include "support/config.hpp"
#include "support/mutex.hpp"

namespace ingot::runtime {

struct LogMessage {
  std::string subsystem;
  std::string category;
  abi::LogLevel level;
  std::string text;
};

// Where the messages of kernels go. Safe to use from many threads.
class Log {
 public:
  using Handler = std::function<void(const LogMessage&)>;

  static constexpr int64_t kMinBufferSize = Config::kMinLogBytes;
  static constexpr int64_t kMaxBufferSize = Config::kMaxLogBytes;

  static Result<std::shared_ptr<Log>> create(int64_t bufferSize, abi::LogLevel lowestLevel);
  // The one that MTL_LOG_LEVEL asks for, or null.
  static const std::shared_ptr<Log>& fromSettings();

  void addHandler(Handler handler);

  // Memory for the messages of one command list.
  Result<std::unique_ptr<hal::Memory>> makeBuffer(hal::Device& device) const;

  // Takes the messages of a list that has run, and prints those that go to stderr. Returns a task
  // that gives them to the handlers, or null if there is nothing to give.
  Result<std::function<void()>> collect(hal::Memory& buffer) const;

 private:
  Log(uint32_t capacity, abi::LogLevel lowestLevel)
      : capacity_(capacity), lowestLevel_(lowestLevel) {}

  const uint32_t capacity_;  // In words.
  const abi::LogLevel lowestLevel_;
  mutable Mutex mutex_;
  std::vector<Handler> handlers_;
};

}  // namespace ingot::runtime
