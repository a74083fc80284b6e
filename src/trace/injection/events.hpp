// What the callbacks of NVTX's core and of its extensions have in common.
#pragma once

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExtCounters.h>
#include <utf8cpp/utf8.h>

#include <string>

#include "trace/injection/producer.hpp"

namespace ingot::trace {

struct Callback {
  template <class Function>
  Callback(unsigned id, Function* function)
      : id(id), function(reinterpret_cast<NvtxFunctionPointer>(function)) {}

  unsigned id;
  NvtxFunctionPointer function;
};

// A domain's handle is its number.
inline uint16_t numberOf(nvtxDomainHandle_t domain) {
  const auto number = reinterpret_cast<uintptr_t>(domain);
  return number < kMaxDomains ? number : 0;
}

inline void appendCodePoint(std::string& bytes, char32_t point) {
  const bool isValid = point < 0xd800 || (point >= 0xe000 && point <= 0x10ffff);
  utf8::append(isValid ? point : U'\ufffd', bytes);
}

inline std::string_view textOf(const char* text) { return text != nullptr ? text : ""; }

inline std::string textOf(const wchar_t* text) {
  std::string bytes;
  for (; text != nullptr && *text != 0; ++text) appendCodePoint(bytes, *text);
  return bytes;
}

inline std::string_view textOf(nvtxStringHandle_t text) {
  return text != nullptr ? *reinterpret_cast<const std::string*>(text) : std::string_view();
}

inline void record(uint16_t domain, const Event& event) {
  if (Producer* producer = Producer::ofThisThread()) producer->record(domain, event);
}

// These return the depth of the range, as NVTX's push and pop do.
inline int recordPush(uint16_t domain, std::string_view text, const Extras* extras) {
  Producer* producer = Producer::ofThisThread();
  if (producer == nullptr) return NVTX_NO_PUSH_POP_TRACKING;
  producer->record(domain, {EventKind::Push, text, extras});
  return producer->depth(domain)++;
}

inline int leave(int& depth) { return depth > 0 ? --depth : -1; }

[[gnu::noinline]] inline int recordPop(uint16_t domain, std::string_view text) {
  Producer* producer = Producer::ofThisThread();
  if (producer == nullptr) return NVTX_NO_PUSH_POP_TRACKING;
  producer->record(domain, {EventKind::Pop, text});
  return leave(producer->depth(domain));
}

inline uint64_t newEventId() {
  // From the clock, so that it differs from those that the process made before an exec.
  static std::atomic<uint64_t> last = readTicks(/*countsCycles=*/false);
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

inline nvtxRangeId_t recordStart(uint16_t domain, std::string_view text, const Extras* given) {
  Extras extras = given != nullptr ? *given : Extras{};
  extras.id = newEventId();
  record(domain, {EventKind::Start, text, &extras});
  return extras.id;
}

inline void recordEnd(uint16_t domain, nvtxRangeId_t id, std::string_view text) {
  const Extras extras{.id = id};
  orderCounter();  // Or its time could precede that of a start on another thread.
  record(domain, {EventKind::End, text, &extras});
}

}  // namespace ingot::trace
