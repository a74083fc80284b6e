#pragma once

#include <mutex>
#include <vector>

#include "backends/cpu/deferred_sums.hpp"
#include "backends/cpu/host_block.hpp"
#include "backends/cpu/reference/fibres.hpp"
#include "backends/cpu/watchdog.hpp"
#include "hal/device.hpp"
#include "support/fault_guard.hpp"
#include "support/thread_pool.hpp"

namespace ingot::cpu {

class Program;

// Runs the command lists of all of a device's streams. Their commands share one pool of threads.
class Executor {
 public:
  struct Options {
    abi::Architecture architecture;
    unsigned threads;
    unsigned timeLimitMs;  // For each dispatch; 0 is none.
  };

  explicit Executor(const Options& options);

  Result<hal::Timing> execute(const hal::CommandList& list);

 private:
  // What one worker needs to run one threadgroup at a time.
  struct Workspace {
    HostBlock groupMemory;
    HostBlock scratch;
    Fibres fibres;
    DeferredSums sums;
  };

  // A kernel may run for ever, so fork does not wait for these, and a child gets new ones.
  struct Workers {
    explicit Workers(unsigned threads) : pool(threads) {}

    ThreadPool pool;
    std::mutex mutex;  // It guards the spare workspaces.
    std::vector<std::unique_ptr<Workspace>> spare;
  };

  struct Work;

  Result<std::unique_ptr<Workspace>> takeWorkspace(uint64_t scratchBytes);
  void giveBack(std::unique_ptr<Workspace> workspace);
  void runGroups(const abi::Launch& launch, const abi::GroupRun& groups, const Program& code,
                 Workspace& workspace) const;
  Status run(const hal::Dispatch& dispatch, const std::byte* inlineData,
             const hal::CommandList& list);
  Status runShare(const Work& work, ThreadPool::Job& job);
  void transfer(const hal::Command& command);
  Status runTogether(std::span<const hal::Command> dispatches, const std::byte* inlineData,
                     const hal::CommandList& list);
  void forEachPiece(uint64_t size, const std::function<void(uint64_t, uint64_t)>& work);

  const bool isReference_;
  const unsigned timeLimitMs_;
  const unsigned threads_;
  Watchdog watchdog_{std::chrono::minutes(1)};
  std::unique_ptr<Workers> workers_;
  AfterFork afterFork_{[this] {
    abandon(workers_);
    workers_ = std::make_unique<Workers>(threads_);
  }};
};

}  // namespace ingot::cpu
