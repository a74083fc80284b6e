// Owners of the driver's objects.
#pragma once

#include <memory>
#include <string>

#include "backends/cuda/driver.hpp"
#include "backends/cuda/reaper.hpp"
#include "support/floating_point.hpp"

namespace ingot::cuda {

Result<uint32_t> attributeOf(CUdevice device, Attribute attribute);

// A device's primary context, which CUDA libraries in the same process share.
class Context {
 public:
  struct Facts {
    uint32_t multiprocessors = 0;
    uint32_t residentThreads = 0;  // The most that the device runs at once.
  };

  static Result<std::unique_ptr<Context>> retain(CUdevice device);

  Context(CUdevice device, CUcontext handle, const Facts& facts)
      : device_(device), handle_(handle), facts_(facts) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  CUdevice device() const { return device_; }
  CUcontext handle() const { return handle_; }

  Reaper& reaper() const { return reaper_; }

  const Facts& facts() const { return facts_; }

 private:
  CUdevice device_;
  CUcontext handle_;
  Facts facts_;
  mutable Reaper reaper_;
};

// Makes a context current, and later restores the caller's. The back end's entry points open one,
// and all that they call assumes it.
//
// While another thread captures a CUDA graph, the driver by default refuses calls that allocate or
// wait, and spoils the capture. The scope opts out of that, as Ingot's streams take no part in it.
class ContextScope {
 public:
  explicit ContextScope(const Context& context);
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope();

 private:
  DefaultFloatingPoint floatingPoint_;
  CaptureMode callersMode_ = CaptureMode::Relaxed;
  bool pushed_;
};

// These objects know their context, so any thread may destroy them.
struct Destroy {
  void operator()(CUstream stream) const { driver().cuStreamDestroy(stream); }
  void operator()(CUevent event) const { driver().cuEventDestroy(event); }
  void operator()(CUgraph graph) const { driver().cuGraphDestroy(graph); }
  void operator()(CUgraphExec graph) const { driver().cuGraphExecDestroy(graph); }
};
using StreamHandle = std::unique_ptr<CUstream_st, Destroy>;
using EventHandle = std::unique_ptr<CUevent_st, Destroy>;
using GraphHandle = std::unique_ptr<CUgraphExec_st, Destroy>;

enum class Priority { Normal, Highest };
enum class EventUse { Ordering, Timing };

// The names are for NVIDIA's profilers.
Result<StreamHandle> createStream(Priority priority, std::string_view name);
Result<EventHandle> createEvent(EventUse use, std::string_view name);
void nameStream(CUstream stream, std::string_view name);

// PTX that the driver has compiled, and one entry of it.
class Module {
 public:
  static Result<std::unique_ptr<Module>> load(const Context& context, const std::string& ptx,
                                              const std::string& entry);

  Module(const Context& context, CUmodule handle) : context_(context), handle_(handle) {}
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  CUfunction entry() const { return entry_; }

 private:
  const Context& context_;
  CUmodule handle_;
  CUfunction entry_ = nullptr;
};

}  // namespace ingot::cuda
