#include "backends/cpu/sampler.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <utility>

#include "support/processor/processor.hpp"
#include "support/profile_log.hpp"

namespace ingot::cpu {
namespace {

// It is no round number, so that it does not keep step with the program.
constexpr timespec kPeriod{0, 197'000};

int samplingSignal() { return SIGRTMAX - 1; }

// One thread's timer, and the samples that it has taken since they were last logged.
class ThreadSamples {
 public:
  ThreadSamples() {
    struct sigaction action{};
    action.sa_sigaction = take;
    action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
    sigaction(samplingSignal(), &action, nullptr);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, samplingSignal());
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  }
  ThreadSamples(const ThreadSamples&) = delete;
  ThreadSamples& operator=(const ThreadSamples&) = delete;
  ~ThreadSamples() {
    if (process_ == getpid()) timer_delete(timer_);
  }

  // The timer goes on from where it stopped, so that short dispatches get their share.
  void start(const Program* const& running) {
    if (process_ != getpid() && !makeTimer()) return;
    running_ = &running;
    const itimerspec setting{kPeriod, left_.it_value.tv_nsec != 0 ? left_.it_value : kPeriod};
    timer_settime(timer_, 0, &setting, nullptr);
  }

  void stop(const std::string& kernel) {
    if (running_ == nullptr) return;
    const itimerspec never{};
    timer_settime(timer_, 0, &never, &left_);
    running_ = nullptr;
    std::vector<LineSamples> lines;
    for (Slot& slot : std::span(slots_).first(used_.exchange(0))) {
      const abi::SourceLine place = slot.place != nullptr ? *slot.place : abi::SourceLine{};
      lines.push_back({place.file, place.line, std::exchange(slot, {}).count});
    }
    if (!lines.empty()) logSamples(kernel, lines);
  }

 private:
  struct Slot {
    const abi::SourceLine* place = nullptr;
    uint64_t count = 0;
  };

  // A forked child inherits no timers.
  bool makeTimer() {
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = samplingSignal();
    event.sigev_value.sival_ptr = this;
    event._sigev_un._tid = gettid();
    if (timer_create(CLOCK_MONOTONIC, &event, &timer_) != 0) return false;
    process_ = getpid();
    return true;
  }

  static void take(int /*signal*/, siginfo_t* info, void* context) {
    if (info->si_code != SI_TIMER) return;
    auto& self = *static_cast<ThreadSamples*>(info->si_value.sival_ptr);
    const Program* const* running = self.running_;
    if (running == nullptr) return;
    const abi::SourceLine* place = (*running)->lineAt(instructionOf(context));
    const std::span used = std::span(self.slots_).first(self.used_);
    const size_t index = std::ranges::find(used, place, &Slot::place) - used.begin();
    if (index == self.slots_.size()) return;
    if (index == used.size()) self.slots_[self.used_++].place = place;
    ++self.slots_[index].count;
  }

  pid_t process_ = 0;
  timer_t timer_{};
  itimerspec left_{};
  std::atomic<const Program* const*> running_ = nullptr;
  std::vector<Slot> slots_{4096};
  std::atomic<size_t> used_ = 0;
};

ThreadSamples& threadSamples() {
  thread_local ThreadSamples samples;
  return samples;
}

}  // namespace

Sampler::Sampler(const Program* const& running) : running_(running), isOn_(isProfiled()) {
  if (isOn_) threadSamples().start(running);
}

Sampler::~Sampler() {
  if (isOn_) threadSamples().stop(running_->name());
}

void logRemarks(const std::string& kernel, std::span<const abi::Remark> remarks) {
  if (!isProfiled()) return;
  constexpr std::array kNames{"gather", "scatter", "lane-by-lane", "serial-loop", "spilled-array"};
  std::vector<LineRemark> lines;
  for (const auto& [kind, place] : remarks) {
    if (static_cast<size_t>(kind) < kNames.size())
      lines.push_back({place.file, place.line, kNames[static_cast<size_t>(kind)]});
  }
  ingot::logRemarks(kernel, lines);
}

}  // namespace ingot::cpu
