#include "streams.hpp"

#include <pthread.h>

#include <csignal>
#include <set>
#include <vector>

namespace {

struct Streams {
  std::mutex mutex;
  std::set<CUstream_st*> all;
};

Streams& streams() {
  static auto* const streams = new Streams;
  return *streams;
}

}  // namespace

CUstream_st::CUstream_st() : thread_([this](const std::stop_token& stop) { serve(stop); }) {
  const std::scoped_lock lock(streams().mutex);
  streams().all.insert(this);
}

CUstream_st::~CUstream_st() {
  const std::scoped_lock lock(streams().mutex);
  streams().all.erase(this);
}

void CUstream_st::serve(const std::stop_token& stop) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !work_.empty(); })) {
    const std::function<void()> work = std::move(work_.front());
    work_.pop_front();
    lock.unlock();
    work();
    --unfinished_;
    lock.lock();
  }
}

void CUstream_st::enqueue(std::function<void()> work) {
  const std::scoped_lock lock(mutex_);
  ++unfinished_;
  work_.push_back(std::move(work));
  changed_.notify_one();
}

Arrival CUstream_st::arrival() {
  const auto promise = std::make_shared<std::promise<std::chrono::steady_clock::time_point>>();
  Arrival arrival = promise->get_future();
  enqueue([promise] { promise->set_value(std::chrono::steady_clock::now()); });
  return arrival;
}

void CUstream_st::awaitAll() {
  std::vector<Arrival> arrivals;
  {
    const std::scoped_lock lock(streams().mutex);
    for (CUstream_st* stream : streams().all) arrivals.push_back(stream->arrival());
  }
  for (const Arrival& arrival : arrivals) arrival.wait();
}

void CUevent_st::record(CUstream_st& stream) {
  const std::scoped_lock lock(mutex_);
  arrival_ = stream.arrival();
}

Arrival CUevent_st::arrival() {
  const std::scoped_lock lock(mutex_);
  return arrival_;
}
