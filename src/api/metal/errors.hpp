// How the runtime's errors reach a Metal program.
#pragma once

#include <string_view>

#include "api/foundation/error.hpp"
#include "support/findings.hpp"
#include "support/report.hpp"
#include "support/result.hpp"

namespace ingot::api {

Ref<Error> libraryError(const ingot::Error& error);
Ref<Error> libraryWarning(std::string_view warnings);
Ref<Error> commandBufferError(const ingot::Error& error);

// Ends a `new` call that has an error parameter. If the caller passed none, stderr gets the error.
template <class T>
typename T::Handle* ownedOrError(const char* call, Result<Ref<T>> result, NS::Error** error,
                                 Ref<Error> (*convert)(const ingot::Error&) = libraryError) {
  if (error != nullptr) {
    *error = result ? nullptr : autoreleased(convert(result.error()));
  } else if (!result) {
    report("{}: {}", call, result.error().message);
  }
  return result ? owned(std::move(*result)) : nullptr;
}

// Ends a `new` call that has none.
template <class T>
typename T::Handle* ownedOrReport(const char* call, Result<Ref<T>> result) {
  return ownedOrError(call, std::move(result), nullptr);
}

inline void reportFailure(const char* call, const Status& status) {
  if (status) return;
  const std::string message = fmt::format("{}: {}", call, status.error().message);
  report("{}", message);
  if (status.error().kind == ErrorKind::InvalidArgument) noteRefusal(message);
}

inline tl::unexpected<ingot::Error> isNil(const char* what) {
  return fail(ErrorKind::InvalidArgument, "{} is nil", what);
}

template <class T>
Status checkArray(const T* array, uint64_t count, const char* what) {
  if (array == nullptr && count != 0) return isNil(what);
  return {};
}

}  // namespace ingot::api
