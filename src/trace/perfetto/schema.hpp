// The fields of Perfetto's trace format that Ingot uses, and what it puts in some of them.
#pragma once

#include <cstdint>
#include <string_view>

namespace ingot::trace::perfetto {

enum class Trace : uint32_t { Packet = 1 };

enum class Packet : uint32_t {
  ClockSnapshot = 6,
  Timestamp = 8,
  Sequence = 10,
  TrackEvent = 11,
  SequenceFlags = 13,
  Defaults = 59,
  TrackDescriptor = 60,
};
inline constexpr uint32_t kStateCleared = 1;

enum class Defaults : uint32_t { Clock = 58 };
enum class ClockSnapshot : uint32_t { Clock = 1, PrimaryClock = 2 };
enum class Clock : uint32_t { Id = 1, Timestamp = 2 };
inline constexpr uint32_t kMonotonicClock = 3;
inline constexpr uint32_t kBootClock = 6;

enum class TrackDescriptor : uint32_t {
  Uuid = 1,
  Name = 2,
  Process = 3,
  Thread = 4,
  Parent = 5,
  Counter = 8,
  Description = 14,
};
enum class ProcessDescriptor : uint32_t { Pid = 1, Name = 6 };
enum class ThreadDescriptor : uint32_t { Pid = 1, Tid = 2, Name = 5 };

enum class TrackEvent : uint32_t {
  Annotation = 4,
  Type = 9,
  Track = 11,
  Category = 22,
  Name = 23,
  CounterValue = 30,
  RealCounterValue = 44,
  Flow = 47,
  TerminatingFlow = 48,
};
enum class EventType : int32_t { Begin = 1, End = 2, Instant = 3, Counter = 4 };

enum class Annotation : uint32_t { Bool = 2, Uint = 3, Int = 4, Double = 5, String = 6, Name = 10 };

// Stored traces are read by these: the descriptions of tracks, and the categories of work.
inline constexpr std::string_view kGlobalTrack = "NVTX ranges";
inline constexpr std::string_view kDomainTrack = "An NVTX domain";
inline constexpr std::string_view kQueueTrack = "A command queue";
inline constexpr std::string_view kResourceTrack = "NVTX resource names";
inline constexpr std::string_view kKernelCategory = "kernel";
inline constexpr std::string_view kTransferCategory = "transfer";

}  // namespace ingot::trace::perfetto
