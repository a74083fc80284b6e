// The first NVIDIA GPU, through the driver alone.
#pragma once

#include "backends/cuda/context.hpp"
#include "bench/runtimes/runtime.hpp"
#include "support/pool.hpp"

namespace ingot::bench {

// Its context is current on the thread that opened it.
class BareGpu {
 public:
  static Result<std::shared_ptr<BareGpu>> open();
  explicit BareGpu(std::unique_ptr<cuda::Context> context);

  cuda::CUstream stream() const { return stream_.get(); }
  Result<PoolBlock> allocate(size_t bytes) { return memory_.allocate(bytes); }

  // One of bench/kernels, by nvcc.
  Result<std::unique_ptr<cuda::Module>> compile(std::string_view name) const;

  // The seconds, by the device's clock, of what `enqueue` puts on the stream.
  Result<double> time(const std::function<Status()>& enqueue) const;

 private:
  std::unique_ptr<cuda::Context> context_;
  cuda::ContextScope scope_;
  Pool memory_;
  cuda::StreamHandle stream_;
  std::array<cuda::EventHandle, 2> events_;
};

inline Status check(cuda::CUresult result) { return cuda::check(result, "run the peer"); }

}  // namespace ingot::bench
