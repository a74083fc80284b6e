// The interface that each back end implements. It trusts its caller: validation is the runtime's.
// Unless a comment says otherwise, any thread may call any method. A Device outlives what it makes.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "abi/kernel.hpp"
#include "hal/commands.hpp"
#include "hal/semaphore.hpp"
#include "support/result.hpp"

namespace ingot::hal {

struct DeviceInfo {
  std::string name;
  abi::Target target;
  uint64_t memoryBytes = 0;
  bool readsIndirectGrids = false;
  bool submitsSlowly = false;  // Stream::submit takes microseconds for each command.
};

class Memory {
 public:
  virtual ~Memory() = default;

  // The address that kernels use.
  virtual uint64_t address() const = 0;

  // The host's view, which never moves. Host writes made before a submit are seen by it, and a
  // submission's writes are visible here once its wait returns.
  virtual Result<void*> contents() = 0;

  // Says that the host's view may have changed in a way that the device has no means to notice.
  virtual void noteModified(uint64_t /*offset*/, uint64_t /*size*/) {}

  virtual bool isBorrowed() const { return false; }
};

// Memory of a device that another library has allocated. The host has no view of it here.
class BorrowedMemory final : public Memory {
 public:
  explicit BorrowedMemory(uint64_t address) : address_(address) {}

  uint64_t address() const override { return address_; }
  Result<void*> contents() override { return invalid("borrowed memory has no contents"); }
  bool isBorrowed() const override { return true; }

 private:
  uint64_t address_;
};

// The two variants that could run one part of a grid.
struct CodeChoice {
  enum class Gain { None, Small, Large };

  abi::Variant own;
  abi::Variant general;    // It serves many sizes of threadgroup.
  Gain gain = Gain::None;  // What having its own would save this dispatch.
};

// One variant of a kernel. It starts empty, so that commands can name it while it is compiled.
class Program {
 public:
  virtual ~Program() = default;

  // Calls do not overlap, and none follows one that succeeds. The image may be of a more general
  // variant than was chosen.
  virtual Status load(const abi::Image& image) = 0;
};

// In hostNanoseconds().
struct Interval {
  uint64_t start = 0;
  uint64_t end = 0;
};

// An indirect dispatch that did not run, because its grid has too many threads.
struct RefusedDispatch {
  uint32_t indirectIndex = 0;
  abi::Size3 groups{};
};

// Times within one list differ by exactly what the device's clock says.
struct Timing {
  Interval execution;
  std::vector<uint64_t> timestamps;
  // On a device with memory of its own: the wait for the host's writes, and the way back.
  std::optional<Interval> upload;
  std::optional<Interval> writeBack;
  std::optional<RefusedDispatch> refused;
};

class Submission {
 public:
  virtual ~Submission() = default;

  // Whether the stream takes another list before this one's wait has returned. It does not if some
  // of this list is left for that call to enqueue.
  virtual bool takesFollowers() const { return true; }

  // Blocks until the commands have run, and says when the device ran them. A back end may do the
  // work here, so the runtime calls it promptly, once, and in the order of submission. By then the
  // list's waits are reached. The runtime signals its points afterwards, even if it failed.
  virtual Result<Timing> wait() = 0;
};

// Runs command lists one after another. Calls to submit do not overlap each other, but may overlap
// the wait of an earlier submission. A stream outlives its submissions.
class Stream {
 public:
  virtual ~Stream() = default;

  // The list may be empty. It starts after each of `waits`, all of which are reached or promised by
  // this device. The stream promises `signals` if it can.
  virtual Result<std::unique_ptr<Submission>> submit(const CommandList& list,
                                                     std::span<const TimePoint> waits,
                                                     std::span<const TimePoint> signals) = 0;

  // For profilers.
  virtual void setName(const std::string& /*name*/) {}
};

// Puts work in order with that of other libraries, on their own streams.
class ForeignStreams {
 public:
  using Handle = uintptr_t;

  virtual ~ForeignStreams() = default;

  // Whether what is enqueued goes into a graph, to be run later.
  virtual Result<bool> isCapturing(Handle stream) = 0;

  // All the list's memory is borrowed, and its timestamps are skipped. The list need not outlive
  // this call. A graph may outlive anything, so if one captures the list, `programs` is never
  // freed.
  virtual Status enqueue(Handle stream, const CommandList& list,
                         std::shared_ptr<const void> programs) = 0;

  // Blocks until the work that is on the stream has run.
  virtual Status finish(Handle stream) = 0;
};

class Device {
 public:
  virtual ~Device() = default;

  virtual const DeviceInfo& info() const = 0;

  // Zeroed memory, aligned to abi::kBufferAlignment and followed by abi::kBufferPadding zeros.
  virtual Result<std::unique_ptr<Memory>> allocate(uint64_t size) = 0;

  // Memory whose contents() is `host`, which is page-aligned and stays the caller's.
  virtual Result<std::unique_ptr<Memory>> wrap(void* host, uint64_t size) = 0;

  // The memory that the device holds to keep the host's views of its allocations in step.
  virtual uint64_t overheadBytes() const { return 0; }

  // The kernel was specialised for info().target.
  virtual std::unique_ptr<Program> makeProgram(std::shared_ptr<const abi::KernelFacts> kernel) = 0;

  // Calls `take` for each part of the grid that needs a program. It depends on the grid alone.
  virtual void chooseCode(const abi::Grid& grid,
                          const std::function<void(const CodeChoice&)>& take) const = 0;

  virtual Result<std::unique_ptr<Stream>> makeStream() = 0;

  virtual Result<ForeignStreams*> foreignStreams() {
    return fail(ErrorKind::Unsupported, "{} has no streams of other libraries", info().name);
  }
};

}  // namespace ingot::hal
