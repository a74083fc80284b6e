// The driver's functions. Results and attributes are numbered as in NVIDIA's cuda.h.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <vector>

#include "kernels.hpp"
#include "stand_in.hpp"
#include "streams.hpp"

using namespace ingot::cuda;
using ingot::stand_in::counters;

struct CUgraph_st {
  std::vector<std::function<void()>> kernels;
};
struct CUgraphExec_st : CUgraph_st {};

namespace {

constexpr int kThreadsPerMultiprocessor = 2048;

constexpr int kSuccess = 0;
constexpr int kInvalidValue = 1;
constexpr int kOutOfMemory = 2;
constexpr int kNotReady = 600;
constexpr int kNotSupported = 801;
constexpr size_t kDeviceBytes = size_t{4} << 30;
constexpr size_t kLargeBytes = size_t{32} << 20;

struct Pinned {
  size_t size;
  std::byte*
      view;  // A second mapping of the pages, which the program's page tables know nothing of.
};

struct State {
  pid_t process = getpid();
  std::mutex mutex;
  std::map<CUdeviceptr, size_t> allocations;
  std::map<const std::byte*, Pinned> pinned;
  std::string lastPtx;
  std::atomic<bool> isCapturing = false;
  std::atomic<bool> isFull = false;
};

State& state() {
  static auto* const state = new State;
  if (state->process != getpid()) std::abort();
  return *state;
}

thread_local int captureMode = 0;

int numberIn(const char* variable, int otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::stoi(text) : otherwise;
}

int unsafeInCapture() {
  if (state().isCapturing && captureMode != static_cast<int>(CaptureMode::Relaxed))
    ++counters().callsThatSpoilCapture;
  return kSuccess;
}

std::byte* pinnedViewOf(const void* host) {
  const auto* byte = static_cast<const std::byte*>(host);
  const std::scoped_lock lock(state().mutex);
  auto found = state().pinned.upper_bound(byte);
  if (found == state().pinned.begin()) return nullptr;
  const auto& [start, pinned] = *--found;
  return byte < start + pinned.size ? pinned.view + (byte - start) : nullptr;
}

void* bytesAt(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

int enqueue(CUstream stream, std::function<void()> work) {
  state();
  if (!work) return kNotSupported;
  if (stream->capture != nullptr) {
    stream->capture->kernels.push_back(std::move(work));
  } else {
    stream->enqueue(std::move(work));
  }
  return kSuccess;
}

int query(const Arrival& arrival) {
  unsafeInCapture();
  return arrival.wait_for(std::chrono::seconds(0)) == std::future_status::ready ? kSuccess
                                                                                : kNotReady;
}

int synchronize(const Arrival& arrival) {
  ++counters().blockingWaits;
  arrival.wait();
  return unsafeInCapture();
}

template <class T>
int give(T* place, std::type_identity_t<T> value) {
  state();
  *place = value;
  return kSuccess;
}

template <class T>
int destroy(T* object) {
  state();
  delete object;
  return kSuccess;
}

std::string_view nameOf(CUfunction function) { return *reinterpret_cast<std::string*>(function); }

}  // namespace

ingot::stand_in::Counters& ingot::stand_in::counters() {
  static Counters counters;
  return counters;
}

void ingot::stand_in::setCapturing(bool isCapturing) { state().isCapturing = isCapturing; }

void ingot::stand_in::setFull(bool isFull) { state().isFull = isFull; }

std::string ingot::stand_in::lastPtx() {
  const std::scoped_lock lock(state().mutex);
  return state().lastPtx;
}

extern "C" {

int cuInit(unsigned /*flags*/) {
  state();
  return numberIn("STAND_IN_INIT_RESULT", kSuccess);
}
int cuDriverGetVersion(int* version) { return give(version, 12080); }
int cuGetErrorName(int /*error*/, const char** name) { return give(name, "STAND_IN_ERROR"); }
int cuGetErrorString(int /*error*/, const char** text) { return give(text, "it was refused"); }

int cuDeviceGetCount(int* count) { return give(count, 1); }
int cuDeviceGet(CUdevice* device, int ordinal) { return give(device, ordinal); }
int cuDeviceTotalMem_v2(size_t* bytes, CUdevice /*device*/) { return give(bytes, kDeviceBytes); }
int cuDeviceGetName(char* name, int size, CUdevice /*device*/) {
  std::strncpy(name, "Stand-in GPU", size);
  return kSuccess;
}
int cuDeviceGetAttribute(int* value, Attribute attribute, CUdevice /*device*/) {
  if (attribute == Attribute::ThreadsPerMultiprocessor)
    return give(value, kThreadsPerMultiprocessor);
  const int capability = numberIn("STAND_IN_CAPABILITY", 90);
  return give(value, attribute == Attribute::ComputeCapabilityMajor   ? capability / 10
                     : attribute == Attribute::ComputeCapabilityMinor ? capability % 10
                                                                      : 64);
}

int cuDevicePrimaryCtxRetain(void** context, CUdevice /*device*/) {
  return give(context, &state());
}
int cuDevicePrimaryCtxRelease_v2(CUdevice /*device*/) { return kSuccess; }
int cuCtxPushCurrent_v2(void* context) { return context == &state() ? kSuccess : kInvalidValue; }
int cuCtxPopCurrent_v2(void** context) { return give(context, &state()); }
int cuCtxSynchronize() {
  CUstream_st::awaitAll();
  return unsafeInCapture();
}
int cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  return give(least, 0) | give(greatest, -1);
}
int cuThreadExchangeStreamCaptureMode(int* mode) {
  return give(mode, std::exchange(captureMode, *mode));
}

int cuMemAlloc_v2(CUdeviceptr* address, size_t size) {
  if (counters().allocatedBytes + size > kDeviceBytes || (state().isFull && size > kLargeBytes))
    return kOutOfMemory;
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return kOutOfMemory;
  std::memset(pages, 0xa5,
              std::min<size_t>(size, 1 << 20));  // The real thing is not zeroed either.
  counters().allocatedBytes += size;
  const std::scoped_lock lock(state().mutex);
  state().allocations[*address = reinterpret_cast<CUdeviceptr>(pages)] = size;
  return unsafeInCapture();
}

int cuMemFree_v2(CUdeviceptr address) {
  CUstream_st::awaitAll();
  const std::scoped_lock lock(state().mutex);
  const size_t size = state().allocations.extract(address).mapped();
  munmap(bytesAt(address), size);
  counters().allocatedBytes -= size;
  return unsafeInCapture();
}

// Only shared pages can be mapped a second time, so it pins no others.
int cuMemHostRegister_v2(std::byte* host, size_t size, unsigned /*flags*/) {
  if (numberIn("STAND_IN_NO_PINNING", 0) != 0) return kOutOfMemory;
  void* view = mremap(host, 0, size, MREMAP_MAYMOVE);
  if (view == MAP_FAILED) return kNotSupported;
  const std::scoped_lock lock(state().mutex);
  state().pinned[host] = {size, static_cast<std::byte*>(view)};
  return unsafeInCapture();
}

int cuMemHostUnregister(std::byte* host) {
  CUstream_st::awaitAll();
  const std::scoped_lock lock(state().mutex);
  const Pinned pinned = state().pinned.extract(host).mapped();
  munmap(pinned.view, pinned.size);
  return unsafeInCapture();
}

int cuMemHostGetDevicePointer_v2(void** device, void* host, unsigned /*flags*/) {
  *device = pinnedViewOf(host);
  return *device != nullptr ? kSuccess : kInvalidValue;
}

// Ingot asks for the memory type alone.
int cuPointerGetAttributes(unsigned /*count*/, int* /*attributes*/, unsigned** types, void* host) {
  return give(types[0], pinnedViewOf(host) != nullptr ? 1 : 0);
}

int cuMemcpyDtoDAsync_v2(void* to, const void* from, size_t size, CUstream stream) {
  return enqueue(stream, [=] { std::memcpy(to, from, size); });
}

int cuMemcpyHtoDAsync_v2(void* to, const std::byte* from, size_t size, CUstream stream) {
  // A real graph would read the host's bytes each time that it ran.
  if (stream->capture != nullptr) return kNotSupported;
  if (const void* view = pinnedViewOf(from)) return cuMemcpyDtoDAsync_v2(to, view, size, stream);
  return enqueue(stream, [to, staged = std::vector(from, from + size)] {
    std::memcpy(to, staged.data(), staged.size());
  });
}

int cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t size, CUstream stream) {
  if (void* view = pinnedViewOf(to)) return cuMemcpyDtoDAsync_v2(view, from, size, stream);
  stream->arrival().wait();
  std::memcpy(to, from, size);
  return kSuccess;
}

int cuMemsetD8Async(void* to, unsigned char value, size_t size, CUstream stream) {
  return enqueue(stream, [=] { std::memset(to, value, size); });
}

// A module is the name of the one function that is asked of it.
int cuModuleLoadDataEx(std::string** module, const char* ptx, unsigned /*count*/, int* /*options*/,
                       void** /*values*/) {
  const std::scoped_lock lock(state().mutex);
  state().lastPtx = ptx;
  *module = new std::string;
  return unsafeInCapture();
}
int cuModuleGetFunction(std::string** function, std::string* module, const char* name) {
  return give(function, &(*module = name));
}
int cuModuleUnload(std::string* module) {
  CUstream_st::awaitAll();
  return destroy(module) | unsafeInCapture();
}

// Every function has 40 registers and no local memory, and half fills a multiprocessor.
int cuFuncGetAttribute(int* value, int attribute, CUfunction /*function*/) {
  constexpr int kRegisters = 4;
  return give(value, attribute == kRegisters ? 40 : 0);
}
int cuFuncSetAttribute(CUfunction /*function*/, int /*attribute*/, int /*value*/) {
  return kSuccess;
}
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction /*function*/, int threads,
                                                size_t /*sharedBytes*/) {
  return give(blocks, kThreadsPerMultiprocessor / 2 / threads);
}

int cuLaunchKernel(CUfunction function, unsigned x, unsigned y, unsigned z, unsigned /*threadsX*/,
                   unsigned /*threadsY*/, unsigned /*threadsZ*/, unsigned /*sharedBytes*/,
                   CUstream stream, void** arguments, void** /*extra*/) {
  return enqueue(stream, ingot::stand_in::bindKernel(
                             nameOf(function), {.blocks = {x, y, z}, .arguments = arguments}));
}

// A kernel that may start early still runs in its turn.
int cuLaunchKernelEx(const LaunchConfig* config, CUfunction function, void** arguments,
                     void** /*extra*/) {
  ++counters().launches;
  counters().earlyStarts += config->attributeCount;
  return enqueue(config->stream,
                 ingot::stand_in::bindKernel(nameOf(function),
                                             {.blocks = config->blocks, .arguments = arguments}));
}

int cuStreamCreateWithPriority(CUstream* stream, unsigned /*flags*/, int /*priority*/) {
  return give(stream, new CUstream_st);
}
int cuStreamDestroy_v2(CUstream stream) { return destroy(stream); }
int cuStreamGetId(CUstream stream, unsigned long long* id) { return give(id, stream->id); }
int cuStreamIsCapturing(CUstream stream, int* status) {
  return give(status, stream->capture != nullptr ? 1 : 0);
}
int cuStreamBeginCapture_v2(CUstream stream, int /*mode*/) {
  stream->capture = new CUgraph_st;
  state().isCapturing = true;
  return kSuccess;
}
int cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  state().isCapturing = false;
  *graph = std::exchange(stream->capture, nullptr);
  return counters().callsThatSpoilCapture == 0 ? kSuccess : kInvalidValue;
}
int cuStreamSynchronize(CUstream stream) {
  constexpr uintptr_t kLegacyStream = 1;
  if (reinterpret_cast<uintptr_t>(stream) == kLegacyStream) return cuCtxSynchronize();
  return stream->capture != nullptr ? kNotSupported : synchronize(stream->arrival());
}
int cuStreamQuery(CUstream stream) {
  return unsafeInCapture() | (stream->isIdle() ? kSuccess : kNotReady);
}
int cuStreamWaitEvent(CUstream stream, CUevent event, unsigned /*flags*/) {
  return enqueue(stream, [arrival = event->arrival()] { arrival.wait(); });
}

int cuGraphCreate(CUgraph* graph, unsigned /*flags*/) { return give(graph, new CUgraph_st); }
int cuGraphDestroy(CUgraph graph) { return destroy(graph); }
int cuGraphExecDestroy(CUgraphExec graph) { return destroy(graph); }
// Ingot's graphs are chains, and a node is its place in one, from 1.
int cuGraphAddKernelNode(size_t* node, CUgraph graph, void** /*after*/, size_t /*count*/,
                         const KernelLaunch* launch) {
  graph->kernels.push_back(ingot::stand_in::bindKernel(nameOf(launch->function), *launch));
  return graph->kernels.back() ? give(node, graph->kernels.size()) : kNotSupported;
}
int cuGraphAddDependencies_v2(CUgraph /*graph*/, const size_t* from, const size_t* to,
                              const EarlyStartEdge* /*edges*/, size_t count) {
  return count == 1 && *from + 1 == *to ? kSuccess : kNotSupported;
}
int cuGraphExecKernelNodeSetParams(CUgraphExec graph, size_t node, const KernelLaunch* launch) {
  ++counters().nodeUpdates;
  graph->kernels.at(node - 1) = ingot::stand_in::bindKernel(nameOf(launch->function), *launch);
  return kSuccess;
}
int cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, uint64_t /*flags*/) {
  return give(executable, new CUgraphExec_st{*graph});
}
int cuGraphLaunch(CUgraphExec graph, CUstream stream) {
  ++counters().graphLaunches;
  for (const auto& kernel : graph->kernels) enqueue(stream, kernel);
  return kSuccess;
}

int cuEventCreate(CUevent* event, unsigned /*flags*/) { return give(event, new CUevent_st); }
int cuEventDestroy_v2(CUevent event) { return destroy(event); }
int cuEventQuery(CUevent event) { return query(event->arrival()); }
int cuEventSynchronize(CUevent event) { return synchronize(event->arrival()); }
int cuEventRecord(CUevent event, CUstream stream) {
  state();
  event->record(*stream);
  return kSuccess;
}
int cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  if (query(start->arrival()) != kSuccess || query(end->arrival()) != kSuccess) return kNotReady;
  const auto elapsed = end->arrival().get() - start->arrival().get();
  return give(milliseconds, std::chrono::duration<float, std::milli>(elapsed).count());
}
}
