// Runs command buffers in the order they were enqueued.
//
// A committed buffer is *scheduled* once all before it are committed too. Each of its segments is
// then *submitted* to the back end, as soon as its waits are assured, and later *awaited*, which
// signals its points. After the last, the buffer is complete, and is *retired*: its handlers run
// and its resources go.
//
// | Step   | Thread |
// |--------|--------|
// | Submit | The one that commits or promises the last wait, or the submitter; otherwise as below |
// | Await  | The queue's own, or one that waits anyway, which saves two wake-ups |
// | Retire | That thread if the buffer has no handlers, and else the handlers' own |
//
// So no handler ever runs on a thread that the queue's progress needs.
//
// The order of locks is: a queue, a fence, a semaphore, an executor of handlers, the checks'
// History.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <thread>

#include "runtime/commands/command_buffer.hpp"
#include "support/mutex.hpp"
#include "support/serial_executor.hpp"

namespace ingot::runtime {

// Safe to use from many threads.
class Queue : public std::enable_shared_from_this<Queue> {
 public:
  // Work that was committed still completes after the last reference is gone.
  static Result<std::shared_ptr<Queue>> create(Device& device, size_t maxInFlight);

  uint64_t id() const { return trace_.identity().id; }
  // For profilers.
  void setLabel(const std::string& label);

  // Blocks while the maximum is in flight, unless the caller is a handler. Uncommitted buffers do
  // not count, and nor do those behind a blocked handler, so it cannot hang.
  std::shared_ptr<CommandBuffer> makeCommandBuffer(const std::shared_ptr<Log>& log);

  // Reserves the buffer's place. It is in the stage Recording.
  void enqueue(std::shared_ptr<CommandBuffer> buffer);
  // Gives up the place of a buffer in the stage Enqueued.
  void withdraw(const CommandBuffer& buffer);
  // The buffer is not committed yet.
  void commit(std::shared_ptr<CommandBuffer> buffer);

  // These return once the buffer's handlers have run too, and those of earlier buffers unless one
  // is blocked. A handler of this queue may call them, and then waits for no other handler:
  // whoever waits for its buffer does that in its place.
  void waitUntilScheduled(const CommandBuffer& buffer);
  void waitUntilRetired(const CommandBuffer& buffer);

  ~Queue();

 private:
  // Whether a thread that submits also takes the long steps: building commands, and waiting for
  // code.
  enum class Builds { No, Yes };
  using Waking = SerialExecutor::Waking;

  Queue(Device& device, std::unique_ptr<hal::Stream> stream, size_t maxInFlight);

  Status startThread();
  void serve();
  void close();
  void restartInChild();

  void awaitObservation(Lock& lock, const CommandBuffer& buffer);
  void scheduleCommitted(Lock& lock);
  bool leaveToSubmitter();
  bool isQuickToSubmit() const;
  void submitWhileCommitsCome();
  bool canSubmit(Builds builds) const;
  void submitReady(Lock& lock, Builds builds);
  bool awaitsAssurance(const Segment& segment);
  void resume(hal::Semaphore::News news);

  bool canAwait() const;
  bool isOldestEmpty() const;
  void awaitNext(Lock& lock);
  void awaitOldest(Lock& lock);
  void retireOldest(Lock& lock);
  void postHandlers(Waking waking, SerialExecutor::Task task);

  // Does one thing that the queue is ready for, and returns false if there is none.
  bool advance(Lock& lock);
  template <class Predicate>
  void helpUntil(Lock& lock, Predicate holds);
  void awaitHandlers(uint64_t tasks, uint64_t ofOthers);

  Device& device_;
  const std::unique_ptr<hal::Stream> stream_;
  const size_t maxInFlight_;
  QueueTrace trace_;
  std::shared_ptr<QueueOrder> order_;  // Null unless its work is observed.
  SerialExecutor handlers_{"ingot-handlers"};
  SerialExecutor submitter_{"ingot-submit"};

  Mutex mutex_;
  Condition workArrived_;  // The queue's thread sleeps on this one, and waiters on the next.
  Condition progressed_;
  std::deque<std::shared_ptr<CommandBuffer>> enqueued_;
  std::deque<std::shared_ptr<CommandBuffer>> scheduled_;  // They leave it as they complete.
  uint64_t lastScheduled_ = 0;                            // These two are positions of buffers.
  uint64_t lastRetired_ = 0;
  hal::TimePoint lastFenceUpdate_{std::make_shared<hal::Semaphore>()};

  size_t submittedBuffers_ = 0;  // The first of scheduled_, whose every segment is submitted.
  size_t segmentsInFlight_ = 0;  // They are submitted, and not yet awaited.
  bool isSubmitting_ = false;
  bool hasSubmitterTask_ = false;
  std::atomic<uint64_t> leftToSubmitter_ = 0;  // Counts commits, and is read without the mutex.
  bool lacksAssurance_ = false;  // The next segment has a wait that is being observed.
  bool takesFollowers_ = true;   // The last segment in flight lets others be submitted behind it.
  std::thread::id awaiter_;      // The thread that is awaiting a segment or retiring a buffer.

  bool hasThread_ = false;
  bool isClosed_ = false;
  bool lacksHandlerThread_ = false;
  bool owesWaking_ = false;  // Handlers are posted, and awaitNext is yet to wake their thread.
  uint64_t tasksUntilLogged_ = 0;
  const CommandBuffer* handled_ =
      nullptr;  // Its completed handlers are running, and alone use this.

  // A program that waited for its last commit will likely wait for the next, so that commit need
  // not wake the queue's thread. In case it does not, that thread keeps watch until commits stop.
  bool waitedSinceCommit_ = false;
  bool committedSinceWatch_ = false;
  bool isWatching_ = false;

  AfterFork afterFork_{[this] { restartInChild(); }};
};

}  // namespace ingot::runtime
