#pragma once

#include <mutex>
#include <vector>

#include "backends/cpu/host_block.hpp"
#include "backends/cpu/reference/fibres.hpp"
#include "backends/cpu/thread_pool.hpp"
#include "hal/device.hpp"
#include "support/fault_guard.hpp"

namespace ingot::cpu {

struct Code;
struct GroupBox;

// Runs the command lists of all of a device's streams. Their commands take turns on one pool.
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
  };

  // A kernel may run for ever, so fork does not wait for these, and a child gets new ones.
  struct Workers {
    explicit Workers(unsigned threads) : pool(threads), workspaces(threads) {}

    std::mutex mutex;  // A command holds it while it has the pool and the workspaces.
    ThreadPool pool;
    std::vector<Workspace> workspaces;
  };

  Result<const Code*> codeFor(const hal::Dispatch& dispatch, const GroupBox& box) const;
  Status reserveScratch(uint64_t bytes);
  std::optional<GuardedFault> runBox(const abi::Launch& launch, const GroupBox& box,
                                     const Code& code, std::optional<uint64_t> deadline);
  Status run(const hal::Dispatch& dispatch, const std::byte* inlineData);
  void forEachPiece(uint64_t size, const std::function<void(uint64_t, uint64_t)>& work);

  const bool isReference_;
  const unsigned timeLimitMs_;
  const unsigned threads_;
  std::unique_ptr<Workers> workers_;
  AfterFork afterFork_{[this] {
    abandon(workers_);
    workers_ = std::make_unique<Workers>(threads_);
  }};
};

}  // namespace ingot::cpu
