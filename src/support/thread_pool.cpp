#include "support/thread_pool.hpp"

#include <algorithm>
#include <thread>

#include "support/clock.hpp"

namespace ingot {
namespace {

// Dispatches come in bursts, and waking a thread takes longer than a small one does.
constexpr uint64_t kPollNanoseconds = 50'000;

// A thread takes this part of its share of what is left, so that all finish together.
constexpr uint64_t kPartsOfShare = 4;

constexpr uint64_t kStallNanoseconds = 2'000'000;
constexpr unsigned kMaxExtraThreads = 255;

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

void ThreadPool::run(uint64_t count, Items items, const Work& work) {
  Job job(*this, count, items, work);
  if (count == 1 || (size_ == 1 && items == Items::Independent)) return work(job);

  std::unique_lock lock(mutex_);
  if (!std::exchange(hasStarted_, true)) startThreads();
  jobs_.push_back(&job);
  ++generation_;
  lock.unlock();
  posted_.notify_all();
  work(job);

  pollBriefly([&] { return job.helpers_ == 0; });
  lock.lock();
  std::erase(jobs_, &job);
  left_.wait(lock, [&] { return job.helpers_ == 0; });
}

void ThreadPool::startThreads() {
  while (threads_.size() + 1 < size_) {
    auto thread = Thread::start("ingot-worker", [this] { serve(); });
    if (!thread) break;
    threads_.push_back(std::move(*thread));
  }
}

// A thread joins the job that has the fewest helpers, so that queues share the cores.
void ThreadPool::serve() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    Job* neediest = nullptr;
    for (Job* job : jobs_) {
      if (job->hasUnclaimed() && (neediest == nullptr || job->helpers_ < neediest->helpers_))
        neediest = job;
    }
    const uint64_t seen = generation_;
    if (neediest != nullptr) ++neediest->helpers_;
    lock.unlock();
    if (neediest != nullptr) help(*neediest);
    if (neediest == nullptr) pollBriefly([&] { return generation_ != seen; });
    lock.lock();
    if (neediest == nullptr) posted_.wait(lock, [&] { return stopping_ || generation_ != seen; });
  }
}

// The caller has been counted among the job's helpers.
void ThreadPool::help(Job& job) {
  job.work_(job);
  const std::scoped_lock lock(mutex_);
  if (--job.helpers_ == 0) left_.notify_all();
}

// Items that may wait go one at a time and in order, so that none is held back behind a waiter.
std::optional<ThreadPool::Job::Range> ThreadPool::Job::claim() {
  uint64_t begin = next_.load(std::memory_order_relaxed);
  while (begin < count_) {
    const uint64_t left = count_ - begin;
    const uint64_t share = pool_.size_ == 1 ? left : left / (pool_.size_ * kPartsOfShare);
    const uint64_t end = begin + (items_ == Items::MayWait ? 1 : std::max<uint64_t>(1, share));
    if (next_.compare_exchange_weak(begin, end, std::memory_order_relaxed))
      return Range{begin, end};
  }
  return std::nullopt;
}

bool ThreadPool::Job::noteWaiting() {
  if (hasUnclaimed()) {
    const std::scoped_lock lock(pool_.mutex_);
    // Every claim but a thread's first follows the end of an item.
    const uint64_t ended = next_ - std::min<uint64_t>(next_, helpers_);
    const uint64_t now = hostNanoseconds();
    if (stalledSince_ == 0 || ended > endedAtLastLook_) {
      endedAtLastLook_ = ended;
      stalledSince_ = now;
    } else if (now - stalledSince_ > kStallNanoseconds && extraThreads_ < kMaxExtraThreads &&
               startDetachedThread("ingot-worker", [this] { pool_.help(*this); })) {
      ++extraThreads_;
      ++helpers_;
    }
  }
  std::this_thread::yield();
  return !isCancelled_;
}

}  // namespace ingot
