#include "backends/cuda/driver.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>

namespace ingot::cuda {

namespace {

constexpr int kMinDriverVersion = 12000;  // The first that reads PTX 8.0.

// Faults in a kernel, and hardware errors. The driver repeats them for every later call.
constexpr auto kFatalResults = std::to_array({214, 700, 702, 710, 714, 715, 716, 717, 718, 719});

constexpr int kIllegalAddress = 700;

Driver functions;

std::string describe(CUresult result) {
  const char* name = "unknown CUDA error";
  const char* text = "no description";
  if (functions.cuGetErrorName(result, &name) != CUresult::Success ||
      functions.cuGetErrorString(result, &text) != CUresult::Success) {
    return fmt::format("CUDA error {}", static_cast<int>(result));
  }
  return fmt::format("{} ({})", text, name);
}

template <class Function>
Status resolve(void* library, const char* symbol, Function*& function) {
  function = reinterpret_cast<Function*>(dlsym(library, symbol));
  if (function != nullptr) return {};
  return fail(ErrorKind::Unsupported, "the NVIDIA driver is too old: it has no {}", symbol);
}

Status openDriver() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return fail(ErrorKind::NotFound, "no NVIDIA driver: {}", dlerror());
#define INGOT_CUDA_RESOLVE(name, suffix, ...) \
  INGOT_TRY(resolve(library, #name suffix, functions.name));
  INGOT_CUDA_FUNCTIONS(INGOT_CUDA_RESOLVE)
#undef INGOT_CUDA_RESOLVE
  // From CUDA 12.8. The first version also looks for errors in other work, which takes
  // microseconds.
  if (void* faster = dlsym(library, "cuEventElapsedTime_v2"))
    functions.cuEventElapsedTime = reinterpret_cast<decltype(Driver::cuEventElapsedTime)>(faster);

  if (const CUresult result = functions.cuInit(0); result != CUresult::Success) {
    return fail(ErrorKind::Device, "the NVIDIA driver did not start: {}", describe(result));
  }
  int version = 0;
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
  static const Status status = openDriver();
  return status;
}

const Driver& driver() { return functions; }

Status check(CUresult result, std::string_view action) {
  if (result == CUresult::Success) return {};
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
