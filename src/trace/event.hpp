// What a traced program reports.
#pragma once

#include <cstdint>
#include <string_view>

namespace ingot::trace {

enum class EventKind : uint8_t {
  Push,
  Pop,
  Start,  // `id` pairs it with its End.
  End,
  Mark,
  NameThread,  // `id` is the thread.
  NameCategory,
  // For these, `id` is a command queue. Its slices nest, and happened earlier, at `time`.
  NameQueue,
  QueueBegin,  // `category` is a Work.
  QueueEnd,
  NameResource,  // `category` is a ResourceType, and `id` identifies it.
  Sample,        // `id` is a counter, and the fields are its values. A `time` of 0 is the event's.
};

inline constexpr EventKind kLastEventKind = EventKind::Sample;

// NVTX's numbers. Its own names for most of them come only with CUDA's headers.
enum class ResourceType : uint32_t {
  Pointer = 0x10001,
  Handle = 0x10002,
  PosixThread = 0x10004,
  CuDevice = 0x40001,
  CuContext = 0x40002,
  CuStream = 0x40003,
  CuEvent = 0x40004,
  CudaDevice = 0x50000,
  CudaStream = 0x50001,
  CudaEvent = 0x50002,
};

enum class Work : uint32_t { CommandBuffer, Kernel, Transfer };

// What most events do without. Ids are unique within a process.
struct Extras {
  uint64_t id = 0;
  uint64_t flow = 0;  // An arrow from a Push to a QueueBegin, unless it is 0.
  uint64_t time = 0;  // In hostNanoseconds().
  uint64_t payload = 0;
  int32_t payloadType = 0;  // NVTX's.
  uint32_t category = 0;
  uint32_t color = 0;
  uint32_t hasColor = 0;
};

struct Event {
  EventKind kind;
  // The name, then any number of keys and values, each after a NUL, as in fields.hpp. It may not be
  // valid UTF-8.
  std::string_view text;
  const Extras* extras = nullptr;
};

inline constexpr const char* kRuntimeDomain = "ingot";

// `ingot trace` exports this function, so that the runtime can report what NVTX cannot express. The
// number in its name changes with the structs above.
inline constexpr const char* kRecordFunction = "ingotTraceRecord1";
using RecordFunction = void (*)(const Event&);

}  // namespace ingot::trace
