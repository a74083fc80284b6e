// The part of NVIDIA's driver API that Ingot calls. It is declared here and opened at run time, so
// that neither building nor running on a CPU needs a CUDA installation.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "support/result.hpp"

struct CUctx_st;
struct CUevent_st;
struct CUgraph_st;
struct CUgraphExec_st;
struct CUstream_st;

namespace ingot::cuda {

using CUcontext = struct CUctx_st*;
using CUevent = struct CUevent_st*;
using CUfunction = struct CUfunc_st*;
using CUgraph = struct CUgraph_st*;
using CUgraphExec = struct CUgraphExec_st*;
using CUgraphNode = struct CUgraphNode_st*;
using CUmodule = struct CUmod_st*;
using CUstream = struct CUstream_st*;
using CUdevice = int;
using CUdeviceptr = uint64_t;

enum class CUresult : int {
  Success = 0,
  OutOfMemory = 2,
  NotInitialized = 3,
  NoDevice = 100,
  NotReady = 600,
  // These two are Ingot's own.
  MissingFunction = -1,
  Forked = -2,
};
enum class PointerAttribute : int { MemoryType = 2 };
enum class CaptureMode : int { Relaxed = 2 };
enum class CaptureStatus : int { None = 0 };
enum class Attribute : int {
  Multiprocessors = 16,
  ThreadsPerMultiprocessor = 39,
  ComputeCapabilityMajor = 75,
  ComputeCapabilityMinor = 76
};
enum class FunctionAttribute : int { LocalBytes = 3, Registers = 4, MaxDynamicSharedBytes = 8 };
enum class JitOption : int { ErrorLog = 5, ErrorLogSize = 6, LineInfo = 13 };

// As CUDA_KERNEL_NODE_PARAMS_v1.
struct KernelLaunch {
  CUfunction function = nullptr;
  std::array<unsigned, 3> blocks{1, 1, 1};
  std::array<unsigned, 3> threads{1, 1, 1};
  unsigned sharedBytes = 0;
  void** arguments = nullptr;
  void** extra = nullptr;
};

// As CUlaunchAttribute, for CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION.
struct EarlyStartAttribute {
  int id = 6;
  alignas(8) std::array<int, 16> value{1};
};

// As CUlaunchConfig.
struct LaunchConfig {
  std::array<unsigned, 3> blocks;
  std::array<unsigned, 3> threads;
  unsigned sharedBytes;
  CUstream stream;
  const EarlyStartAttribute* attributes;
  unsigned attributeCount;
};

// As CUgraphEdgeData, for a programmatic dependency.
struct EarlyStartEdge {
  uint8_t fromPort = 1;
  uint8_t toPort = 0;
  uint8_t type = 1;
  std::array<uint8_t, 5> reserved{};
};

inline constexpr unsigned kStreamNonBlocking = 1;
inline constexpr unsigned kEventDisableTiming = 2;
inline constexpr unsigned kHostRegisterDeviceMap = 2;

// X(name, the suffix of its current version, parameters)
#define INGOT_CUDA_FUNCTIONS(X)                                                                 \
  X(cuInit, "", unsigned)                                                                       \
  X(cuDriverGetVersion, "", int*)                                                               \
  X(cuGetErrorName, "", CUresult, const char**)                                                 \
  X(cuGetErrorString, "", CUresult, const char**)                                               \
  X(cuDeviceGetCount, "", int*)                                                                 \
  X(cuDeviceGet, "", CUdevice*, int)                                                            \
  X(cuDeviceGetName, "", char*, int, CUdevice)                                                  \
  X(cuDeviceGetAttribute, "", int*, Attribute, CUdevice)                                        \
  X(cuDeviceTotalMem, "_v2", size_t*, CUdevice)                                                 \
  X(cuDevicePrimaryCtxRetain, "", CUcontext*, CUdevice)                                         \
  X(cuDevicePrimaryCtxRelease, "_v2", CUdevice)                                                 \
  X(cuCtxPushCurrent, "_v2", CUcontext)                                                         \
  X(cuCtxPopCurrent, "_v2", CUcontext*)                                                         \
  X(cuCtxSynchronize, "", void)                                                                 \
  X(cuCtxGetStreamPriorityRange, "", int*, int*)                                                \
  X(cuThreadExchangeStreamCaptureMode, "", CaptureMode*)                                        \
  X(cuPointerGetAttributes, "", unsigned, PointerAttribute*, void**, CUdeviceptr)               \
  X(cuMemAlloc, "_v2", CUdeviceptr*, size_t)                                                    \
  X(cuMemFree, "_v2", CUdeviceptr)                                                              \
  X(cuMemHostRegister, "_v2", void*, size_t, unsigned)                                          \
  X(cuMemHostUnregister, "", void*)                                                             \
  X(cuMemHostGetDevicePointer, "_v2", CUdeviceptr*, void*, unsigned)                            \
  X(cuMemcpyHtoDAsync, "_v2", CUdeviceptr, const void*, size_t, CUstream)                       \
  X(cuMemcpyDtoHAsync, "_v2", void*, CUdeviceptr, size_t, CUstream)                             \
  X(cuMemcpyDtoDAsync, "_v2", CUdeviceptr, CUdeviceptr, size_t, CUstream)                       \
  X(cuMemsetD8Async, "", CUdeviceptr, unsigned char, size_t, CUstream)                          \
  X(cuModuleLoadDataEx, "", CUmodule*, const void*, unsigned, JitOption*, void**)               \
  X(cuModuleUnload, "", CUmodule)                                                               \
  X(cuModuleGetFunction, "", CUfunction*, CUmodule, const char*)                                \
  X(cuFuncGetAttribute, "", int*, FunctionAttribute, CUfunction)                                \
  X(cuFuncSetAttribute, "", CUfunction, FunctionAttribute, int)                                 \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, "", int*, CUfunction, int, size_t)             \
  X(cuLaunchKernel, "", CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    unsigned, CUstream, void**, void**)                                                         \
  X(cuLaunchKernelEx, "", const LaunchConfig*, CUfunction, void**, void**)                      \
  X(cuStreamCreateWithPriority, "", CUstream*, unsigned, int)                                   \
  X(cuStreamDestroy, "_v2", CUstream)                                                           \
  X(cuStreamGetId, "", CUstream, unsigned long long*)                                           \
  X(cuStreamIsCapturing, "", CUstream, CaptureStatus*)                                          \
  X(cuStreamQuery, "", CUstream)                                                                \
  X(cuStreamSynchronize, "", CUstream)                                                          \
  X(cuStreamWaitEvent, "", CUstream, CUevent, unsigned)                                         \
  X(cuGraphCreate, "", CUgraph*, unsigned)                                                      \
  X(cuGraphAddKernelNode, "", CUgraphNode*, CUgraph, const CUgraphNode*, size_t,                \
    const KernelLaunch*)                                                                        \
  X(cuGraphAddDependencies, "_v2", CUgraph, const CUgraphNode*, const CUgraphNode*,             \
    const EarlyStartEdge*, size_t)                                                              \
  X(cuGraphExecKernelNodeSetParams, "", CUgraphExec, CUgraphNode, const KernelLaunch*)          \
  X(cuGraphInstantiateWithFlags, "", CUgraphExec*, CUgraph, uint64_t)                           \
  X(cuGraphDestroy, "", CUgraph)                                                                \
  X(cuGraphExecDestroy, "", CUgraphExec)                                                        \
  X(cuGraphLaunch, "", CUgraphExec, CUstream)                                                   \
  X(cuEventCreate, "", CUevent*, unsigned)                                                      \
  X(cuEventDestroy, "_v2", CUevent)                                                             \
  X(cuEventRecord, "", CUevent, CUstream)                                                       \
  X(cuEventQuery, "", CUevent)                                                                  \
  X(cuEventSynchronize, "", CUevent)                                                            \
  X(cuEventElapsedTime, "", float*, CUevent, CUevent)

struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a declarator.
#define INGOT_CUDA_DECLARE(name, suffix, ...) CUresult (*name)(__VA_ARGS__) = nullptr;
  INGOT_CUDA_FUNCTIONS(INGOT_CUDA_DECLARE)
#undef INGOT_CUDA_DECLARE
};

// Opens and initialises the driver on the first call. Fails, saying why, if it is not usable. The
// error is NotFound only if there is no driver, or it has no GPU.
Status loadDriver();

// CUDA does not survive fork. In a child of a process that had loaded the driver, this fails, and
// so does every function of `driver()`, without entering the driver.
Status checkNotForked();

// Only after loadDriver has succeeded.
const Driver& driver();

// Whether it has cuGraphAddDependencies, which came with CUDA 12.3.
bool hasEarlyStartEdges();

// Turns a failure into an error that reads "the GPU failed to <action>: <cause>".
Status check(CUresult result, std::string_view action);

}  // namespace ingot::cuda
