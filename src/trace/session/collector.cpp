#include "trace/session/collector.hpp"

#include <sys/mman.h>
#include <sys/shm.h>

#include <algorithm>
#include <cstring>
#include <queue>
#include <span>

#include "support/clock.hpp"

namespace ingot::trace {
namespace {

// A ring that was used no further than this keeps its pages for the next thread.
constexpr uint64_t kKeptBytes = 4096;
constexpr uint64_t kPrefetchBytes = 512;
// A thread with a full ring gets room back in pieces of this size.
constexpr uint64_t kReleaseBytes = kRingBytes / 8;

void makeRobust(pthread_mutex_t& mutex) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&mutex, &attributes);
  pthread_mutexattr_destroy(&attributes);
}

bool hasEnded(Slot& slot) {
  if (pthread_mutex_trylock(&slot.alive) != EOWNERDEAD) return false;
  pthread_mutex_consistent(&slot.alive);
  pthread_mutex_unlock(&slot.alive);
  return true;
}

template <size_t Size>
std::string_view textIn(const std::array<char, Size>& field) {
  return {field.data(), strnlen(field.data(), Size)};
}

}  // namespace

Result<std::unique_ptr<Collector>> Collector::create(Timeline& timeline) {
  const int id = shmget(IPC_PRIVATE, sizeof(Session), IPC_CREAT | SHM_NORESERVE | 0600);
  void* memory = id >= 0 ? shmat(id, nullptr, 0) : MAP_FAILED;
  const int error = errno;
  // It now goes with its last user. Until then, Linux still lets others attach it.
  shmctl(id, IPC_RMID, nullptr);
  if (memory == MAP_FAILED) {
    return fail(ErrorKind::OutOfMemory, "cannot make the memory to share with the command: {}",
                std::strerror(error));
  }
  madvise(memory, sizeof(Session), MADV_DONTDUMP);
  return std::unique_ptr<Collector>(new Collector(timeline, id, *static_cast<Session*>(memory)));
}

Collector::Collector(Timeline& timeline, int id, Session& session)
    : timeline_(timeline), id_(id), session_(session) {
  session.version = kLayoutVersion;
  session.countsCycles = clock_.countsCycles();
  session.domainCount = 1;
  sem_init(&session.wakeCollector, /*pshared=*/1, 0);
  for (Slot& slot : session.slots) makeRobust(slot.alive);
  makeRobust(session.collectorAlive);
  pthread_mutex_lock(&session.collectorAlive);
}

Collector::~Collector() {
  pthread_mutex_unlock(&session_.collectorAlive);
  shmdt(&session_);
}

void Collector::wait(std::chrono::milliseconds timeout) {
  const uint64_t deadline = hostNanoseconds() + std::chrono::nanoseconds(timeout).count();
  const timespec until{.tv_sec = static_cast<time_t>(deadline / 1'000'000'000),
                       .tv_nsec = static_cast<long>(deadline % 1'000'000'000)};
  sem_clockwait(&session_.wakeCollector, CLOCK_MONOTONIC, &until);
  while (sem_trywait(&session_.wakeCollector) == 0) {
  }
}

// Takes only events from before the rings were looked at. Whatever caused such an event was already
// in its ring by then, so an end never overtakes its start.
void Collector::drain() {
  const uint64_t now = clock_.advance();
  const auto isDue = [&](Ring& ring) { return peek(ring) && ring.next.ticks <= now; };
  const auto later = [](const Ring* a, const Ring* b) { return a->next.ticks > b->next.ticks; };
  std::priority_queue<Ring*, std::vector<Ring*>, decltype(later)> due;

  const uint32_t count = std::min(session_.slotCount.load(), kMaxThreads);
  for (uint32_t index = 0; index < count; ++index) {
    Ring& ring = rings_[index];
    if (ring.slot == nullptr && !adopt(ring, index)) continue;
    ring.hasEnded = ring.hasEnded || hasEnded(*ring.slot);
    ring.head = ring.slot->head.load(std::memory_order_acquire);
    if (isDue(ring)) due.push(&ring);
  }
  while (!due.empty()) {
    Ring& ring = *due.top();
    due.pop();
    const uint64_t until = due.empty() ? now : due.top()->next.ticks;
    const uint64_t stop = ring.tail + kReleaseBytes;
    do consume(ring);
    while (peek(ring) && ring.next.ticks <= until && ring.tail < stop);
    if (ring.tail - ring.slot->tail.load(std::memory_order_relaxed) >= kReleaseBytes)
      ring.slot->tail.store(ring.tail, std::memory_order_release);
    if (isDue(ring)) due.push(&ring);
  }
  for (Ring& ring : std::span(rings_).first(count)) {
    if (ring.slot == nullptr) continue;
    ring.slot->tail.store(ring.tail, std::memory_order_release);
    if (ring.hasEnded && ring.tail == ring.head) release(ring, clock_.nanoseconds(now));
  }
}

void Collector::finish() {
  drain();
  for (Ring& ring : rings_) {
    if (ring.thread) timeline_.closeThread(*ring.thread, hostNanoseconds());
  }
}

bool Collector::adopt(Ring& ring, uint32_t index) {
  Slot& slot = session_.slots[index];
  if (slot.state != Slot::State::Live) return false;
  ring = {.slot = &slot, .bytes = session_.rings[index].data()};
  return true;
}

// A traced program can write anywhere, so nothing in a ring is trusted.
[[gnu::always_inline]] inline bool Collector::peek(Ring& ring) {
  while (ring.tail != ring.head) {
    const uint64_t offset = ring.tail % kRingBytes;
    const uint64_t available = ring.head - ring.tail;
    if (available > kRingBytes || offset + sizeof(Record) > kRingBytes) break;
    __builtin_prefetch(ring.bytes + offset + kPrefetchBytes);
    const Record& record = ring.next;
    std::memcpy(&ring.next, ring.bytes + offset, sizeof record);
    const uint64_t room = std::min(available, kRingBytes - offset);
    if (record.flags == Record::kSkipsToStart && room < available) {
      ring.tail += room;
      continue;
    }
    const uint64_t least =
        sizeof record + (record.flags == Record::kHasExtras ? sizeof(Extras) : 0);
    if (record.flags > Record::kHasExtras || record.size < least ||
        paddedSize(record.size) > room || record.kind > kLastEventKind ||
        record.domain >= kMaxDomains || !clock_.isPlausible(record.ticks)) {
      break;
    }
    return true;
  }
  if (ring.tail != ring.head) ++damagedRings_;
  ring.tail = ring.head;
  return false;
}

[[gnu::always_inline]] inline void Collector::consume(Ring& ring) {
  const Record& record = ring.next;
  const uint64_t time = clock_.nanoseconds(record.ticks);
  if (!ring.thread) openThread(ring, time);

  const auto* start = reinterpret_cast<const char*>(ring.bytes + ring.tail % kRingBytes);
  Event event{record.kind, {start + sizeof record, start + record.size}};
  if (record.flags == Record::kHasExtras) {
    event.extras = reinterpret_cast<const Extras*>(event.text.data());
    event.text.remove_prefix(sizeof(Extras));
  }
  timeline_.add(*ring.thread, domainOf(record.domain), time, event);
  ring.tail += paddedSize(record.size);
}

void Collector::openThread(Ring& ring, uint64_t time) {
  const Slot& slot = *ring.slot;
  // After an exec the thread has a new ring, and what it had open must end first.
  for (Ring& other : std::span(rings_).first(std::min(session_.slotCount.load(), kMaxThreads))) {
    if (other.thread && other.slot->process == slot.process && other.slot->thread == slot.thread)
      timeline_.closeThread(*other.thread, time);
  }
  ring.thread = timeline_.openThread(
      {slot.process, slot.thread, textIn(slot.processName), textIn(slot.threadName)});
}

void Collector::release(Ring& ring, uint64_t time) {
  if (ring.thread) timeline_.closeThread(*ring.thread, time);
  Slot& slot = *ring.slot;
  if (ring.tail > kKeptBytes) madvise(ring.bytes, kRingBytes, MADV_REMOVE);
  ring = {};
  slot.head = slot.tail = 0;
  slot.state = Slot::State::Free;
}

Timeline::Domain Collector::domainOf(uint16_t number) {
  std::optional<Timeline::Domain>& domain = domains_[number];
  if (!domain) domain = timeline_.domainNamed(textIn(session_.domains[number].name));
  return *domain;
}

std::vector<std::string> Collector::losses() const {
  std::vector<std::string> losses;
  if (const uint64_t count = session_.droppedEvents) {
    losses.push_back(
        fmt::format("{} events were dropped: over {} threads were recording at once, or one had no "
                    "memory for it",
                    count, kMaxThreads));
  }
  if (const uint64_t count = session_.shortenedNames) {
    losses.push_back(
        fmt::format("{} names were cut short: the limit is {} bytes, or {} for a domain", count,
                    kMaxTextBytes, sizeof(DomainEntry::name) - 1));
  }
  if (session_.domainCount > kMaxDomains) {
    losses.push_back(
        fmt::format("domains past the first {} were recorded as the global one", kMaxDomains - 1));
  }
  if (damagedRings_ != 0) losses.emplace_back("events were dropped: the program overwrote them");
  return losses;
}

}  // namespace ingot::trace
