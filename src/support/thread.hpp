#pragma once

#include <pthread.h>

#include <csignal>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "support/result.hpp"

namespace ingot {

// While one lives, its thread takes no signal but those that its own instructions raise. Threads
// that it starts meanwhile stay so.
class AsynchronousSignalsBlocked {
 public:
  AsynchronousSignalsBlocked();
  AsynchronousSignalsBlocked(const AsynchronousSignalsBlocked&) = delete;
  AsynchronousSignalsBlocked& operator=(const AsynchronousSignalsBlocked&) = delete;
  ~AsynchronousSignalsBlocked();

 private:
  sigset_t before_{};
};

// A thread of Ingot's own. It never takes the program's asynchronous signals, and it starts with
// the default floating-point environment. Destroying it waits for its end, unless it is detached.
class Thread {
 public:
  // The name has at most 15 characters. With no stack given, the thread gets 8 MiB.
  static Result<Thread> start(const char* name, std::function<void()> body,
                              std::span<std::byte> stack = {});

  Thread(Thread&& other) noexcept : handle_(std::exchange(other.handle_, std::nullopt)) {}
  ~Thread();

  void detach();

 private:
  explicit Thread(pthread_t handle) : handle_(handle) {}

  std::optional<pthread_t> handle_;
};

Status startDetachedThread(const char* name, std::function<void()> body);

// The calling thread's stack, or nothing if that is not known.
std::span<std::byte> ownStack();

// The bytes of stack that the caller has left. On a fibre there is no telling, so this gives 0.
size_t stackLeft();

}  // namespace ingot
