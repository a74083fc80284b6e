#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "abi/log.hpp"
#include "hal/device.hpp"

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

  static constexpr int64_t kMinBufferSize = 1 << 10;
  static constexpr int64_t kMaxBufferSize = 1 << 30;

  static Result<std::shared_ptr<Log>> create(int64_t bufferSize, abi::LogLevel lowestLevel);
  // The one that MTL_LOG_LEVEL asks for, or null.
  static const std::shared_ptr<Log>& fromSettings();

  void addHandler(Handler handler);

  // Memory for the messages of one command list, and what becomes of them once it has run.
  Result<std::unique_ptr<hal::Memory>> makeBuffer(hal::Device& device) const;
  Status deliver(hal::Memory& buffer) const;

 private:
  Log(uint32_t capacity, abi::LogLevel lowestLevel)
      : capacity_(capacity), lowestLevel_(lowestLevel) {}

  const uint32_t capacity_;  // In words.
  const abi::LogLevel lowestLevel_;
  mutable std::mutex mutex_;
  std::vector<Handler> handlers_;
};

}  // namespace ingot::runtime
