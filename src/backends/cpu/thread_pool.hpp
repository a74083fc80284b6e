#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

#include "support/thread.hpp"

namespace ingot::cpu {

// Runs one range of work at a time, on the calling thread and `size - 1` others. The others start
// when first needed, and use no CPU when idle. If the system refuses some, it does without them.
class ThreadPool {
 public:
  // Does items [begin, end). No two calls at a time have the same `worker`, which is below `size`.
  using Work = std::function<void(unsigned worker, uint64_t begin, uint64_t end)>;

  explicit ThreadPool(unsigned size) : size_(size) {}
  ~ThreadPool();

  // Returns when all `count` items are done. Calls must not overlap.
  void run(uint64_t count, const Work& work);

 private:
  void startThreads();
  void serve(unsigned worker);
  void takeItems(unsigned worker, const Work& work);

  unsigned size_;
  std::vector<Thread> threads_;

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable left_;
  const Work* work_ = nullptr;  // Null once no more threads may join in.
  uint64_t count_ = 0;
  bool stopping_ = false;
  // Changed under the mutex, and also polled without it.
  std::atomic<uint64_t> generation_ = 0;
  std::atomic<unsigned> helpers_ = 0;

  alignas(64) std::atomic<uint64_t> next_ = 0;
};

}  // namespace ingot::cpu
