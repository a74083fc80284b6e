#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

#include "runtime/commands/command_buffer.hpp"

namespace ingot::runtime {

// Runs command buffers in the order they were enqueued. Safe to use from many threads.
//
// The thread that commits hands the commands to the back end. Each buffer is then retired, in
// order: waited for, given its outcome, and its handlers run. The queue's own thread does that,
// except that a waiter retires buffers without handlers itself, which saves two thread wake-ups.
//
// A buffer that must wait for an event, or for indirect arguments, is held, and so is every buffer
// behind it. The thread that retires it hands over the rest of it, and then those others.
class Queue {
 public:
  // Work that was committed still completes after the last reference is gone.
  static Result<std::shared_ptr<Queue>> create(Device& device, size_t maxInFlight);

  uint64_t id() const { return trace_.identity().id; }
  // For profilers.
  void setLabel(const std::string& label);

  // Blocks while the maximum is in flight. Uncommitted buffers do not count, so it cannot hang.
  std::shared_ptr<CommandBuffer> makeCommandBuffer(const std::shared_ptr<Log>& log);

  // Reserves the buffer's place. It is in the stage Recording.
  void enqueue(std::shared_ptr<CommandBuffer> buffer);
  // Gives up the place of a buffer in the stage Enqueued.
  void withdraw(const CommandBuffer& buffer);
  // The buffer is not committed yet.
  void commit(std::shared_ptr<CommandBuffer> buffer);

  // These return once the handlers have run too. A handler may call them.
  void waitUntilScheduled(const CommandBuffer& buffer);
  void waitUntilRetired(const CommandBuffer& buffer);

 private:
  using Lock = std::unique_lock<std::mutex>;

  Queue(Device& device, std::unique_ptr<hal::Stream> stream, size_t maxInFlight)
      : device_(device), stream_(std::move(stream)), maxInFlight_(maxInFlight), trace_(device) {}

  void serve();
  void close();
  void submitCommitted(Lock& lock);
  bool insideHandler() const { return retirer_ == std::this_thread::get_id(); }
  void helpOrSleep(Lock& lock);
  void advance(Lock& lock);
  void releaseHeld(Lock& lock);

  Device& device_;
  const std::unique_ptr<hal::Stream> stream_;
  const size_t maxInFlight_;
  QueueTrace trace_;

  std::mutex mutex_;
  std::condition_variable workArrived_;  // For the queue's thread.
  std::condition_variable progressed_;   // For waiters.
  std::deque<std::shared_ptr<CommandBuffer>> enqueued_;
  std::deque<std::shared_ptr<CommandBuffer>> submitted_;
  std::deque<CommandBuffer*> held_;  // The last of submitted_. Only the first has been started.
  bool submitting_ = false;
  std::thread::id retirer_;  // The thread that is retiring a buffer, if any.
  bool closed_ = false;

  // A program that waited for its last commit will likely wait for the next, so that commit need
  // not wake the queue's thread. In case it does not, that thread keeps watch until commits stop.
  bool waitedSinceSubmit_ = false;
  bool submittedSinceWatch_ = false;
  bool watching_ = false;
};

}  // namespace ingot::runtime
