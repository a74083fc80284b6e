#include "backends/cuda/foreign_streams.hpp"

#include <map>
#include <set>
#include <unordered_map>

#include "backends/cuda/encoder.hpp"
#include "support/math.hpp"

namespace ingot::cuda {
namespace {

constexpr std::string_view kUploading = "read a kernel's arguments";

std::string_view textOf(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// The inline data of one stream's recent lists. Most calls repeat their scalars, and so need no
// copy. A copy is in order with the stream's kernels, so starting again at the front is safe.
class InlineRing {
 public:
  // It holds any one dispatch's data, which includes the table of its textures.
  static constexpr uint64_t kBytes = (abi::kBufferSlots + 1) * abi::kMaxInlineBytes;

  explicit InlineRing(Block block) : block_(std::move(block)) {}

  Result<CUdeviceptr> place(std::string_view data, CUstream stream) {
    if (data.size() > kBytes) return invalid("{} bytes of arguments are too many", data.size());
    if (const auto found = offsets_.find(data); found != offsets_.end())
      return block_.address() + found->second;
    if (used_ + data.size() > kBytes) {
      offsets_.clear();
      used_ = 0;
    }
    const CUdeviceptr address = block_.address() + used_;
    INGOT_TRY(
        check(driver().cuMemcpyHtoDAsync(address, data.data(), data.size(), stream), kUploading));
    offsets_.emplace(data, used_);
    used_ += alignUp(data.size(), abi::kBufferAlignment);
    return address;
  }

 private:
  Block block_;
  std::map<std::string, uint64_t, std::less<>> offsets_;
  uint64_t used_ = 0;
};

class ForeignStreams final : public hal::ForeignStreams {
 public:
  explicit ForeignStreams(Services& services) : services_(services) {}

  Result<bool> isCapturing(Handle stream) override {
    const ContextScope scope(*services_.context);
    return isCapturing(reinterpret_cast<CUstream>(stream));
  }

  Status enqueue(Handle handle, const hal::CommandList& list,
                 std::shared_ptr<const void> programs) override {
    auto* stream = reinterpret_cast<CUstream>(handle);
    const ContextScope scope(*services_.context);
    INGOT_LET(isCaptured, isCapturing(stream));
    // No other thread's copy may come between this list's and its kernels.
    const Lock lock(mutex_);
    if (isCaptured) capturedPrograms_.insert(std::move(programs));
    const std::string_view data = textOf(list.inlineData);
    INGOT_LET(inlineData, data.empty() ? CUdeviceptr{}
                          : isCaptured ? placeForGraph(data)
                                       : placeForStream(data, stream));
    Encoder encoder(*services_.context, stream, {inlineData}, {});
    for (const hal::Command& command : list.commands) {
      if (!std::holds_alternative<hal::Timestamp>(command)) INGOT_TRY(std::visit(encoder, command));
    }
    return {};
  }

  Status finish(Handle stream) override {
    const ContextScope scope(*services_.context);
    return check(driver().cuStreamSynchronize(reinterpret_cast<CUstream>(stream)),
                 "finish the work on the caller's stream");
  }

 private:
  // Each has a ring. The driver does not say when a stream is gone, so all rings go together.
  static constexpr size_t kMaxStreams = 1024;

  static Result<bool> isCapturing(CUstream stream) {
    CaptureStatus status{};
    INGOT_TRY(check(driver().cuStreamIsCapturing(stream, &status), "use the caller's stream"));
    return status != CaptureStatus::None;
  }

  Result<CUdeviceptr> placeForStream(std::string_view data, CUstream stream) {
    // A handle may be used again while the old stream's kernels still run, but an id never is.
    unsigned long long id = 0;
    INGOT_TRY(check(driver().cuStreamGetId(stream, &id), "use the caller's stream"));
    auto ring = rings_.find(id);
    if (ring == rings_.end()) {
      if (rings_.size() == kMaxStreams) {
        INGOT_TRY(check(driver().cuCtxSynchronize(), "finish the work of old streams"));
        rings_.clear();
      }
      INGOT_LET(block, services_.inlinePool->allocate(InlineRing::kBytes + abi::kBufferPadding));
      ring = rings_.emplace(id, std::move(block)).first;
    }
    return ring->second.place(data, stream);
  }

  // A graph may run at any time and on any stream, so its data is copied now and never changes.
  Result<CUdeviceptr> placeForGraph(std::string_view data) {
    if (const auto found = capturedData_.find(data); found != capturedData_.end())
      return found->second.address();
    if (!uploads_) {
      INGOT_LET(stream, createStream(Priority::Highest, "arguments of graphs"));
      uploads_ = std::move(stream);
    }
    INGOT_LET(block, services_.inlinePool->allocate(data.size() + abi::kBufferPadding));
    INGOT_TRY(
        check(driver().cuMemcpyHtoDAsync(block.address(), data.data(), data.size(), uploads_.get()),
              kUploading));
    INGOT_TRY(check(driver().cuStreamSynchronize(uploads_.get()), kUploading));
    return capturedData_.emplace(data, std::move(block)).first->second.address();
  }

  Services& services_;
  Mutex mutex_;
  std::unordered_map<unsigned long long, InlineRing> rings_;
  StreamHandle uploads_;
  std::map<std::string, Block, std::less<>> capturedData_;
  std::set<std::shared_ptr<const void>> capturedPrograms_;
};

}  // namespace

std::unique_ptr<hal::ForeignStreams> makeForeignStreams(Services& services) {
  return std::make_unique<ForeignStreams>(services);
}

}  // namespace ingot::cuda
