// A traced process's side of a session.
#pragma once

#include <cstring>

#include "trace/session/layout.hpp"

namespace ingot::trace {

// Joins the session that the environment names. If it cannot, it says why on stderr.
bool joinSession();

// The rest is for a process that has joined. Any thread may call it.

// Domains of one name are one domain, in all processes. Past the limit, it is the global one.
uint16_t domainNamed(std::string_view name);

// One thread's ring.
class Producer {
 public:
  // Null if the event must be dropped.
  static Producer* ofThisThread() { return current != nullptr ? current : claim(); }

  Producer(Slot& slot, std::byte* ring, bool countsCycles)
      : slot_(slot), ring_(ring), countsCycles_(countsCycles) {}

  // Waits while the ring is full.
  [[gnu::always_inline]] void record(uint16_t domain, Event event) {
    if (event.text.size() > kMaxTextBytes) [[unlikely]]
      event.text = shorten(event.text);
    const size_t extrasSize = event.extras != nullptr ? sizeof(Extras) : 0;
    const uint32_t size = sizeof(Record) + extrasSize + event.text.size();
    if (head_ + paddedSize(size) + sizeof(Record) > limit_) [[unlikely]] {
      if (!makeRoom(paddedSize(size))) return;
    }
    std::byte* place = ring_ + head_ % kRingBytes;
    if (event.extras != nullptr) std::memcpy(place + sizeof(Record), event.extras, sizeof(Extras));
    copyText(place + sizeof(Record) + extrasSize, event.text);
    const uint8_t flags = event.extras != nullptr ? Record::kHasExtras : 0;
    publish(place, {size, event.kind, flags, domain, readTicks(countsCycles_)});
  }

  // Records an event that has a short name or none, if that takes no call. Most are such.
  [[gnu::always_inline]] static Producer* tryRecord(uint16_t domain, EventKind kind,
                                                    const char* name) {
    Producer* self = current;
    if (self == nullptr || !self->countsCycles_ ||
        self->head_ + kShortName + 2 * sizeof(Record) > self->limit_) [[unlikely]] {
      return nullptr;
    }
    std::byte* place = self->ring_ + self->head_ % kRingBytes;
    const uint32_t length = name != nullptr ? copyShortName(place + sizeof(Record), name) : 0;
    if (length == kShortName) [[unlikely]]
      return nullptr;
    self->publish(place, {uint32_t{sizeof(Record)} + length, kind, 0, domain, readTicks(true)});
    return self;
  }

  // The number of ranges that the thread has pushed.
  int& depth(uint16_t domain) { return depths_[domain]; }

 private:
  friend bool joinSession();

  // The collector's processor had the ring's lines last.
  static constexpr size_t kPrefetchBytes = 512;

  static constexpr uint32_t kShortName = 32;

  [[gnu::always_inline]] void publish(std::byte* place, Record record) {
    const uint64_t head = head_ += paddedSize(record.size);
    __builtin_prefetch(place + kPrefetchBytes, /*rw=*/1);
    *reinterpret_cast<Record*>(place) = record;
    slot_.head.store(head, std::memory_order_release);
  }

  // The name's length, or kShortName if it was not copied. Like strlen, this reads past the name's
  // end, but never into another page.
  [[gnu::always_inline]] static uint32_t copyShortName(std::byte* to, const char* name) {
    constexpr uintptr_t kSmallestPage = 4096;
    if (reinterpret_cast<uintptr_t>(name) % kSmallestPage > kSmallestPage - kShortName)
      return kShortName;
    for (uint32_t at = 0; at < kShortName; at += kVectorBytes) {
      if (const auto nul = copyAndFindNul(to + at, name + at)) return at + *nul;
    }
    return kShortName;
  }

  // A call of memcpy would cost more than copying most names does.
  [[gnu::always_inline]] static void copyText(std::byte* to, std::string_view text) {
    const size_t size = text.size();
    const auto copyEnds = [&](size_t width) {
      std::memcpy(to, text.data(), width);
      std::memcpy(to + size - width, text.data() + size - width, width);
    };
    if (size > 32) {
      std::memcpy(to, text.data(), size);
    } else if (size >= 16) {
      copyEnds(16);
    } else if (size >= 8) {
      copyEnds(8);
    } else if (size >= 4) {
      copyEnds(4);
    } else if (size != 0) {
      copyEnds(1);
      to[size / 2] = static_cast<std::byte>(text[size / 2]);
    }
  }

  [[gnu::cold]] static Producer* claim();
  [[gnu::cold]] static std::string_view shorten(std::string_view text);
  [[gnu::cold]] bool makeRoom(uint64_t size);

  [[gnu::tls_model("initial-exec")]] static inline thread_local constinit Producer* current =
      nullptr;

  Slot& slot_;
  std::byte* ring_;
  bool countsCycles_;
  uint64_t head_ = 0;
  uint64_t limit_ = 0;  // Records that end a header short of this need no further thought.
  std::array<int, kMaxDomains> depths_{};
};

}  // namespace ingot::trace
