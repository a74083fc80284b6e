#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "support/thread.hpp"

namespace ingot {

// Shares out ranges of items between the threads that bring them and up to `size - 1` more. Those
// start when first needed, and use no CPU when idle. If the system refuses some, it does without
// them. Safe to use from many threads.
class ThreadPool {
 public:
  class Job;
  // Does the items that it can claim. Each thread that takes part in a job calls it once or more.
  using Work = std::function<void(Job&)>;

  // Whether one item may wait for another to do something.
  enum class Items { Independent, MayWait };

  class Job {
   public:
    struct Range {
      uint64_t begin, end;
    };

    // Nothing once all are claimed.
    std::optional<Range> claim();
    // Leaves the unclaimed items undone.
    void cancel() {
      isCancelled_ = true;
      next_ = count_;
    }

    // An item calls this again and again while it waits. If none has ended for a while, what it
    // waits for may not have started, so the job gets one more thread, beyond the pool's size.
    // It returns false if the job is cancelled, so that the wait might never end.
    bool noteWaiting();

   private:
    friend class ThreadPool;

    Job(ThreadPool& pool, uint64_t count, Items items, const Work& work)
        : pool_(pool), count_(count), items_(items), work_(work) {}

    bool hasUnclaimed() const { return next_ < count_; }

    ThreadPool& pool_;
    const uint64_t count_;
    const Items items_;
    const Work& work_;
    std::atomic<bool> isCancelled_ = false;
    // These change under the pool's mutex. The first is also polled without it.
    std::atomic<unsigned> helpers_ = 0;
    unsigned extraThreads_ = 0;
    uint64_t endedAtLastLook_ = 0;
    uint64_t stalledSince_ = 0;

    alignas(64) std::atomic<uint64_t> next_ = 0;
  };

  explicit ThreadPool(unsigned size) : size_(size) {}
  ~ThreadPool();

  // Returns when all `count` items are done.
  void run(uint64_t count, Items items, const Work& work);

 private:
  void startThreads();
  void serve();
  void help(Job& job);

  const unsigned size_;

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable left_;
  std::vector<Thread> threads_;
  std::vector<Job*> jobs_;  // Those that threads may still join.
  bool hasStarted_ = false;
  bool stopping_ = false;
  std::atomic<uint64_t> generation_ = 0;  // It changes under the mutex, and is polled without it.
};

}  // namespace ingot
