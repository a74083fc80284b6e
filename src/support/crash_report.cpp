#include "support/crash_report.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "support/findings.hpp"
#include "support/processor/processor.hpp"

namespace ingot {
namespace {

pid_t watchedProcess = 0;

void handle(int signal, siginfo_t* /*info*/, void* context) {
  if (getpid() == watchedProcess) {
    // The heap may be locked or damaged, and the process must still end.
    std::signal(SIGALRM, SIG_DFL);
    alarm(2);
    const std::string message =
        fmt::format("{} {}", program_invocation_short_name, describeDeath(signal));
    reportFinding({.kind = "crash",
                   .identity = message,
                   .message = message,
                   .calls = {{"killed", CallStack::captureFrom(instructionOf(context)).frames()}},
                   .isFatal = true});
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void watch(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  if (action.sa_handler != SIG_DFL) return;
  action.sa_sigaction = handle;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void reportCrashes() {
  if (!isUnderCheck()) return;
  watchedProcess = getpid();
  CallStack::capture();  // The first call loads the unwinder.
  for (const int signal : kFaultSignals) watch(signal);
  watch(SIGABRT);
}

std::string describeDeath(int signal) {
  const char* name = sigabbrev_np(signal);
  if (name == nullptr) return fmt::format("was killed by signal {}", signal);
  return fmt::format("was killed by SIG{} ({})", name, sigdescr_np(signal));
}

void abortAfterFinding() {
  watchedProcess = 0;
  std::abort();
}

}  // namespace ingot
