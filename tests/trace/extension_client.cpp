// Uses NVTX's payloads, counters and resource names. Its argument chooses which.
#include <nvtx3/nvToolsExtCounters.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <ingot/nvtx.hpp>
#include <string_view>
#include <vector>

namespace {

#define TYPE(name) NVTX_PAYLOAD_ENTRY_TYPE_##name
#define FLAG(name) NVTX_PAYLOAD_ENTRY_FLAG_##name

nvtxDomainHandle_t domain() {
  static auto* const handle = nvtxDomainCreateA("solver");
  return handle;
}

// A size of 0 makes it dynamic.
uint64_t schema(const char* name, size_t size, std::vector<nvtxPayloadSchemaEntry_t> entries,
                size_t packing = 0, uint64_t id = 0,
                uint64_t type = NVTX_PAYLOAD_SCHEMA_TYPE_STATIC) {
  const nvtxPayloadSchemaAttr_t attributes{
      .fieldMask = UINT64_MAX,
      .name = name,
      .type = size != 0 ? type : NVTX_PAYLOAD_SCHEMA_TYPE_DYNAMIC,
      .entries = entries.data(),
      .numEntries = entries.size(),
      .payloadStaticSize = size,
      .packAlign = packing,
      .schemaId = id};
  return nvtxPayloadSchemaRegister(domain(), &attributes);
}

uint64_t enumOf(const std::vector<nvtxPayloadEnum_t>& entries) {
  const nvtxPayloadEnumAttr_t attributes{.fieldMask = UINT64_MAX,
                                         .entries = entries.data(),
                                         .numEntries = entries.size(),
                                         .sizeOfEnum = sizeof(int)};
  return nvtxPayloadEnumRegister(domain(), &attributes);
}

template <class T>
void mark(uint64_t schema, const T& value, size_t size = sizeof(T)) {
  const nvtxPayloadData_t data{schema, size, &value};
  nvtxMarkPayload(domain(), &data, 1);
}

nvtxEventAttributes_t named(const char* name) {
  return {.version = NVTX_VERSION,
          .size = sizeof(nvtxEventAttributes_t),
          .messageType = NVTX_MESSAGE_TYPE_ASCII,
          .message = {.ascii = name}};
}

void ranges() {
  const uint64_t message = schema(nullptr, sizeof(void*), {{FLAG(EVENT_MESSAGE), TYPE(CSTRING)}});
  const auto* const inner = "inner";
  const nvtxPayloadData_t name{message, sizeof(void*), static_cast<const void*>(&inner)};
  const int result = -3;
  const nvtxPayloadData_t number{TYPE(INT), sizeof result, &result};

  nvtxEventAttributes_t outer = named("outer");
  nvtxPayloadRangePush(domain(), &outer, NVTX_TYPE_PAYLOAD_SCHEMA_RAW, "ab\n", 3);
  std::printf("%d", nvtxRangePushPayload(domain(), &name, 1));
  std::printf(" %d", nvtxDomainRangePop(domain()));
  std::printf(" %d", nvtxRangePopPayload(domain(), &number, 1));
  nvtxRangeEndPayload(domain(), nvtxRangeStartPayload(domain(), nullptr, 1), &number, 1);
}

void layouts() {
  struct Point {
    int16_t x;
    double y;
  };
  const uint64_t point = schema("", sizeof(Point), {{0, TYPE(SHORT), "x"}, {0, TYPE(DOUBLE), "y"}});
  const struct {
    uint8_t small = 200;
    std::array<Point, 2> corners{{{-1, 0.5}, {2, 1e300}}};
    std::array<char, 5> tag{"a\xff"};
    uint64_t large = UINT64_MAX;
    int secret = 1, mode = -2, access = 5, unnamed = 9;
    const char16_t* wide = u"é🙂";
    nvtxStringHandle_t registered = nvtxDomainRegisterStringA(domain(), "kept");
    uint16_t half = 0x3e00, bfloat = 0xc020;
  } whole;
  const uint64_t mode = enumOf({{"slow", 1}, {"fast", static_cast<uint64_t>(-2)}});
  mark(schema("static", sizeof whole,
              {{0, TYPE(UINT8), "small"},
               {FLAG(ARRAY_FIXED_SIZE), point, "corners", nullptr, 2},
               {0, TYPE(CSTRING), "tag", nullptr, 5},
               {0, TYPE(SIZE), "large"},
               {FLAG(HIDE), TYPE(INT), "secret"},
               {0, mode, "mode"},
               {0, enumOf({{"read", 1, 1}, {"write", 2, 1}, {"run", 4, 1}}), "access"},
               {0, mode},
               {0, TYPE(CSTRING_UTF16), "wide"},
               {0, TYPE(NVTX_REGISTERED_STRING_HANDLE), "registered"},
               {0, TYPE(FLOAT16), "half"},
               {0, TYPE(BF16), "bfloat"}}),
       whole);

  const std::array<uint8_t, 10> bytes{2, 1, 1, 2, 0, 'h', 'i', 0, 7, 8};
  constexpr uint64_t kChosenId = NVTX_PAYLOAD_SCHEMA_ID_STATIC_START + 5;
  schema("dynamic", 0,
         {{0, TYPE(UINT8), "count"},
          {FLAG(ARRAY_LENGTH_INDEX), TYPE(UINT16), "items"},
          {FLAG(ARRAY_ZERO_TERMINATED), TYPE(CSTRING), "text"},
          {0, TYPE(INT8), "last", nullptr, 0, 9}},
         1, kChosenId);
  mark(kChosenId, bytes);
  mark(kChosenId, bytes, 6);

  const uint64_t either = schema("", 4, {{0, TYPE(INT), "whole"}, {0, TYPE(FLOAT), "real"}}, 0, 0,
                                 NVTX_PAYLOAD_SCHEMA_TYPE_UNION);
  mark(schema("union", 8, {{0, TYPE(INT), "which"}, {0, either, "value"}}), std::pair{1, 0.25F});

  const std::vector<int> many(1 << 20);
  mark(schema("long", 4 * many.size(),
              {{FLAG(ARRAY_FIXED_SIZE), TYPE(INT), "n", nullptr, many.size()}}),
       many[0], 4 * many.size());
}

uint64_t counter(const char* name, uint64_t schema = 0) {
  const nvtxCounterAttr_t attributes{sizeof attributes, schema, name};
  return nvtxCounterRegister(domain(), &attributes);
}

void counters() {
  const uint64_t depth = counter("depth");
  nvtxCounterSampleInt64(domain(), depth, INT64_MIN);
  nvtxCounterSampleFloat64(domain(), depth, 2.5);
  nvtxCounterSampleNoValue(domain(), depth, NVTX_COUNTER_SAMPLE_UNCHANGED);
  nvtxCounterSampleNoValue(domain(), depth, NVTX_COUNTER_SAMPLE_ZERO);
  nvtxCounterSampleInt64(domain(), depth + 100, 1);

  const std::pair sizes{7, 0.5F};
  const uint64_t group =
      schema("", sizeof sizes, {{0, TYPE(INT), "used"}, {0, TYPE(FLOAT), "share"}});
  nvtxCounterSample(domain(), counter("pool", group), &sizes, sizeof sizes);

  const std::array<uint16_t, 3> values{10, 20, 30};
  const std::array<int64_t, 2> times{nvtxTimestampGet(), 1000};
  const nvtxCounterBatch_t batch{counter("batch", TYPE(UINT16)),
                                 values.data(),
                                 sizeof values,
                                 uint64_t{1} << 32,
                                 times.data(),
                                 sizeof times};
  nvtxCounterBatchSubmit(domain(), &batch);
  std::printf("%ld", times[0]);
}

void resources() {
  using namespace ingot::nvtx;
  const Resource pointer(ResourceId::pointer(reinterpret_cast<void*>(0x10)), L"table é");
  const Resource thread(ResourceId::nativeThread(gettid()), "named thread");
  nameCuDevice(1, "driver's device");
  nameCuContext(reinterpret_cast<CUctx_st*>(0x20), "context");
  nameCuStream(reinterpret_cast<CUstream_st*>(0x30), "driver's stream");
  nameCuEvent(reinterpret_cast<CUevent_st*>(0x40), "driver's event");
  nameCudaDevice(2, "device");
  nameCudaStream(reinterpret_cast<CUstream_st*>(0x50), "stream");
  nameCudaEvent(reinterpret_cast<CUevent_st*>(0x60), "event");
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::string_view mode = argv[1];
  if (mode == "ranges") ranges();
  if (mode == "layouts") layouts();
  if (mode == "counters") counters();
  if (mode == "resources") resources();
}
