#include "runtime/commands/log.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "runtime/commands/log_format.hpp"
#include "support/report.hpp"
#include "support/settings.hpp"

namespace ingot::runtime {
namespace {

// Records carry their strings, so they get this many times the size that was asked for.
constexpr int64_t kRoomForStrings = 16;

template <class T>
constexpr size_t kWordsOf = sizeof(T) / sizeof(uint32_t);

Result<std::shared_ptr<Log>> readSettings() {
  const auto name = setting("MTL_LOG_LEVEL");
  if (!name) return nullptr;
  constexpr auto kNames =
      std::to_array<std::string_view>({"MTLLogLevelDebug", "MTLLogLevelInfo", "MTLLogLevelNotice",
                                       "MTLLogLevelError", "MTLLogLevelFault"});
  const auto* found = std::ranges::find(kNames, *name);
  if (found == kNames.end()) {
    return fail(ErrorKind::InvalidArgument, R"(MTL_LOG_LEVEL is "{}": expected "{}" to "{}")",
                *name, kNames.front(), kNames.back());
  }
  INGOT_LET(size, numericSetting("MTL_LOG_BUFFER_SIZE", Log::kMinBufferSize, Log::kMinBufferSize,
                                 Log::kMaxBufferSize));
  return Log::create(size, static_cast<abi::LogLevel>(found - kNames.begin() + 1));
}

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
  static const auto& log = *new std::shared_ptr<Log>([] {
    const auto read = readSettings();
    if (!read) report("{}", read.error().message);
    return read.value_or(nullptr);
  }());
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

Status Log::deliver(hal::Memory& buffer) const {
  std::vector<Handler> handlers = [&] {
    const std::scoped_lock lock(mutex_);
    return handlers_;
  }();
  if (handlers.empty() || setting("MTL_LOG_TO_STDERR").value_or("0") != "0")
    handlers.emplace_back(printToStderr);

  INGOT_LET(contents, buffer.contents());
  const auto* header = static_cast<const abi::LogHeader*>(contents);
  std::span words(reinterpret_cast<const uint32_t*>(header + 1), std::min(header->used, capacity_));
  while (const auto message = takeMessage(words)) {
    for (const Handler& handler : handlers) handler(*message);
  }
  if (header->used > capacity_)
    report("the log's buffer was full, and messages were dropped: give it a larger size");
  return {};
}

}  // namespace ingot::runtime
