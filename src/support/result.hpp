// How every layer below the public API reports failure.
#pragma once

#include <fmt/core.h>

#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace ingot {

enum class ErrorKind {
  InvalidArgument,  // The caller broke a rule of the API.
  NotFound,
  Unsupported,
  OutOfMemory,
  StackOverflow,  // These three happen in a kernel.
  BadAddress,
  Timeout,
  Compile,   // The user's source is wrong; the message holds the diagnostics.
  Device,    // The device or its driver failed.
  Internal,  // A fault in Ingot.
};

struct Error {
  ErrorKind kind;
  std::string message;
};

template <class T>
using Result = tl::expected<T, Error>;
using Status = Result<void>;

// An error that converts to any Result: `return fail(ErrorKind::NotFound, "no kernel {}", name);`
// Being cold keeps the code that makes messages out of the way of the code that succeeds.
template <class... Args>
[[gnu::cold]] tl::unexpected<Error> fail(ErrorKind kind, fmt::format_string<Args...> format,
                                         Args&&... args) {
  return tl::unexpected(Error{kind, fmt::format(format, std::forward<Args>(args)...)});
}

template <class... Args>
[[gnu::cold]] tl::unexpected<Error> invalid(fmt::format_string<Args...> format, Args&&... args) {
  return fail(ErrorKind::InvalidArgument, format, std::forward<Args>(args)...);
}

// Passes an error on to the caller.
[[gnu::cold, gnu::noinline]] inline tl::unexpected<Error> propagate(const Error& error) {
  return tl::unexpected(error);
}

}  // namespace ingot

// Returns the error of a failed Result from the enclosing function.
#define INGOT_TRY(...)                                    \
  do {                                                    \
    if (auto&& ingotResult = (__VA_ARGS__); !ingotResult) \
      return ::ingot::propagate(ingotResult.error());     \
  } while (false)

// Declares `name` as the value of a Result, or returns its error from the enclosing function.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator.
#define INGOT_LET(name, ...)                                          \
  auto name##Result = (__VA_ARGS__);                                  \
  if (!name##Result) return ::ingot::propagate(name##Result.error()); \
  auto& name = *name##Result
// NOLINTEND(bugprone-macro-parentheses)
