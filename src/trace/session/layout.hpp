// The memory that `ingot trace` shares with the processes that it traces.
//
// Each thread appends records to a ring of its own, and the collector drains them. A record belongs
// to the collector once the ring's head has passed it, so no way of dying can lose it.
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <time.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "support/processor/processor.hpp"
#include "trace/event.hpp"

namespace ingot::trace {

// Holds the id of the System V segment that is the Session. Unlike a file, that leaves nothing
// behind, needs no descriptor, and is not subject to a limit on file sizes.
inline constexpr const char* kSessionVariable = "INGOT_TRACE_SESSION";
inline constexpr uint64_t kLayoutVersion = 0x696e'676f'7400'0002;

inline constexpr uint32_t kMaxThreads = 2048;
inline constexpr uint32_t kMaxDomains = 1024;
inline constexpr uint64_t kRingBytes = 4 << 20;
inline constexpr uint32_t kMaxTextBytes = 64 << 10;

// Then come Extras, if the flag says so, the event's text, and padding to a multiple of 8.
struct Record {
  enum Flags : uint8_t { kHasExtras = 1, kSkipsToStart = 2 };

  uint32_t size;  // Without the padding.
  EventKind kind;
  uint8_t flags;
  uint16_t domain;
  uint64_t ticks;
};

constexpr uint64_t paddedSize(uint64_t size) { return (size + 7) & ~uint64_t{7}; }

struct Slot {
  enum class State : uint32_t { Free, Claimed, Live };

  std::atomic<State> state;
  // Robust, and held by the thread. So the kernel tells of its end, even by exec or SIGKILL.
  pthread_mutex_t alive;
  int32_t process;
  int32_t thread;
  std::array<char, 64> processName;
  std::array<char, 16> threadName;
  // These count bytes, and never wrap.
  alignas(64) std::atomic<uint64_t> head;
  alignas(64) std::atomic<uint64_t> tail;
};

struct DomainEntry {
  std::atomic<bool> isReady;
  std::array<char, 255> name;
};

struct Session {
  uint64_t version;
  bool countsCycles;
  pthread_mutex_t collectorAlive;
  sem_t wakeCollector;

  std::atomic<uint64_t> droppedEvents;
  std::atomic<uint64_t> shortenedNames;
  std::atomic<uint32_t> domainCount;  // May pass the limit. Entry 0 is the global domain.
  std::atomic<uint32_t> slotCount;    // No slot past these has been used.
  std::array<DomainEntry, kMaxDomains> domains;
  std::array<Slot, kMaxThreads> slots;
  // Only the pages that threads touch take memory.
  alignas(kLargestPageBytes) std::array<std::array<std::byte, kRingBytes>, kMaxThreads> rings;
};

// The processor's cycle counter costs half as much as the clock, where it can be trusted.
inline uint64_t readTicks(bool countsCycles) {
  if (countsCycles) [[likely]]
    return readCounter();
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * uint64_t{1'000'000'000} + now.tv_nsec;
}

}  // namespace ingot::trace
