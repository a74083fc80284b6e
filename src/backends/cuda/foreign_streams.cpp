#include "backends/cuda/foreign_streams.hpp"

#include <map>
#include <set>
#include <unordered_map>

#include "backends/cuda/enqueuer.hpp"
#include "backends/cuda/inline_ring.hpp"

namespace ingot::cuda {
namespace {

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
    Enqueuer enqueuer(*services_.context, stream, {inlineData}, {});
    for (const hal::Command& command : list.commands) {
      if (!std::holds_alternative<hal::Timestamp>(command))
        INGOT_TRY(std::visit(enqueuer, command));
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
      ring = rings_.emplace(id, *services_.inlinePool).first;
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
    INGOT_TRY(uploadInlineData(block.address(), data, uploads_.get()));
    INGOT_TRY(check(driver().cuStreamSynchronize(uploads_.get()), "read a kernel's arguments"));
    return capturedData_.emplace(data, std::move(block)).first->second.address();
  }

  Services& services_;
  Mutex mutex_;
  std::unordered_map<unsigned long long, InlineRing> rings_;
  StreamHandle uploads_;
  std::map<std::string, PoolBlock, std::less<>> capturedData_;
  std::set<std::shared_ptr<const void>> capturedPrograms_;
};

}  // namespace

std::unique_ptr<hal::ForeignStreams> makeForeignStreams(Services& services) {
  return std::make_unique<ForeignStreams>(services);
}

}  // namespace ingot::cuda
