// What NVTX's payload and counter extensions call in a traced process.
#include <initializer_list>

#include "trace/injection/payloads.hpp"
#include "trace/injection/registry.hpp"

// It needs the types of the headers above.
#include <nvtx3/nvToolsExtSemanticsTime.h>

namespace ingot::trace {
namespace {

using Payloads = const nvtxPayloadData_t*;

std::string textOf(nvtxDomainHandle_t domain, Payloads payloads, size_t count) {
  return textWithPayloads(numberOf(domain), "", payloads, count);
}

// Perfetto keeps one value for a key, so the two ends of a range use different ones.
std::string textAtEnd(nvtxDomainHandle_t domain, Payloads payloads, size_t count) {
  return textWithPayloads(numberOf(domain), "", payloads, count, "payload at end");
}

void mark(nvtxDomainHandle_t domain, Payloads payloads, size_t count) {
  record(numberOf(domain), {EventKind::Mark, textOf(domain, payloads, count)});
}

int push(nvtxDomainHandle_t domain, Payloads payloads, size_t count) {
  return recordPush(numberOf(domain), textOf(domain, payloads, count), nullptr);
}

int pop(nvtxDomainHandle_t domain, Payloads payloads, size_t count) {
  return recordPop(numberOf(domain), textAtEnd(domain, payloads, count));
}

nvtxRangeId_t start(nvtxDomainHandle_t domain, Payloads payloads, size_t count) {
  return recordStart(numberOf(domain), textOf(domain, payloads, count), nullptr);
}

void end(nvtxDomainHandle_t domain, nvtxRangeId_t id, Payloads payloads, size_t count) {
  recordEnd(numberOf(domain), id, textAtEnd(domain, payloads, count));
}

uint8_t isEnabled(nvtxDomainHandle_t /*domain*/) { return 1; }

int64_t timestamp() { return static_cast<int64_t>(readTicks(/*countsCycles=*/false)); }

struct Counter {
  uint64_t id;
  std::string name;
  const PayloadType* type;
  bool hasOurClock;  // The times that come with its samples are those of `timestamp`.
};

bool hasOurClock(const nvtxSemanticsHeader_t* semantics) {
  for (; semantics != nullptr; semantics = semantics->next) {
    if (semantics->semanticId != NVTX_SEMANTIC_ID_TIME_V1) continue;
    const uint64_t clock = reinterpret_cast<const nvtxSemanticsTime_t*>(semantics)->timeDomainId;
    return clock <= NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED ||
           clock == NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC ||
           clock == NVTX_TIMESTAMP_TYPE_CPP_STEADY_CLOCK;
  }
  return true;
}

uint64_t registerCounter(nvtxDomainHandle_t domain, const nvtxCounterAttr_t* counter) {
  if (counter == nullptr) return NVTX_COUNTER_ID_NONE;
  return Registry<Counter>::instance().add(
      numberOf(domain), counter->counterId,
      {newEventId(), std::string(trace::textOf(counter->name)),
       findPayloadType(numberOf(domain), counter->schemaId), hasOurClock(counter->semantics)});
}

const Counter* findCounter(nvtxDomainHandle_t domain, uint64_t id) {
  return Registry<Counter>::instance().find(numberOf(domain), id);
}

void recordSample(nvtxDomainHandle_t domain, const Counter& counter, const PayloadDecoder& values,
                  std::optional<uint64_t> time = {}) {
  if (!time) time = values.time();
  const Extras extras{.id = counter.id, .time = counter.hasOurClock ? time.value_or(0) : 0};
  record(numberOf(domain), {EventKind::Sample, values.textNamed(counter.name), &extras});
}

template <class Number>
void sampleNumber(nvtxDomainHandle_t domain, uint64_t id, Number value) {
  const Counter* counter = findCounter(domain, id);
  if (counter == nullptr) return;
  PayloadDecoder values;
  values.add({"", value});
  recordSample(domain, *counter, values);
}

void sample(nvtxDomainHandle_t domain, uint64_t id, const void* value, size_t size) {
  const Counter* counter = findCounter(domain, id);
  if (counter == nullptr || counter->type == nullptr) return;
  PayloadDecoder values;
  values.add(*counter->type, value, size, "");
  recordSample(domain, *counter, values);
}

// A track keeps its value until the next sample, which covers the other reasons.
void sampleNoValue(nvtxDomainHandle_t domain, uint64_t id, uint8_t reason) {
  const Counter* counter = findCounter(domain, id);
  if (counter == nullptr || reason != NVTX_COUNTER_SAMPLE_ZERO) return;
  if (counter->type == nullptr) return sampleNumber(domain, id, int64_t{0});
  const std::vector<std::byte> zeros(std::min<size_t>(counter->type->size, kMaxTextBytes));
  sample(domain, id, zeros.data(), zeros.size());
}

std::optional<uint64_t> timeOf(const nvtxCounterBatch_t& batch, size_t index, size_t count) {
  // NVTX's names for these overflow an int.
  constexpr uint64_t kStartAndInterval = 1;
  constexpr uint64_t kEndAndInterval = 2;
  const size_t times = batch.timestamps != nullptr ? batch.timestampsSize / sizeof(int64_t) : 0;
  const uint64_t style = batch.flags >> 32;
  if (style == kStartAndInterval && times >= 2)
    return batch.timestamps[0] + index * batch.timestamps[1];
  if (style == kEndAndInterval && times >= 2)
    return batch.timestamps[0] - (count - 1 - index) * batch.timestamps[1];
  if (style == 0 && index < times) return batch.timestamps[index];
  return std::nullopt;
}

void sampleBatch(nvtxDomainHandle_t domain, const nvtxCounterBatch_t* batch) {
  if (batch == nullptr || batch->counters == nullptr) return;
  const Counter* counter = findCounter(domain, batch->counterId);
  if (counter == nullptr || counter->type == nullptr || counter->type->size == 0) return;
  const size_t size = counter->type->size;
  const size_t count = batch->countersSize / size;
  for (size_t i = 0; i < count; ++i) {
    PayloadDecoder values;
    values.add(*counter->type, static_cast<const std::byte*>(batch->counters) + i * size, size, "");
    recordSample(domain, *counter, values, timeOf(*batch, i, count));
  }
}

void install(const nvtxExtModuleSegment_t& segment, std::initializer_list<Callback> callbacks) {
  for (const auto& [id, function] : callbacks) {
    if (id < segment.slotCount) segment.functionSlots[id] = reinterpret_cast<intptr_t>(function);
  }
}

// The version before the headers' has the same types and callbacks, but fewer.
constexpr uint16_t kOldestPayloadVersion = 0x0103;

}  // namespace
}  // namespace ingot::trace

using namespace ingot::trace;

// Called once for each extension that an executable or library uses.
extern "C" [[gnu::visibility("default")]] int InitializeInjectionNvtxExtension(
    nvtxExtModuleInfo_t* module) {
  if (module == nullptr || module->segmentsCount == 0 || !joinSession()) return 0;
  if (module->moduleId == NVTX_EXT_PAYLOAD_MODULEID && module->compatId >= kOldestPayloadVersion &&
      module->compatId <= NVTX_EXT_PAYLOAD_COMPATID) {
    install(*module->segments, {{NVTX3EXT_CBID_nvtxPayloadSchemaRegister, registerSchema},
                                {NVTX3EXT_CBID_nvtxPayloadEnumRegister, registerEnum},
                                {NVTX3EXT_CBID_nvtxMarkPayload, mark},
                                {NVTX3EXT_CBID_nvtxRangePushPayload, push},
                                {NVTX3EXT_CBID_nvtxRangePopPayload, pop},
                                {NVTX3EXT_CBID_nvtxRangeStartPayload, start},
                                {NVTX3EXT_CBID_nvtxRangeEndPayload, end},
                                {NVTX3EXT_CBID_nvtxDomainIsEnabled, isEnabled},
                                {NVTX3EXT_CBID_nvtxTimestampGet, timestamp}});
  }
  if (module->moduleId == NVTX_EXT_COUNTERS_MODULEID &&
      module->compatId == NVTX_EXT_COUNTERS_COMPATID) {
    install(*module->segments, {{NVTX3EXT_CBID_nvtxCounterRegister, registerCounter},
                                {NVTX3EXT_CBID_nvtxCounterSampleInt64, sampleNumber<int64_t>},
                                {NVTX3EXT_CBID_nvtxCounterSampleFloat64, sampleNumber<double>},
                                {NVTX3EXT_CBID_nvtxCounterSample, sample},
                                {NVTX3EXT_CBID_nvtxCounterSampleNoValue, sampleNoValue},
                                {NVTX3EXT_CBID_nvtxCounterBatchSubmit, sampleBatch}});
  }
  return 1;
}
