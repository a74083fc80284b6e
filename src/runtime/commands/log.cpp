#include "runtime/commands/log.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "runtime/commands/log_format.hpp"
#include "support/report.hpp"

namespace ingot::runtime {
namespace {

// Records carry their strings, so they get this many times the size that was asked for.
constexpr int64_t kRoomForStrings = 16;

template <class T>
constexpr size_t kWordsOf = sizeof(T) / sizeof(uint32_t);

// Takes the first record from `words`. A kernel's stray writes may have made it anything.
std::optional<LogMessage> takeMessage(std::span<const uint32_t>& words) {
  if (words.size() < kWordsOf<abi::LogRecord>) return std::nullopt;
  const auto& record = *reinterpret_cast<const abi::LogRecord*>(words.data());
  const size_t textStart = kWordsOf<abi::LogRecord> + kWordsOf<abi::LogValue> * record.valueCount;
  if (record.words > words.size() || record.words <= textStart) return std::nullopt;

  const std::span values(reinterpret_cast<const abi::LogValue*>(&record + 1), record.valueCount);
  std::string_view rest(reinterpret_cast<const char*>(&words[textStart]),
                        (record.words - textStart) * sizeof(uint32_t));
  std::array<std::string, 3> texts;
  for (std::string& text : texts) {
    text = rest.substr(0, rest.find('\0'));
    rest.remove_prefix(std::min(rest.size(), text.size() + 1));
  }
  words = words.subspan(record.words);
  return LogMessage{texts[0], texts[1], record.level, formatLogMessage(texts[2], values)};
}

void printToStderr(const LogMessage& message) {
  const std::string line = message.text + (message.text.ends_with('\n') ? "" : "\n");
  std::fputs(line.c_str(), stderr);
}

}  // namespace

Result<std::shared_ptr<Log>> Log::create(int64_t bufferSize, abi::LogLevel lowestLevel) {
  if (bufferSize < kMinBufferSize || bufferSize > kMaxBufferSize) {
    return fail(ErrorKind::InvalidArgument, "bufferSize is {}: expected {} to {}", bufferSize,
                kMinBufferSize, kMaxBufferSize);
  }
  const int64_t bytes = std::min(bufferSize * kRoomForStrings, kMaxBufferSize);
  return std::shared_ptr<Log>(new Log(bytes / sizeof(uint32_t), lowestLevel));
}

const std::shared_ptr<Log>& Log::fromSettings() {
  static const auto& log = *new auto([](const Config& config) -> std::shared_ptr<Log> {
    if (!config.logLevel) return nullptr;
    return *create(config.logBytes, static_cast<abi::LogLevel>(*config.logLevel + 1));
  }(Config::read().value_or(Config::initial())));
  return log;
}

void Log::addHandler(Handler handler) {
  const std::scoped_lock lock(mutex_);
  handlers_.push_back(std::move(handler));
}

Result<std::unique_ptr<hal::Memory>> Log::makeBuffer(hal::Device& device) const {
  INGOT_LET(memory, device.allocate(sizeof(abi::LogHeader) + capacity_ * sizeof(uint32_t)));
  INGOT_LET(contents, memory->contents());
  *static_cast<abi::LogHeader*>(contents) = {capacity_, lowestLevel_, 0};
  return std::move(memory);
}

Result<std::function<void()>> Log::collect(hal::Memory& buffer) const {
  INGOT_LET(contents, buffer.contents());
  const auto* header = static_cast<const abi::LogHeader*>(contents);
  std::span words(reinterpret_cast<const uint32_t*>(header + 1), std::min(header->used, capacity_));
  std::vector<LogMessage> messages;
  while (auto message = takeMessage(words)) messages.push_back(std::move(*message));

  std::vector<Handler> handlers = [&] {
    const std::scoped_lock lock(mutex_);
    return handlers_;
  }();
  INGOT_LET(config, Config::read());
  if (handlers.empty() || config.logsToStderr) std::ranges::for_each(messages, printToStderr);
  if (header->used > capacity_)
    report("the log's buffer was full, and messages were dropped: give it a larger size");
  if (handlers.empty() || messages.empty()) return nullptr;
  return [messages = std::move(messages), handlers = std::move(handlers)] {
    for (const LogMessage& message : messages) {
      for (const Handler& handler : handlers) handler(message);
    }
  };
}

}  // namespace ingot::runtime
