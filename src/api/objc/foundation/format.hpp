#pragma once

#include <ctime>

#include "api/objc/bridge.hpp"

namespace ingot::api {

// As printf, with %@ for an object's description and %C for a unichar.
std::string expandFormat(NSString* format, va_list arguments);

// Writes a time as in "1970-01-02 00:00:00". Clang 22 cannot compile fmt 10's formatter for this.
std::string formatCalendarTime(const tm& time);

}  // namespace ingot::api

// Declares `text` as the expansion of a variadic method's `format`.
#define INGOT_EXPAND_FORMAT(text)                                       \
  va_list arguments;                                                    \
  va_start(arguments, format);                                          \
  const std::string text = ingot::api::expandFormat(format, arguments); \
  va_end(arguments)
