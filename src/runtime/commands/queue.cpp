#include "runtime/commands/queue.hpp"

#include <chrono>
#include <utility>

#include "support/thread.hpp"

namespace ingot::runtime {
namespace {

using Stage = CommandBuffer::Stage;

constexpr std::chrono::microseconds kWatchInterval{250};
constexpr std::chrono::microseconds kSubmitterPatience{200};
// Under `ingot check` a buffer's handlers wait this long, as if it had taken that much longer.
constexpr std::chrono::milliseconds kHandlerDelay{2};

// Waking another thread takes about as long as submitting this many commands.
constexpr size_t kLongList = 12;

// So many handlers mostly free what the committing thread has allocated, and will allocate again.
// Moving all that between two cores' caches costs that thread more than running them would.
constexpr size_t kManyHandlers = 8;

// A kernel's frame, or a driver's compiler, may need more than a small thread has.
bool hasStackToHelp() { return stackLeft() >= size_t{1} << 20; }

}  // namespace

Queue::Queue(Device& device, std::unique_ptr<hal::Stream> stream, size_t maxInFlight)
    : device_(device), stream_(std::move(stream)), maxInFlight_(maxInFlight), trace_(device) {
  if (isUnderCheck() && device.info().target.architecture == abi::Architecture::HostVector)
    order_ = std::make_shared<QueueOrder>();
}

Result<std::shared_ptr<Queue>> Queue::create(Device& device, size_t maxInFlight) {
  INGOT_LET(stream, device.backend().makeStream());
  const std::shared_ptr<Queue> queue(new Queue(device, std::move(stream), maxInFlight));
  queue->setLabel("");
  INGOT_TRY(queue->startThread());
  ++device.queueCount();
  return std::shared_ptr<Queue>(queue.get(), [queue](Queue*) { queue->close(); });
}

// A program's ThreadSanitizer cannot see reference counts in this library, but it sees the lock.
Queue::~Queue() { const Lock afterItsThread(mutex_); }

void Queue::setLabel(const std::string& label) { stream_->setName(trace_.rename(label)); }

// Nothing joins it: the last reference may go inside a handler, and exit does not wait for work.
Status Queue::startThread() {
  INGOT_TRY(startDetachedThread("ingot-queue", [self = shared_from_this()] { self->serve(); }));
  hasThread_ = true;
  return {};
}

void Queue::serve() {
  Lock lock(mutex_);
  while (!isClosed_ || !scheduled_.empty()) {
    if (advance(lock)) continue;
    isWatching_ = std::exchange(committedSinceWatch_, false);
    workArrived_.wait(lock, isWatching_ ? std::chrono::steady_clock::now() + kWatchInterval
                                        : Condition::Deadline());
  }
}

void Queue::close() {
  --device_.queueCount();
  const Lock lock(mutex_);
  isClosed_ = true;
  workArrived_.wakeAll();
}

void Queue::restartInChild() {
  for (auto& buffer : std::exchange(enqueued_, {}))
    (buffer->isCommitted() ? scheduled_ : enqueued_).push_back(std::move(buffer));
  for (const auto& buffer : scheduled_) {
    buffer->failInChild();
    if (buffer->position_ == 0) buffer->position_ = ++lastScheduled_;
  }
  abandon(scheduled_);
  lastRetired_ = lastScheduled_;
  submittedBuffers_ = segmentsInFlight_ = 0;
  isSubmitting_ = hasSubmitterTask_ = lacksAssurance_ = hasThread_ = isWatching_ = false;
  handled_ = nullptr;
  awaiter_ = {};
}

std::shared_ptr<CommandBuffer> Queue::makeCommandBuffer(const std::shared_ptr<Log>& log) {
  if (!handlers_.isCurrent()) {
    Lock lock(mutex_);
    helpUntil(lock, [&] { return scheduled_.size() < maxInFlight_; });
    // Buffers that wait for their handlers still hold their resources, so they count too.
    const uint64_t room = maxInFlight_ - scheduled_.size();
    const uint64_t tasks = std::max(handlers_.posted() + 1, room) - room;
    // On a Mac this call would have waited for those that far back.
    const uint64_t finished = lastScheduled_ + 1 - std::min(lastScheduled_ + 1, maxInFlight_);
    lock.unlock();
    if (order_) History::learn({order_.get(), finished});
    handlers_.await(tasks, tasks);
  }
  return std::make_shared<CommandBuffer>(device_, log);
}

void Queue::enqueue(std::shared_ptr<CommandBuffer> buffer) {
  const Lock lock(mutex_);
  buffer->setStage(Stage::Enqueued);
  enqueued_.push_back(std::move(buffer));
}

void Queue::withdraw(const CommandBuffer& buffer) {
  Lock lock(mutex_);
  std::erase_if(enqueued_, [&](const auto& entry) { return entry.get() == &buffer; });
  scheduleCommitted(lock);
}

void Queue::commit(std::shared_ptr<CommandBuffer> buffer) {
  const auto scope = buffer->beginCommit(trace_, order_);
  const std::shared_ptr<CommandBuffer> observed = order_ ? buffer : nullptr;
  if (device_.info().submitsSlowly && buffer->completedHandlerCount_ >= kManyHandlers)
    handlers_.startNearCaller();
  Lock lock(mutex_);
  if (!hasThread_) {
    if (const Status started = startThread(); !started) buffer->fail(started.error());
  }
  const bool hasPlace = buffer->stage() == Stage::Enqueued;
  buffer->setStage(Stage::Committed);
  if (!hasPlace) enqueued_.push_back(std::move(buffer));
  scheduleCommitted(lock);
  if (observed) awaitObservation(lock, *observed);
}

// The checks know what the host must not touch only once the commands have run. So the committing
// thread waits for that, for as long as the queue gets on without it.
void Queue::awaitObservation(Lock& lock, const CommandBuffer& buffer) {
  constexpr unsigned kMostIdleMilliseconds = 100;
  if (awaiter_ == std::this_thread::get_id()) return;
  const History& history = History::instance();
  const uint64_t kernelWaits = history.kernelWaits;
  workArrived_.wakeAll();
  for (unsigned idle = 0; idle < kMostIdleMilliseconds;) {
    if (buffer.outcome() != nullptr || buffer.position_ == 0 ||
        history.kernelWaits != kernelWaits || (lacksAssurance_ && segmentsInFlight_ == 0))
      return;
    progressed_.wait(lock, std::chrono::steady_clock::now() + std::chrono::milliseconds(1));
    idle = isSubmitting_ || history.isDeviceAtWork() ? 0 : idle + 1;
  }
}

void Queue::scheduleCommitted(Lock& lock) {
  const bool wasWaitedFor = std::exchange(waitedSinceCommit_, false);
  bool isWaiterLikely = wasWaitedFor && isWatching_;
  while (!enqueued_.empty() && enqueued_.front()->isCommitted()) {
    CommandBuffer& buffer = *scheduled_.emplace_back(std::move(enqueued_.front()));
    enqueued_.pop_front();
    if (buffer.hasDependents()) {
      isWaiterLikely = false;
      buffer.interest_.isAwaited = true;
    }
    buffer.interest_.position = buffer.position_ = ++lastScheduled_;
    buffer.placeFences(lastFenceUpdate_);
    buffer.setStage(Stage::Scheduled);
    if (buffer.scheduledHandlers_.empty()) continue;
    postHandlers(Waking::Now,
                 [handlers = std::move(buffer.scheduledHandlers_), kept = scheduled_.back()] {
                   for (const auto& handler : handlers) handler();
                 });
    buffer.tasksUntilScheduled_ = handlers_.posted();
  }
  if (!wasWaitedFor && leaveToSubmitter()) return;
  if (hasStackToHelp()) {
    submitReady(lock, Builds::No);
  } else {
    isWaiterLikely = false;
  }
  committedSinceWatch_ = true;
  if (!isWaiterLikely || !isWatching_) workArrived_.wakeAll();
  progressed_.wakeAll();
  while (!hasThread_ && advance(lock)) {
  }
}

// A program that commits ahead of the device has more to encode, and so is not held up. The queue's
// own thread cannot take this on, since it may be waiting for the device.
bool Queue::leaveToSubmitter() {
  if (!device_.info().submitsSlowly || !hasThread_) return false;
  if (canSubmit(Builds::No)) {
    if (isQuickToSubmit()) return false;
  } else if (!hasSubmitterTask_) {
    return false;
  }
  ++leftToSubmitter_;
  if (!hasSubmitterTask_) {
    hasSubmitterTask_ =
        submitter_.post([self = shared_from_this()] { self->submitWhileCommitsCome(); })
            .has_value();
  }
  return hasSubmitterTask_;
}

// An idle device gets a short list sooner from the committing thread.
bool Queue::isQuickToSubmit() const {
  CommandBuffer& next = *scheduled_[submittedBuffers_];
  size_t commands = 0;
  for (const Segment& segment : next.recording_.segments().subspan(next.submittedSegments_))
    commands += segment.commands.list().commands.size();
  return commands == 0 || (segmentsInFlight_ == 0 && commands < kLongList);
}

// It polls for the next commit, since waking it would cost the committing thread microseconds.
void Queue::submitWhileCommitsCome() {
  for (;;) {
    Lock lock(mutex_);
    const uint64_t seen = leftToSubmitter_;
    submitReady(lock, Builds::No);
    workArrived_.wakeAll();
    progressed_.wakeAll();
    lock.unlock();
    const auto end = std::chrono::steady_clock::now() + kSubmitterPatience;
    while (leftToSubmitter_ == seen && std::chrono::steady_clock::now() < end)
      std::this_thread::yield();
    if (leftToSubmitter_ != seen) continue;
    lock.lock();
    hasSubmitterTask_ = leftToSubmitter_ != seen;
    if (!hasSubmitterTask_) return;
  }
}

bool Queue::canSubmit(Builds builds) const {
  if (isSubmitting_ || lacksAssurance_ || submittedBuffers_ == scheduled_.size()) return false;
  CommandBuffer& buffer = *scheduled_[submittedBuffers_];
  const Segment& segment = buffer.recording_.segments()[buffer.submittedSegments_];
  // Waiting for the compiler must hold up neither the work in flight nor a thread that commits.
  if (segment.needsResults() || !segment.commands.isCompiled())
    return builds == Builds::Yes && segmentsInFlight_ == 0;
  return takesFollowers_ || segmentsInFlight_ == 0;
}

void Queue::submitReady(Lock& lock, Builds builds) {
  while (canSubmit(builds)) {
    CommandBuffer& buffer = *scheduled_[submittedBuffers_];
    const std::span segments = buffer.recording_.segments();
    const size_t index = buffer.submittedSegments_;
    if (awaitsAssurance(segments[index])) return;

    // The commands that a step adds may have to wait for their code, so it has a turn of its own.
    const bool takesStep = segments[index].hasStepToTake();
    isSubmitting_ = true;
    lock.unlock();
    if (takesStep) buffer.build(segments[index]);
    const bool takesFollowers = !takesStep && buffer.submit(index, *stream_);
    lock.lock();
    isSubmitting_ = false;
    if (takesStep) continue;
    takesFollowers_ = takesFollowers;
    ++segmentsInFlight_;
    if (++buffer.submittedSegments_ == segments.size()) ++submittedBuffers_;
    if (hasSubmitterTask_ && segmentsInFlight_ == 1) workArrived_.wakeAll();
  }
}

// If one of the segment's waits is not assured, this arranges for `resume` to be called when it is.
bool Queue::awaitsAssurance(const Segment& segment) {
  for (const auto& [semaphore, value] : segment.waits) {
    lacksAssurance_ =
        semaphore->observe(value, device_.backend(), [weak = weak_from_this()](auto news) {
          if (const auto self = weak.lock()) self->resume(news);
        });
    if (lacksAssurance_) return true;
  }
  return false;
}

void Queue::resume(hal::Semaphore::News news) {
  Lock lock(mutex_);
  lacksAssurance_ = false;
  // A promise comes from a thread that is submitting to this device anyway.
  if (news == hal::Semaphore::News::Promised && hasStackToHelp()) submitReady(lock, Builds::No);
  workArrived_.wakeAll();
  progressed_.wakeAll();
}

// A buffer's last resources may have deallocators that wait for this queue, so the thread that is
// retiring it may come here again.
bool Queue::canAwait() const {
  return segmentsInFlight_ != 0 &&
         (awaiter_ == std::thread::id() || awaiter_ == std::this_thread::get_id());
}

// Whether awaiting the oldest segment takes no time.
bool Queue::isOldestEmpty() const {
  if (segmentsInFlight_ == 0 || tasksUntilLogged_ != 0 || order_) return false;
  CommandBuffer& buffer = *scheduled_.front();
  const Segment& segment = buffer.recording_.segments()[buffer.awaitedSegments_];
  return segment.commands.list().commands.empty() && segment.waits.empty();
}

// A thread that is waiting for an event often has the next work to commit, so it goes before the
// handlers. Linux often has all three threads on one core.
void Queue::awaitNext(Lock& lock) {
  bool hasSignalled = false;
  do {
    CommandBuffer& buffer = *scheduled_.front();
    hasSignalled |= !buffer.recording_.segments()[buffer.awaitedSegments_].signals.empty();
    awaitOldest(lock);
  } while (isOldestEmpty());
  if (!std::exchange(owesWaking_, false)) return;
  const bool yields = hasSignalled && scheduled_.empty() && device_.info().submitsSlowly;
  progressed_.wakeAll();
  lock.unlock();
  if (yields) std::this_thread::yield();
  handlers_.wake();
  lock.lock();
}

void Queue::awaitOldest(Lock& lock) {
  const std::thread::id outer = std::exchange(awaiter_, std::this_thread::get_id());
  CommandBuffer& buffer = *scheduled_.front();
  const size_t index = buffer.awaitedSegments_;
  const uint64_t logs = buffer.recording_.segments()[index].signals.empty() ? 0 : tasksUntilLogged_;
  lock.unlock();
  // A program may exit as soon as it sees a signal, and would lose what earlier kernels logged.
  if (!handlers_.isCurrent()) handlers_.await(logs, logs);
  buffer.await(index);
  lock.lock();
  --segmentsInFlight_;
  if (++buffer.awaitedSegments_ == buffer.recording_.segments().size()) retireOldest(lock);
  awaiter_ = outer;
}

void Queue::retireOldest(Lock& lock) {
  std::shared_ptr<CommandBuffer> buffer = std::move(scheduled_.front());
  scheduled_.pop_front();
  --submittedBuffers_;
  const uint64_t position = buffer->position_;
  buffer->complete();
  buffer->tasksUntilRetired_ = buffer->tasksOfOthers_ = handlers_.posted();
  if (!buffer->logDeliveries_.empty()) {
    tasksUntilLogged_ = ++buffer->tasksUntilRetired_;
    postHandlers(Waking::Later, [buffer] { buffer->deliverLogs(); });
  }
  // The scheduled handlers, too, must have ended before the buffer lets go of its handle.
  if (buffer->completedHandlers_ || buffer->tasksUntilScheduled_ != 0) {
    ++buffer->tasksUntilRetired_;
    if (!buffer->owedTasks_) buffer->owedTasks_ = std::make_shared<std::atomic<uint64_t>>(0);
    postHandlers(Waking::Later, [self = shared_from_this(), buffer = std::move(buffer),
                                 due = std::chrono::steady_clock::now() + kHandlerDelay] {
      if (buffer->checked_ && buffer->completedHandlers_) {
        History::instance().awaitLearning(buffer->completion(), due);
        buffer->noteSeen(buffer->stage());
      }
      self->handled_ = buffer.get();
      buffer->retire();
      self->handled_ = nullptr;
    });
  } else {
    // A deallocator may wait for a handler.
    if (std::exchange(owesWaking_, false)) handlers_.wake();
    lock.unlock();
    std::exchange(buffer, nullptr)->retire();
    lock.lock();
  }
  lastRetired_ = std::max(lastRetired_, position);
}

void Queue::postHandlers(Waking waking, SerialExecutor::Task task) {
  owesWaking_ |= waking == Waking::Later;
  lacksHandlerThread_ = !handlers_.post(std::move(task), waking);
}

bool Queue::advance(Lock& lock) {
  if (std::exchange(lacksHandlerThread_, false)) {
    // Running the handlers here holds the queue up, but that is better than losing them.
    lock.unlock();
    handlers_.runPending();
    lock.lock();
  } else if (canSubmit(Builds::Yes)) {
    submitReady(lock, Builds::Yes);
  } else if (canAwait()) {
    awaitNext(lock);
  } else {
    return false;
  }
  progressed_.wakeAll();
  return true;
}

template <class Predicate>
void Queue::helpUntil(Lock& lock, Predicate holds) {
  if (holds()) return;
  const bool helps = hasStackToHelp() || awaiter_ == std::this_thread::get_id();
  do {
    if (helps && advance(lock)) continue;
    if (!helps) workArrived_.wakeAll();
    progressed_.wait(lock);
  } while (!holds());
  if (!scheduled_.empty() || lacksHandlerThread_ || isClosed_) workArrived_.wakeAll();
}

void Queue::waitUntilScheduled(const CommandBuffer& buffer) {
  Lock lock(mutex_);
  progressed_.waitUntil(lock, [&] { return buffer.position_ != 0; });
  const uint64_t tasks = buffer.tasksUntilScheduled_;
  lock.unlock();
  if (tasks != 0) awaitHandlers(tasks, tasks - 1);
}

void Queue::waitUntilRetired(const CommandBuffer& buffer) {
  const trace::Scope scope("wait until completed");
  Lock lock(mutex_);
  waitedSinceCommit_ = true;
  buffer.interest_.isAwaited = true;
  const bool isRetiring = awaiter_ == std::this_thread::get_id();
  helpUntil(lock, [&] {
    return buffer.outcome() != nullptr && (buffer.position_ <= lastRetired_ || isRetiring);
  });
  buffer.noteSeen(buffer.stage());
  const uint64_t tasks = buffer.tasksUntilRetired_;
  const uint64_t ofOthers = buffer.tasksOfOthers_;
  if (handlers_.isCurrent()) {
    if (handled_ == nullptr || tasks <= handled_->tasksUntilRetired_) return;
    buffer.owedTasks_ = handled_->owedTasks_;
    *buffer.owedTasks_ = std::max(buffer.owedTasks_->load(), tasks);
    return;
  }
  const auto owed = buffer.owedTasks_;
  lock.unlock();
  awaitHandlers(tasks, ofOthers);
  for (uint64_t paid = tasks; owed && *owed > paid;) {
    paid = *owed;
    handlers_.await(paid, paid);
  }
}

// The buffer's own handlers come after the others. Only a caller that is itself a handler gives up
// on its own, since the blocked one may be waiting for it.
void Queue::awaitHandlers(uint64_t tasks, uint64_t ofOthers) {
  if (handlers_.isCurrent()) return;
  handlers_.await(tasks, tasks == ofOthers || SerialExecutor::isInAnyTask() ? ofOthers : 0);
}

}  // namespace ingot::runtime
