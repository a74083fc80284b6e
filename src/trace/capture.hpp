#pragma once

#include <functional>
#include <map>
#include <memory>

#include "support/mutex.hpp"
#include "trace/timeline.hpp"

namespace ingot::trace {

struct QueueIdentity {
  uint64_t id = 0;
  const void* device = nullptr;
};

// A trace of the runtime alone, which the process writes itself. Safe to use from many threads.
//
// Ranges and command buffers hold the capture that they began in, so they are whole in the file
// even if they end after it has stopped.
class Capture {
 public:
  using QueueFilter = std::function<bool(const QueueIdentity&)>;

  static Result<std::shared_ptr<Capture>> create(const std::string& path, QueueFilter wants);
  Capture(std::unique_ptr<PerfettoWriter> writer, QueueFilter wants);

  // The one that new events go to. It may be null.
  static std::shared_ptr<Capture> current();
  static bool hasCurrent();
  static void setCurrent(std::shared_ptr<Capture> capture);

  bool wants(const QueueIdentity& queue) const { return wants_(queue); }
  void record(const Event& event);

  // A failure to write goes to stderr, once.
  void flush();
  // From now on, each event is written at once.
  void stop();

 private:
  void flushLocked();

  const QueueFilter wants_;
  Mutex mutex_;
  std::unique_ptr<PerfettoWriter> writer_;
  Timeline timeline_;
  Timeline::Domain domain_;
  std::map<int32_t, Timeline::Thread> threads_;
  bool isStopped_ = false;
  bool hasFailed_ = false;
};

}  // namespace ingot::trace
