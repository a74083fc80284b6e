#pragma once

#include <functional>

#include "../Foundation/Foundation.hpp"

namespace MTL {

enum LogLevel : NS::Integer {
  LogLevelUndefined = 0,
  LogLevelDebug = 1,
  LogLevelInfo = 2,
  LogLevelNotice = 3,
  LogLevelError = 4,
  LogLevelFault = 5,
};

// The codes of errors in LogStateErrorDomain.
enum LogStateError : NS::UInteger {
  LogStateErrorInvalidSize = 1,
  LogStateErrorInvalid = 2,
};

extern INGOT_API NS::String* const LogStateErrorDomain INGOT_TEXT("MTLLogStateErrorDomain");

using LogHandlerFunction = std::function<void(NS::String* subsystem, NS::String* category,
                                              LogLevel logLevel, NS::String* message)>;

class INGOT_API LogStateDescriptor : public NS::Copying<LogStateDescriptor> {
 public:
  static LogStateDescriptor* alloc();
  LogStateDescriptor* init();

  NS::Integer bufferSize() const;
  void setBufferSize(NS::Integer bufferSize);
  // Messages below this level are left out.
  LogLevel level() const;
  void setLevel(LogLevel level);
};

// Collects what kernels write with os_log, and gives it to its handlers, or to stderr if it has
// none.
class INGOT_PROTOCOL LogState : public NS::Referencing<LogState> {
 public:
  // The handler gets each message before that message's command buffer completes.
  void addLogHandler(const NS::Handler<NS::String*, NS::String*, LogLevel, NS::String*>& handler)
      INGOT_OBJC("addLogHandler:");
};

}  // namespace MTL
