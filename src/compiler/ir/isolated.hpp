// All work in LLVM and Clang goes through `isolated`, so that no failure there ends the process.
#pragma once

#include <optional>
#include <string_view>
#include <type_traits>

#include "compiler/compiler.hpp"

namespace ingot::compiler {

// The first call of either decides the host. Without one, this library's own functions serve.
void setHost(const Host& host);
const Host& host();

// Returns what `work` does, which is a Result. If the work is cut short instead, this calls
// `onAbandoned`, which must leak whatever was being changed, and returns an error about `subject`.
template <class Work, class OnAbandoned = void (*)()>
auto isolated(
    std::string_view subject, Work work, OnAbandoned onAbandoned = [] {})
    -> std::invoke_result_t<Work> {
  std::optional<std::invoke_result_t<Work>> result;
  const Status ran = host().runIsolated([&] { result.emplace(work()); });
  if (ran) return std::move(*result);
  onAbandoned();
  return fail(ran.error().kind, "the compiler failed on {}: {}", subject, ran.error().message);
}

}  // namespace ingot::compiler
