#include "backends/cuda/context.hpp"

#include <array>

#include "support/thread.hpp"
#include "trace/annotations.hpp"

namespace ingot::cuda {

namespace {

std::string profilerName(std::string_view name) {
  return trace::withoutNuls(fmt::format("Ingot {}", name));
}

}  // namespace

Result<uint32_t> attributeOf(CUdevice device, Attribute attribute) {
  int value = 0;
  INGOT_TRY(check(driver().cuDeviceGetAttribute(&value, attribute, device), "describe itself"));
  return value;
}

Result<std::unique_ptr<Context>> Context::retain(CUdevice device) {
  INGOT_LET(multiprocessors, attributeOf(device, Attribute::Multiprocessors));
  INGOT_LET(threads, attributeOf(device, Attribute::ThreadsPerMultiprocessor));
  const AsynchronousSignalsBlocked inTheDriversThreads;
  const DefaultFloatingPoint floatingPoint;
  CUcontext handle = nullptr;
  INGOT_TRY(check(driver().cuDevicePrimaryCtxRetain(&handle, device), "create a context"));
  if (trace::isOn()) {
    nvtx::nameCuDevice(device, profilerName(fmt::format("cuda:{}", device)));
    nvtx::nameCuContext(handle, profilerName(fmt::format("cuda:{}", device)));
  }
  return std::make_unique<Context>(device, handle,
                                   Facts{multiprocessors, multiprocessors * threads});
}

Context::~Context() {
  reaper_.finish();
  driver().cuDevicePrimaryCtxRelease(device_);
}

// If the push fails, so does the next call, which reports it.
ContextScope::ContextScope(const Context& context)
    : pushed_(driver().cuCtxPushCurrent(context.handle()) == CUresult::Success) {
  driver().cuThreadExchangeStreamCaptureMode(&callersMode_);
}

ContextScope::~ContextScope() {
  driver().cuThreadExchangeStreamCaptureMode(&callersMode_);
  CUcontext popped = nullptr;
  if (pushed_) driver().cuCtxPopCurrent(&popped);
}

Result<StreamHandle> createStream(Priority priority, std::string_view name) {
  int normal = 0;
  int highest = 0;
  INGOT_TRY(check(driver().cuCtxGetStreamPriorityRange(&normal, &highest), "create a stream"));
  CUstream stream = nullptr;
  INGOT_TRY(
      check(driver().cuStreamCreateWithPriority(&stream, kStreamNonBlocking,
                                                priority == Priority::Highest ? highest : normal),
            "create a stream"));
  nameStream(stream, name);
  return StreamHandle(stream);
}

void nameStream(CUstream stream, std::string_view name) {
  if (trace::isOn()) nvtx::nameCuStream(stream, profilerName(name));
}

Result<EventHandle> createEvent(EventUse use, std::string_view name) {
  CUevent event = nullptr;
  const unsigned flags = use == EventUse::Timing ? 0 : kEventDisableTiming;
  INGOT_TRY(check(driver().cuEventCreate(&event, flags), "create an event"));
  if (trace::isOn()) nvtx::nameCuEvent(event, profilerName(name));
  return EventHandle(event);
}

Result<std::unique_ptr<Module>> Module::load(const Context& context, const std::string& ptx,
                                             const std::string& entry) {
  const trace::Scope scope("load {}", entry);
  std::array<char, 4096> log{};
  std::array options{JitOption::ErrorLog, JitOption::ErrorLogSize, JitOption::LineInfo};
  std::array<void*, 3> values{log.data(), reinterpret_cast<void*>(log.size() - 1),
                              reinterpret_cast<void*>(1)};
  CUmodule handle = nullptr;
  const std::string action = fmt::format("load the kernel {}", entry);
  const Status loaded = check(driver().cuModuleLoadDataEx(&handle, ptx.c_str(), options.size(),
                                                          options.data(), values.data()),
                              action);
  if (!loaded) {
    const auto& [kind, message] = loaded.error();
    return fail(kind, "{}{}{}", message, log[0] != '\0' ? "\n" : "", log.data());
  }
  auto module = std::make_unique<Module>(context, handle);
  INGOT_TRY(check(driver().cuModuleGetFunction(&module->entry_, handle, entry.c_str()), action));
  return module;
}

Module::~Module() {
  context_.reaper().defer([&context = context_, handle = handle_] {
    const ContextScope scope(context);
    driver().cuModuleUnload(handle);
  });
}

}  // namespace ingot::cuda
