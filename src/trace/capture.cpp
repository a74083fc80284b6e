#include "trace/capture.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>

#include "support/clock.hpp"
#include "support/mutex.hpp"
#include "support/report.hpp"

namespace ingot::trace {
namespace {

struct Current {
  Mutex mutex;
  std::shared_ptr<Capture> capture;
};

Current& theCurrent() {
  static Current& current = *new Current;
  return current;
}

std::atomic<bool> isCapturing = false;

}  // namespace

Result<std::shared_ptr<Capture>> Capture::create(const std::string& path, QueueFilter wants) {
  INGOT_LET(writer, PerfettoWriter::create(path));
  INGOT_TRY(writer->flush());
  return std::make_shared<Capture>(std::move(writer), std::move(wants));
}

Capture::Capture(std::unique_ptr<PerfettoWriter> writer, QueueFilter wants)
    : wants_(std::move(wants)),
      writer_(std::move(writer)),
      timeline_(*writer_),
      domain_(timeline_.domainNamed(kRuntimeDomain)) {}

bool Capture::hasCurrent() { return isCapturing.load(std::memory_order_relaxed); }

std::shared_ptr<Capture> Capture::current() {
  if (!hasCurrent()) return nullptr;
  const std::scoped_lock lock(theCurrent().mutex);
  return theCurrent().capture;
}

void Capture::setCurrent(std::shared_ptr<Capture> capture) {
  const std::scoped_lock lock(theCurrent().mutex);
  isCapturing = capture != nullptr;
  theCurrent().capture = std::move(capture);
}

void Capture::record(const Event& event) {
  const std::scoped_lock lock(mutex_);
  const int32_t id = gettid();
  auto thread = threads_.find(id);
  if (thread == threads_.end()) {
    std::array<char, 16> name{};
    prctl(PR_GET_NAME, name.data());
    const Timeline::ThreadInfo info{getpid(), id, program_invocation_short_name, name.data()};
    thread = threads_.emplace(id, timeline_.openThread(info)).first;
  }
  timeline_.add(thread->second, domain_, hostNanoseconds(), event);
  if (isStopped_) flushLocked();
}

void Capture::flush() {
  const std::scoped_lock lock(mutex_);
  flushLocked();
}

void Capture::stop() {
  const std::scoped_lock lock(mutex_);
  isStopped_ = true;
  flushLocked();
}

void Capture::flushLocked() {
  const Status status = writer_->flush();
  if (!status && !std::exchange(hasFailed_, true)) report("capture: {}", status.error().message);
}

}  // namespace ingot::trace
