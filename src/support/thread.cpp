#include "support/thread.hpp"

#include <cfenv>
#include <cstring>
#include <memory>

namespace ingot {
namespace {

constexpr size_t kStackBytes = size_t{8} << 20;

struct Start {
  const char* name;
  std::function<void()> body;
};

void* run(void* argument) {
  const std::unique_ptr<Start> start(static_cast<Start*>(argument));
  pthread_setname_np(pthread_self(), start->name);
  std::fesetenv(FE_DFL_ENV);
  start->body();
  return nullptr;
}

std::span<std::byte> findOwnStack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* lowest = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return {static_cast<std::byte*>(lowest), size};
}

}  // namespace

AsynchronousSignalsBlocked::AsynchronousSignalsBlocked() {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS})
    sigdelset(&blocked, signal);
  pthread_sigmask(SIG_BLOCK, &blocked, &before_);
}

AsynchronousSignalsBlocked::~AsynchronousSignalsBlocked() {
  pthread_sigmask(SIG_SETMASK, &before_, nullptr);
}

Result<Thread> Thread::start(const char* name, std::function<void()> body,
                             std::span<std::byte> stack) {
  auto start = std::make_unique<Start>(Start{name, std::move(body)});
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (stack.empty()) {
    pthread_attr_setstacksize(&attributes, kStackBytes);
  } else {
    pthread_attr_setstack(&attributes, stack.data(), stack.size());
  }
  const AsynchronousSignalsBlocked inherited;
  pthread_t handle{};
  const int error = pthread_create(&handle, &attributes, run, start.get());
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    return fail(ErrorKind::OutOfMemory,
                "cannot start the thread {}: {}; the process may be at its limit of threads or of "
                "address space",
                name, std::strerror(error));
  }
  std::ignore = start.release();
  return Thread(handle);
}

Thread::~Thread() {
  if (handle_) pthread_join(*handle_, nullptr);
}

void Thread::detach() { pthread_detach(*std::exchange(handle_, std::nullopt)); }

Status startDetachedThread(const char* name, std::function<void()> body) {
  INGOT_LET(thread, Thread::start(name, std::move(body)));
  thread.detach();
  return {};
}

std::span<std::byte> ownStack() {
  thread_local const std::span<std::byte> stack = findOwnStack();
  return stack;
}

size_t stackLeft() {
  const std::span<std::byte> stack = ownStack();
  const size_t left = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) -
                      reinterpret_cast<uintptr_t>(stack.data());
  return left <= stack.size() ? left : 0;
}

}  // namespace ingot
