#include "backends/cuda/enqueuer.hpp"

#include "backends/cuda/program.hpp"
#include "trace/annotations.hpp"

namespace ingot::cuda {

namespace {

// NVIDIA's profilers give a kernel the ranges that are open at its launch, which is long after the
// program's debug groups have ended.
class LabelRanges {
 public:
  explicit LabelRanges(const std::vector<std::string>* labels) {
    if (labels == nullptr || !trace::usesNvtx()) return;
    for (const std::string& label : *labels) trace::runtimeDomain().push(label);
    count_ = labels->size();
  }
  LabelRanges(const LabelRanges&) = delete;
  LabelRanges& operator=(const LabelRanges&) = delete;
  ~LabelRanges() {
    for (; count_ > 0; --count_) trace::runtimeDomain().pop();
  }

 private:
  size_t count_ = 0;
};

}  // namespace

Status Enqueuer::operator()(const hal::Dispatch& dispatch) {
  const LabelRanges ranges(dispatch.labels);
  return forEachLaunch(context_, dispatch, addresses_, [&](Launch& launch) -> Status {
    static constexpr EarlyStartAttribute kEarlyStart;
    const bool startsEarly = std::exchange(followsKernel_, true) && launch.mayStartEarly;
    const LaunchConfig config{launch.blocks, {launch.threads, 1, 1}, launch.sharedBytes,
                              stream_,       &kEarlyStart,           startsEarly ? 1U : 0U};
    void* argument = &launch.parameters;
    const CUresult result = driver().cuLaunchKernelEx(&config, launch.function, &argument, nullptr);
    if (result == CUresult::Success) return {};
    return check(result,
                 fmt::format("launch the kernel {}", Program::of(dispatch).kernel().name()));
  });
}

Status Enqueuer::operator()(const hal::Copy& copy) {
  followsKernel_ = false;
  // The driver's 2D copy may refuse strides that it did not choose.
  for (uint64_t row = 0; row < copy.rows; ++row) {
    INGOT_TRY(
        check(driver().cuMemcpyDtoDAsync(copy.destination + row * copy.destinationStride,
                                         copy.source + row * copy.sourceStride, copy.size, stream_),
              "copy a buffer"));
  }
  return {};
}

Status Enqueuer::operator()(const hal::Fill& fill) {
  followsKernel_ = false;
  return check(driver().cuMemsetD8Async(fill.destination, fill.value, fill.size, stream_),
               "fill a buffer");
}

Status Enqueuer::operator()(const hal::Timestamp& timestamp) {
  followsKernel_ = false;
  return check(driver().cuEventRecord(timestamps_[timestamp.index].get(), stream_),
               "take a timestamp");
}

}  // namespace ingot::cuda
