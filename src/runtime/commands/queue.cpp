#include "runtime/commands/queue.hpp"

#include <pthread.h>
#include <chrono>
#include <system_error>
#include <utility>

namespace ingot::runtime {
namespace {

using Stage = CommandBuffer::Stage;

constexpr std::chrono::microseconds kWatchInterval{250};

}  // namespace

Result<std::shared_ptr<Queue>> Queue::create(Device& device, size_t maxInFlight) {
  INGOT_LET(stream, device.backend().makeStream());
  const std::shared_ptr<Queue> queue(new Queue(device, std::move(stream), maxInFlight));
  queue->setLabel("");
  try {
    // Nothing joins it: the last reference may go inside a handler, and exit does not wait for
    // work.
    std::thread([queue] { queue->serve(); }).detach();
  } catch (const std::system_error& error) {
    return fail(ErrorKind::OutOfMemory, "cannot start the queue's thread: {}", error.what());
  }
  return std::shared_ptr<Queue>(queue.get(), [queue](Queue*) { queue->close(); });
}

void Queue::setLabel(const std::string& label) { stream_->setName(trace_.rename(label)); }

void Queue::close() {
  const Lock lock(mutex_);
  closed_ = true;
  workArrived_.notify_one();
}

std::shared_ptr<CommandBuffer> Queue::makeCommandBuffer(const std::shared_ptr<Log>& log) {
  {
    Lock lock(mutex_);
    while (submitted_.size() >= maxInFlight_ && !insideHandler()) helpOrSleep(lock);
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
  if (!submitting_) submitCommitted(lock);
}

void Queue::commit(std::shared_ptr<CommandBuffer> buffer) {
  std::optional<trace::Scope> scope;
  if (trace::isOn()) {
    const std::string& label = buffer->label_;
    const uint64_t flow = trace::newId();
    scope.emplace(label.empty() ? "commit" : "commit " + label, flow);
    if (buffer->recording_.isTimed()) buffer->trace_ = trace_.follow(label, flow);
  }
  Lock lock(mutex_);
  const bool hasPlace = buffer->stage() == Stage::Enqueued;
  buffer->setStage(Stage::Committed);
  if (!hasPlace) enqueued_.push_back(std::move(buffer));
  // Otherwise the thread that is submitting comes to this buffer too.
  if (!submitting_) submitCommitted(lock);
}

void Queue::submitCommitted(Lock& lock) {
  submitting_ = true;
  while (!enqueued_.empty() && enqueued_.front()->isCommitted()) {
    std::shared_ptr<CommandBuffer> buffer = std::move(enqueued_.front());
    enqueued_.pop_front();
    if (held_.empty()) {
      lock.unlock();
      buffer->start(*stream_);
      lock.lock();
    }
    if (!buffer->isHandedOver()) held_.push_back(buffer.get());

    buffer->setStage(Stage::Scheduled);
    buffer->announced_ = buffer->scheduledHandlers_.empty();
    const bool waiterLikely = std::exchange(waitedSinceSubmit_, false) && !buffer->hasHandlers();
    submitted_.push_back(std::move(buffer));
    submittedSinceWatch_ = true;
    if (!waiterLikely || !watching_) workArrived_.notify_one();
    progressed_.notify_all();
  }
  submitting_ = false;
}

void Queue::waitUntilScheduled(const CommandBuffer& buffer) {
  Lock lock(mutex_);
  while (!buffer.announced_) {
    if (!insideHandler()) {
      progressed_.wait(lock);
    } else if (buffer.stage() >= Stage::Scheduled && buffer.scheduledHandlers_.empty()) {
      return;  // The caller is one of its handlers.
    } else {
      helpOrSleep(lock);
    }
  }
}

void Queue::waitUntilRetired(const CommandBuffer& buffer) {
  const trace::Scope scope("wait until completed");
  Lock lock(mutex_);
  waitedSinceSubmit_ = true;
  while (!buffer.retired_ && !(insideHandler() && buffer.outcome() != nullptr)) helpOrSleep(lock);
}

void Queue::helpOrSleep(Lock& lock) {
  const bool mayAdvance =
      !submitted_.empty() &&
      (insideHandler() || (retirer_ == std::thread::id() && !submitted_.front()->hasHandlers()));
  if (!mayAdvance) {
    progressed_.wait(lock);
    return;
  }
  advance(lock);
  if (!submitted_.empty()) workArrived_.notify_one();
}

// Takes the oldest submitted buffer one step: through its scheduled handlers, or into retirement.
void Queue::advance(Lock& lock) {
  const std::shared_ptr<CommandBuffer> buffer = submitted_.front();
  const std::thread::id outer = std::exchange(retirer_, std::this_thread::get_id());
  if (auto handlers = std::exchange(buffer->scheduledHandlers_, {}); !handlers.empty()) {
    lock.unlock();
    for (const auto& handler : handlers) handler();
    handlers.clear();  // What they captured may call the queue as it is destroyed.
    lock.lock();
    buffer->announced_ = true;
  } else {
    submitted_.pop_front();
    if (!held_.empty() && held_.front() == buffer.get()) releaseHeld(lock);
    lock.unlock();
    buffer->retire();
    lock.lock();
    buffer->retired_ = true;
  }
  retirer_ = outer;
  progressed_.notify_all();
}

// A buffer leaves held_ only once it is handed over, so no other thread submits meanwhile.
void Queue::releaseHeld(Lock& lock) {
  CommandBuffer* buffer = held_.front();
  lock.unlock();
  buffer->finishHandingOver(*stream_);
  lock.lock();
  while (buffer->isHandedOver()) {
    held_.pop_front();
    if (held_.empty()) return;
    buffer = held_.front();
    lock.unlock();
    buffer->start(*stream_);
    lock.lock();
  }
}

void Queue::serve() {
  pthread_setname_np(pthread_self(), "ingot-queue");
  Lock lock(mutex_);
  while (!closed_ || !submitted_.empty()) {
    if (!submitted_.empty() && retirer_ == std::thread::id()) {
      advance(lock);
      continue;
    }
    watching_ = std::exchange(submittedSinceWatch_, false);
    if (watching_) {
      workArrived_.wait_for(lock, kWatchInterval);
    } else {
      workArrived_.wait(lock);
    }
  }
}

}  // namespace ingot::runtime
