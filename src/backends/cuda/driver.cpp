#include "backends/cuda/driver.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>

#include "support/floating_point.hpp"
#include "support/fork.hpp"
#include "support/thread.hpp"

namespace ingot::cuda {

namespace {

constexpr int kMinDriverVersion = 12000;  // The first that reads PTX 8.0.
constexpr int kFirstWithEdgeData = 12030;

// Faults in a kernel, and hardware errors. The driver repeats them for every later call.
constexpr auto kFatalResults = std::to_array({214, 700, 702, 710, 714, 715, 716, 717, 718, 719});

constexpr int kIllegalAddress = 700;

Driver functions;
bool isForked = false;
int version = 0;

std::string describe(CUresult result) {
  if (result == CUresult::MissingFunction) return "the driver lacks a function";
  const char* name = "unknown CUDA error";
  const char* text = "no description";
  if (functions.cuGetErrorName(result, &name) != CUresult::Success ||
      functions.cuGetErrorString(result, &text) != CUresult::Success) {
    return fmt::format("CUDA error {}", static_cast<int>(result));
  }
  return fmt::format("{} ({})", text, name);
}

template <CUresult kResult, class... Parameters>
void refuse(CUresult (*&function)(Parameters...)) {
  function = [](Parameters...) { return kResult; };
}

// The driver's version is checked apart, so a function that it lacks fails only when it is called.
template <class Function>
void resolve(void* library, const char* symbol, Function*& function) {
  function = reinterpret_cast<Function*>(dlsym(library, symbol));
  if (function == nullptr) refuse<CUresult::MissingFunction>(function);
}

void disconnect() {
  isForked = true;
#define INGOT_CUDA_DISCONNECT(name, ...) refuse<CUresult::Forked>(functions.name);
  INGOT_CUDA_FUNCTIONS(INGOT_CUDA_DISCONNECT)
#undef INGOT_CUDA_DISCONNECT
}

Status openDriver() {
  constexpr const char* kLibrary = "libcuda.so.1";
  const AsynchronousSignalsBlocked inTheDriversThreads;
  const DefaultFloatingPoint floatingPoint;
  void* library = dlopen(kLibrary, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    // The loader names the file that is at fault, and gives it a folder if it found one.
    const std::string_view cause = dlerror();
    if (cause.starts_with(kLibrary))
      return fail(ErrorKind::NotFound, "no NVIDIA driver: {}", cause);
    return fail(ErrorKind::Device, "the NVIDIA driver cannot be loaded: {}", cause);
  }
#define INGOT_CUDA_RESOLVE(name, suffix, ...) resolve(library, #name suffix, functions.name);
  INGOT_CUDA_FUNCTIONS(INGOT_CUDA_RESOLVE)
#undef INGOT_CUDA_RESOLVE
  // From CUDA 12.8. The first version also looks for errors in other work, which takes
  // microseconds.
  if (void* faster = dlsym(library, "cuEventElapsedTime_v2"))
    functions.cuEventElapsedTime = reinterpret_cast<decltype(Driver::cuEventElapsedTime)>(faster);

  if (const CUresult result = functions.cuInit(0); result != CUresult::Success) {
    return fail(result == CUresult::NoDevice ? ErrorKind::NotFound : ErrorKind::Device,
                "the NVIDIA driver did not start: {}{}", describe(result),
                result == CUresult::NotInitialized
                    ? ", as happens after fork if the parent had used CUDA"
                    : "");
  }
  static const auto* const inChildren [[maybe_unused]] = new AfterFork(disconnect);
  INGOT_TRY(check(functions.cuDriverGetVersion(&version), "report its driver's version"));
  if (version < kMinDriverVersion) {
    return fail(ErrorKind::Unsupported,
                "the NVIDIA driver supports CUDA {}.{}, and Ingot needs 12.0 (driver 525) or later",
                version / 1000, version % 1000 / 10);
  }
  return {};
}

}  // namespace

Status loadDriver() {
  const ForkBarrier whileItLoads;
  static const Status& status = *new Status(openDriver());
  return status.and_then(checkNotForked);
}

Status checkNotForked() {
  if (!isForked) return {};
  return fail(ErrorKind::Device,
              "a GPU cannot be used after fork, once the parent has opened NVIDIA's driver: fork "
              "before making a Metal device, or start the child with exec");
}

const Driver& driver() { return functions; }

bool hasEarlyStartEdges() { return version >= kFirstWithEdgeData; }

Status check(CUresult result, std::string_view action) {
  if (result == CUresult::Success) return {};
  if (result == CUresult::Forked) return checkNotForked();
  if (std::ranges::find(kFatalResults, static_cast<int>(result)) != kFatalResults.end()) {
    return fail(
        static_cast<int>(result) == kIllegalAddress ? ErrorKind::BadAddress : ErrorKind::Device,
        "the GPU failed to {}: {}. After such a fault the device is lost until the process "
        "restarts",
        action, describe(result));
  }
  return fail(result == CUresult::OutOfMemory ? ErrorKind::OutOfMemory : ErrorKind::Device,
              "the GPU failed to {}: {}", action, describe(result));
}

}  // namespace ingot::cuda
