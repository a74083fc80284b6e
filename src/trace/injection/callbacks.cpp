// What NVTX calls in a traced process. NVTX checks nothing, so any pointer here may be null.
#include <cstddef>
#include <initializer_list>
#include <string>
#include <utility>

#include "trace/injection/payloads.hpp"

namespace ingot::trace {
namespace {

using Attributes = const nvtxEventAttributes_t*;

// These call `use(text, extras)`.
template <class Char, class Use>
[[gnu::always_inline]] inline auto read(uint16_t /*domain*/, const Char* message, Use use) {
  return use(textOf(message), nullptr);
}

// Of any message but a wide one, in the attributes of an event or of a resource.
[[gnu::always_inline]] inline std::string_view narrowTextOf(const auto& given) {
  if (given.messageType == NVTX_MESSAGE_TYPE_ASCII) return textOf(given.message.ascii);
  if (given.messageType == NVTX_MESSAGE_TYPE_REGISTERED) return textOf(given.message.registered);
  return {};
}

template <class Use>
auto readMessage(const auto& given, Use use) {
  if (given.messageType != NVTX_MESSAGE_TYPE_UNICODE) return use(narrowTextOf(given));
  return use(textOf(given.message.unicode));
}

template <class Use>
[[gnu::noinline]] auto readInFull(uint16_t domain, const nvtxEventAttributes_t& event, Use use) {
  const Extras extras{.payload = event.payload.ullValue,
                      .payloadType = event.payloadType,
                      .category = event.category,
                      .color = event.color,
                      .hasColor = event.colorType == NVTX_COLOR_ARGB};
  return readMessage(event, [&](std::string_view name) {
    if (event.payloadType != NVTX_PAYLOAD_TYPE_EXT) return use(name, &extras);
    const auto* payloads = reinterpret_cast<const nvtxPayloadData_t*>(event.payload.ullValue);
    return use(textWithPayloads(domain, name, payloads, std::max(event.reserved0, 0)), &extras);
  });
}

// Every version of the struct has all of these fields, so a smaller size is a forgotten one.
template <class Use>
[[gnu::always_inline]] inline auto read(uint16_t domain, Attributes event, Use use) {
  if (event != nullptr && ((event->category | event->colorType | event->payloadType) != 0 ||
                           event->messageType == NVTX_MESSAGE_TYPE_UNICODE)) {
    return readInFull(domain, *event, use);
  }
  return use(event != nullptr ? narrowTextOf(*event) : std::string_view(), nullptr);
}

template <class Message>
void mark(nvtxDomainHandle_t domain, Message message) {
  read(numberOf(domain), message, [&](std::string_view text, const Extras* extras) {
    record(numberOf(domain), {EventKind::Mark, text, extras});
  });
}

// Null unless the event says nothing but this UTF-8 text.
const char* plainNameOf(const char* name) { return name; }
const char* plainNameOf(const wchar_t* /*name*/) { return nullptr; }
const char* plainNameOf(Attributes event) {
  const bool isPlain = event != nullptr && event->messageType == NVTX_MESSAGE_TYPE_ASCII &&
                       (event->category | event->colorType | event->payloadType) == 0;
  return isPlain ? event->message.ascii : nullptr;
}

template <class Message>
[[gnu::noinline]] int pushInFull(uint16_t domain, Message message) {
  return read(domain, message, [domain](std::string_view text, const Extras* extras) {
    return recordPush(domain, text, extras);
  });
}

template <class Message>
[[gnu::always_inline]] inline int push(nvtxDomainHandle_t domain, Message message) {
  const uint16_t number = numberOf(domain);
  const char* name = plainNameOf(message);
  Producer* producer =
      name != nullptr ? Producer::tryRecord(number, EventKind::Push, name) : nullptr;
  return producer != nullptr ? producer->depth(number)++ : pushInFull(number, message);
}

[[gnu::always_inline]] inline int pop(nvtxDomainHandle_t domain) {
  const uint16_t number = numberOf(domain);
  Producer* producer = Producer::tryRecord(number, EventKind::Pop, nullptr);
  return producer != nullptr ? leave(producer->depth(number)) : recordPop(number, {});
}

template <class Message>
nvtxRangeId_t start(nvtxDomainHandle_t domain, Message message) {
  return read(numberOf(domain), message, [&](std::string_view text, const Extras* extras) {
    return recordStart(numberOf(domain), text, extras);
  });
}

void end(nvtxDomainHandle_t domain, nvtxRangeId_t id) { recordEnd(numberOf(domain), id, {}); }

template <class Char>
void nameCategory(nvtxDomainHandle_t domain, uint32_t category, const Char* name) {
  const Extras extras{.category = category};
  record(numberOf(domain), {EventKind::NameCategory, textOf(name), &extras});
}

template <class Char>
void nameThread(uint32_t thread, const Char* name) {
  const Extras extras{.id = thread};
  record(0, {EventKind::NameThread, textOf(name), &extras});
}

void recordResource(uint16_t domain, int32_t type, uint64_t id, std::string_view name) {
  const bool isThread = type == NVTX_RESOURCE_TYPE_GENERIC_THREAD_NATIVE;
  const Extras extras{.id = id, .category = static_cast<uint32_t>(type)};
  record(domain, {isThread ? EventKind::NameThread : EventKind::NameResource, name, &extras});
}

// A name stays in the trace, so there is nothing for the handle to destroy.
nvtxResourceHandle_t createResource(nvtxDomainHandle_t domain, nvtxResourceAttributes_t* resource) {
  if (resource == nullptr) return nullptr;
  readMessage(*resource, [&](std::string_view name) {
    recordResource(numberOf(domain), resource->identifierType, resource->identifier.ullValue, name);
  });
  return reinterpret_cast<nvtxResourceHandle_t>(newEventId());
}

// `Handle` is a device's number or a pointer.
template <ResourceType Type, class Handle, class Char>
void nameResource(Handle handle, const Char* name) {
  uint64_t id = 0;
  std::memcpy(&id, static_cast<const void*>(&handle), sizeof handle);
  recordResource(0, static_cast<int32_t>(Type), id, textOf(name));
}

// NVTX has no call that ends a string's life.
template <class Char>
nvtxStringHandle_t registerString(nvtxDomainHandle_t /*domain*/, const Char* text) {
  return reinterpret_cast<nvtxStringHandle_t>(new std::string(textOf(text)));
}

template <class Char>
nvtxDomainHandle_t createDomain(const Char* name) {
  return reinterpret_cast<nvtxDomainHandle_t>(uintptr_t{domainNamed(textOf(name))});
}

template <auto Function>
struct Global;

template <class Result, class... Arguments, Result (*Function)(nvtxDomainHandle_t, Arguments...)>
struct Global<Function> {
  static Result call(Arguments... arguments) { return Function(nullptr, arguments...); }
};

void install(const NvtxExportTableCallbacks& tables, NvtxCallbackModule module,
             std::initializer_list<Callback> callbacks) {
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  if (tables.GetModuleFunctionTable(module, &table, &size) == 0) return;
  for (const auto& [id, function] : callbacks) {
    if (id < size && table[id] != nullptr) *table[id] = function;
  }
}

}  // namespace
}  // namespace ingot::trace

using namespace ingot::trace;

// Called once by each executable or library that holds a copy of NVTX.
extern "C" [[gnu::visibility("default")]] int InitializeInjectionNvtx2(
    NvtxGetExportTableFunc_t exportTable) {
  const auto* tables =
      static_cast<const NvtxExportTableCallbacks*>(exportTable(NVTX_ETID_CALLBACKS));
  if (tables == nullptr || !joinSession()) return 0;
  install(*tables, NVTX_CB_MODULE_CORE,
          {{NVTX_CBID_CORE_MarkEx, Global<mark<Attributes>>::call},
           {NVTX_CBID_CORE_MarkA, Global<mark<const char*>>::call},
           {NVTX_CBID_CORE_MarkW, Global<mark<const wchar_t*>>::call},
           {NVTX_CBID_CORE_RangeStartEx, Global<start<Attributes>>::call},
           {NVTX_CBID_CORE_RangeStartA, Global<start<const char*>>::call},
           {NVTX_CBID_CORE_RangeStartW, Global<start<const wchar_t*>>::call},
           {NVTX_CBID_CORE_RangeEnd, Global<end>::call},
           {NVTX_CBID_CORE_RangePushEx, Global<push<Attributes>>::call},
           {NVTX_CBID_CORE_RangePushA, Global<push<const char*>>::call},
           {NVTX_CBID_CORE_RangePushW, Global<push<const wchar_t*>>::call},
           {NVTX_CBID_CORE_RangePop, Global<pop>::call},
           {NVTX_CBID_CORE_NameCategoryA, Global<nameCategory<char>>::call},
           {NVTX_CBID_CORE_NameCategoryW, Global<nameCategory<wchar_t>>::call},
           {NVTX_CBID_CORE_NameOsThreadA, nameThread<char>},
           {NVTX_CBID_CORE_NameOsThreadW, nameThread<wchar_t>}});
  install(*tables, NVTX_CB_MODULE_CORE2,
          {{NVTX_CBID_CORE2_DomainMarkEx, mark<Attributes>},
           {NVTX_CBID_CORE2_DomainRangeStartEx, start<Attributes>},
           {NVTX_CBID_CORE2_DomainRangeEnd, end},
           {NVTX_CBID_CORE2_DomainRangePushEx, push<Attributes>},
           {NVTX_CBID_CORE2_DomainRangePop, pop},
           {NVTX_CBID_CORE2_DomainNameCategoryA, nameCategory<char>},
           {NVTX_CBID_CORE2_DomainNameCategoryW, nameCategory<wchar_t>},
           {NVTX_CBID_CORE2_DomainRegisterStringA, registerString<char>},
           {NVTX_CBID_CORE2_DomainRegisterStringW, registerString<wchar_t>},
           {NVTX_CBID_CORE2_DomainCreateA, createDomain<char>},
           {NVTX_CBID_CORE2_DomainCreateW, createDomain<wchar_t>},
           {NVTX_CBID_CORE2_DomainResourceCreate, createResource}});
  using enum ResourceType;
  install(*tables, NVTX_CB_MODULE_CUDA,
          {{NVTX_CBID_CUDA_NameCuDeviceA, nameResource<CuDevice, int, char>},
           {NVTX_CBID_CUDA_NameCuDeviceW, nameResource<CuDevice, int, wchar_t>},
           {NVTX_CBID_CUDA_NameCuContextA, nameResource<CuContext, void*, char>},
           {NVTX_CBID_CUDA_NameCuContextW, nameResource<CuContext, void*, wchar_t>},
           {NVTX_CBID_CUDA_NameCuStreamA, nameResource<CuStream, void*, char>},
           {NVTX_CBID_CUDA_NameCuStreamW, nameResource<CuStream, void*, wchar_t>},
           {NVTX_CBID_CUDA_NameCuEventA, nameResource<CuEvent, void*, char>},
           {NVTX_CBID_CUDA_NameCuEventW, nameResource<CuEvent, void*, wchar_t>}});
  install(*tables, NVTX_CB_MODULE_CUDART,
          {{NVTX_CBID_CUDART_NameCudaDeviceA, nameResource<CudaDevice, int, char>},
           {NVTX_CBID_CUDART_NameCudaDeviceW, nameResource<CudaDevice, int, wchar_t>},
           {NVTX_CBID_CUDART_NameCudaStreamA, nameResource<CudaStream, void*, char>},
           {NVTX_CBID_CUDART_NameCudaStreamW, nameResource<CudaStream, void*, wchar_t>},
           {NVTX_CBID_CUDART_NameCudaEventA, nameResource<CudaEvent, void*, char>},
           {NVTX_CBID_CUDART_NameCudaEventW, nameResource<CudaEvent, void*, wchar_t>}});
  return 1;
}

// kRecordFunction.
extern "C" [[gnu::visibility("default")]] void ingotTraceRecord1(const Event& event) {
  if (!joinSession()) return;
  static const uint16_t domain = domainNamed(kRuntimeDomain);
  ingot::orderCounter();
  record(domain, event);
}
