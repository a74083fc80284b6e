#include "support/fault_guard.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <utility>

#include "support/floating_point.hpp"
#include "support/mutex.hpp"
#include "support/processor/processor.hpp"
#include "support/thread.hpp"
#include "support/thread_timer.hpp"

namespace ingot {
namespace {

using Action = struct sigaction;
using Handler = void (*)(int, siginfo_t*, void*);

struct Guard {
  sigjmp_buf exit;
  GuardedFault fault;
  const GuardOptions& options;
  const ThreadTimer& timer;
  uintptr_t borrower = 0;  // The last instruction that was lent a page of stack.

  bool isInterrupted() const {
    return options.interruption != nullptr && options.interruption->isRequested();
  }
};

std::atomic<ProtectionHandler> protectionHandler = nullptr;

// This model needs no call, which a handler could not make safely.
[[gnu::tls_model("initial-exec")]] thread_local constinit Guard* volatile activeGuard = nullptr;

// A program's later handler may pass a signal to the one that it replaced, which is ours. So each
// action that we displace gets a handler of its own, and the chain never comes back on itself.
struct Displaced {
  int signal = 0;
  Action action{};
};
std::array<Displaced, 12 * kFaultSignals.size()> displaced;

void passOn(Action& action, int signal, siginfo_t* info, void* context) {
  const Action called = action;
  const bool wasSent = info == nullptr || info->si_code <= 0;
  if (called.sa_handler == SIG_IGN && wasSent) return;
  if (called.sa_handler == SIG_IGN || called.sa_handler == SIG_DFL) {
    std::signal(signal, SIG_DFL);
    // A faulting instruction runs again, and so leaves its own state in the core file.
    if (wasSent) std::raise(signal);
    return;
  }
  if ((called.sa_flags & SA_RESETHAND) != 0) action.sa_handler = SIG_DFL;
  if ((called.sa_flags & SA_SIGINFO) != 0) {
    called.sa_sigaction(signal, info, context);
  } else {
    called.sa_handler(signal);
  }
}

bool isGenerated(uintptr_t instruction) {
  dl_find_object library{};
  return _dl_find_object(reinterpret_cast<void*>(instruction), &library) != 0;
}

bool isInAllocatorsLibrary(const ucontext_t& context) {
  void* instruction = reinterpret_cast<void*>(instructionOf(&context));
  dl_find_object library{};
  return _dl_find_object(reinterpret_cast<void*>(&std::malloc), &library) == 0 &&
         instruction >= library.dlfo_map_start && instruction < library.dlfo_map_end;
}

// Only the page in use stays open, so the caller faults as soon as it goes deeper itself. Otherwise
// the C library could be the first to reach every page, until none was left.
bool lendsStack(Guard& guard, const siginfo_t& info, const ucontext_t& context) {
  const std::span spare = guard.options.spareStack;
  const size_t page = getpagesize();
  const size_t withLowestPage = spare.empty() ? 0 : spare.size() + page;
  const size_t offset =
      reinterpret_cast<uintptr_t>(info.si_addr) - reinterpret_cast<uintptr_t>(spare.data());
  if (offset >= withLowestPage || !isInAllocatorsLibrary(context)) return false;
  // One instruction may need two pages.
  if (std::exchange(guard.borrower, instructionOf(&context)) != instructionOf(&context))
    mprotect(spare.data(), withLowestPage, PROT_NONE);
  return mprotect(spare.data() + (offset - offset % page), page, PROT_READ | PROT_WRITE) == 0;
}

bool isDealtWith(int signal, const siginfo_t* info, const void* context) {
  const ProtectionHandler handler = protectionHandler;
  if (handler == nullptr || signal != SIGSEGV || info == nullptr || info->si_code != SEGV_ACCERR)
    return false;
  const int saved = errno;
  const bool isDone = handler(reinterpret_cast<uint64_t>(info->si_addr), isWriteFault(context),
                              instructionOf(context));
  errno = saved;
  return isDone;
}

// If the work is not to be stopped now, this sets the timer for when it may be. The timer can fire
// early, because an interruption of the thread's earlier work may have set it.
bool mayStop(const Guard& guard, uintptr_t instruction) {
  constexpr uint64_t kRetryNanoseconds = 1'000'000;
  const uint64_t now = hostNanoseconds();
  const std::optional<uint64_t> due = guard.isInterrupted() ? now : guard.options.deadline;
  if (!due) return false;
  if (*due <= now && (!guard.options.callsHost || isGenerated(instruction))) return true;
  guard.timer.set(std::max(*due, now + kRetryNanoseconds));
  return false;
}

void handle(Displaced& previous, int signal, siginfo_t* info, void* context) {
  const bool isTimer = ThreadTimer::hasSent(info);
  Guard* guard = activeGuard;
  if (guard != nullptr && info != nullptr && (isTimer || info->si_code > 0)) {
    using enum GuardedFault::Kind;
    const auto& interrupted = *static_cast<ucontext_t*>(context);
    if (!isTimer && lendsStack(*guard, *info, interrupted)) return;
    if (isTimer && !mayStop(*guard, instructionOf(context))) return;
    activeGuard = nullptr;
    guard->fault = {isTimer ? (guard->isInterrupted() ? Interrupted : TimeLimit)
                    : signal == SIGSEGV || signal == SIGBUS ? BadAddress
                                                            : BadInstruction,
                    reinterpret_cast<uint64_t>(info->si_addr), instructionOf(context)};
    pthread_sigmask(SIG_SETMASK, &interrupted.uc_sigmask, nullptr);
    siglongjmp(guard->exit, 1);
  }
  if (!isTimer && !isDealtWith(signal, info, context))
    passOn(previous.action, signal, info, context);
}

constexpr auto kHandlers = []<size_t... kIndices>(std::index_sequence<kIndices...>) {
  return std::array<Handler, sizeof...(kIndices)>{[](int signal, siginfo_t* info, void* context) {
    handle(displaced[kIndices], signal, info, context);
  }...};
}(std::make_index_sequence<displaced.size()>());

bool isOurs(int signal, Action& current) {
  sigaction(signal, nullptr, &current);
  return std::ranges::find(kHandlers, current.sa_sigaction) != kHandlers.end();
}

void claim(int signal) {
  Action current{};
  if (isOurs(signal, current)) return;
  const auto place = std::ranges::find_if(displaced, [&](const Displaced& entry) {
    return entry.signal == 0 ||
           (entry.signal == signal && entry.action.sa_sigaction == current.sa_sigaction);
  });
  if (place == displaced.end()) return;
  *place = {signal, current};
  // With its mask and flags, the program's handler runs as it would have.
  Action ours = current;
  ours.sa_sigaction = kHandlers[place - displaced.begin()];
  ours.sa_flags = (current.sa_flags & SA_NODEFER) | SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigaction(signal, &ours, nullptr);
}

// What a thread needs before it runs guarded work.
class ThreadState {
 public:
  ThreadState() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : kFaultSignals) sigaddset(&signals, signal);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);

    stack_t existing{};
    sigaltstack(nullptr, &existing);
    if ((existing.ss_flags & SS_DISABLE) == 0) return;
    handlerStack_.reset(new (std::nothrow) std::byte[kHandlerStackBytes]);
    const stack_t own{.ss_sp = handlerStack_.get(), .ss_size = kHandlerStackBytes};
    if (handlerStack_) sigaltstack(&own, nullptr);
  }

  ThreadState(const ThreadState&) = delete;
  ThreadState& operator=(const ThreadState&) = delete;

  ~ThreadState() {
    timer.release();
    stack_t existing{};
    sigaltstack(nullptr, &existing);
    const stack_t none{.ss_flags = SS_DISABLE};
    if (handlerStack_ && existing.ss_sp == handlerStack_.get()) sigaltstack(&none, nullptr);
  }

  ThreadTimer& timer = ThreadTimer::acquire();

 private:
  // The program's own handlers run on it too.
  static constexpr size_t kHandlerStackBytes = size_t{256} << 10;

  std::unique_ptr<std::byte[]> handlerStack_;
};

bool isJustPastTheStack(uint64_t address, size_t spareBytes) {
  constexpr uint64_t kReach = uint64_t{64} << 10;
  const auto lowest = reinterpret_cast<uint64_t>(ownStack().data());
  return lowest != 0 && address - (lowest - spareBytes - kReach) < spareBytes + 2 * kReach;
}

[[gnu::noinline]] bool completes(Guard& guard, const std::function<void()>& work) {
  if (sigsetjmp(guard.exit, /*savemask=*/0) != 0) return false;
  activeGuard = &guard;
  if (guard.options.deadline) guard.timer.set(*guard.options.deadline);
  if (guard.isInterrupted()) guard.timer.set(1);
  work();
  activeGuard = nullptr;
  return true;
}

}  // namespace

// Asking about every signal would take a quarter of an empty command buffer's time. So for a moment
// after each full look, the one that nearly all faults raise and all crash handlers take stands for
// the rest.
void claimFaultSignals(uint64_t now) {
  constexpr uint64_t kMomentNanoseconds = 100'000;
  static constinit std::atomic<uint64_t> lastLook = 0;
  if (Action current{}; now - lastLook < kMomentNanoseconds && isOurs(SIGSEGV, current)) return;
  static constinit Mutex mutex;
  const std::scoped_lock lock(mutex);
  for (const int signal : kFaultSignals) claim(signal);
  lastLook = now;
}

std::optional<GuardedFault> runGuarded(const std::function<void()>& work,
                                       const GuardOptions& options) {
  thread_local ThreadState thread;
  const DefaultFloatingPoint floatingPoint;
  if (options.deadline || options.interruption != nullptr) thread.timer.prepare(kTimeLimitSignal);
  thread.timer.setTag(options.interruption);
  Guard guard{.options = options, .timer = thread.timer};
  const bool isDone = completes(guard, work);
  thread.timer.setTag(nullptr);
  if (options.deadline || guard.isInterrupted()) thread.timer.set(0);
  if (isDone) return std::nullopt;
  if (guard.fault.kind == GuardedFault::Kind::BadAddress &&
      (guard.borrower != 0 || isJustPastTheStack(guard.fault.address, options.spareStack.size()))) {
    guard.fault.kind = GuardedFault::Kind::StackOverflow;
  }
  return guard.fault;
}

void Interruption::request() {
  isRequested_ = true;
  ThreadTimer::fireAll(this);
}

void setProtectionHandler(ProtectionHandler handler) { protectionHandler = handler; }

void abandonGuarded() {
  Guard* guard = activeGuard;
  activeGuard = nullptr;
  guard->fault = {GuardedFault::Kind::Abandoned};
  siglongjmp(guard->exit, 1);
}

}  // namespace ingot
