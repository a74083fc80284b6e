#include "backends/cpu/thread_pool.hpp"

#include <algorithm>
#include <thread>

#include "support/clock.hpp"

namespace ingot::cpu {
namespace {

// Dispatches come in bursts, and waking a thread takes longer than a small one does.
constexpr uint64_t kPollNanoseconds = 50'000;

// A thread takes this part of its share of what is left, so that all finish together.
constexpr uint64_t kPartsOfShare = 4;

template <class Condition>
void pollBriefly(Condition done) {
  const uint64_t deadline = hostNanoseconds() + kPollNanoseconds;
  while (!done() && hostNanoseconds() < deadline) std::this_thread::yield();
}

}  // namespace

ThreadPool::~ThreadPool() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  posted_.notify_all();
  threads_.clear();
}

void ThreadPool::run(uint64_t count, const Work& work) {
  if (count == 1 || size_ == 1) {
    work(0, 0, count);
    return;
  }
  if (threads_.empty()) startThreads();
  {
    const std::scoped_lock lock(mutex_);
    work_ = &work;
    count_ = count;
    next_ = 0;
    ++generation_;
  }
  posted_.notify_all();
  takeItems(0, work);

  pollBriefly([&] { return helpers_ == 0; });
  std::unique_lock lock(mutex_);
  work_ = nullptr;
  left_.wait(lock, [&] { return helpers_ == 0; });
}

void ThreadPool::startThreads() {
  for (unsigned worker = 1; worker < size_; ++worker) {
    auto thread = Thread::start("ingot-worker", [this, worker] { serve(worker); });
    if (!thread) break;
    threads_.push_back(std::move(*thread));
  }
  size_ = threads_.size() + 1;
}

void ThreadPool::serve(unsigned worker) {
  for (uint64_t seen = 0;;) {
    pollBriefly([&] { return generation_ != seen; });
    std::unique_lock lock(mutex_);
    posted_.wait(lock, [&] { return stopping_ || generation_ != seen; });
    if (stopping_) return;
    seen = generation_;
    const Work* work = work_;
    if (work == nullptr) continue;

    ++helpers_;
    lock.unlock();
    takeItems(worker, *work);
    lock.lock();
    if (--helpers_ == 0) left_.notify_one();
  }
}

void ThreadPool::takeItems(unsigned worker, const Work& work) {
  uint64_t begin = next_.load(std::memory_order_relaxed);
  while (begin < count_) {
    const uint64_t end = begin + std::max<uint64_t>(1, (count_ - begin) / (size_ * kPartsOfShare));
    if (!next_.compare_exchange_weak(begin, end, std::memory_order_relaxed)) continue;
    work(worker, begin, end);
    begin = next_.load(std::memory_order_relaxed);
  }
}

}  // namespace ingot::cpu
