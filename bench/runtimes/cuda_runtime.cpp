#include "backends/cuda/memory/slabs.hpp"
#include "bench/process.hpp"
#include "bench/runtimes/cuda.hpp"
#include "files/disk.hpp"

namespace ingot::bench {

using cuda::driver;

namespace {

class CudaJob final : public Job {
 public:
  CudaJob(const Workload& workload, BareGpu& gpu)
      : workload_(workload), gpu_(gpu), scalars_(workload.scalars) {}

  Status build() {
    INGOT_LET(module, gpu_.compile(workload_.name));
    module_ = std::move(module);
    for (const Bytes& bytes : workload_.buffers) {
      INGOT_LET(block, gpu_.allocate(bytes.size()));
      INGOT_TRY(check(
          driver().cuMemcpyHtoDAsync(block.address(), bytes.data(), bytes.size(), gpu_.stream())));
      addresses_.push_back(block.address());
      blocks_.push_back(std::move(block));
    }
    for (uint64_t& address : addresses_) arguments_.push_back(&address);
    for (uint32_t& scalar : scalars_) arguments_.push_back(&scalar);
    return {};
  }

  Result<double> run() override {
    const auto& [threads, size] = std::tie(workload_.threads, workload_.groupSize);
    return gpu_.time([&] {
      return check(driver().cuLaunchKernel(module_->entry(), threads[0] / size[0],
                                           threads[1] / size[1], 1, size[0], size[1], 1, 0,
                                           gpu_.stream(), arguments_.data(), nullptr));
    });
  }

  Result<Bytes> output() override {
    Bytes bytes(workload_.buffers[workload_.output].size());
    INGOT_TRY(check(driver().cuMemcpyDtoHAsync(bytes.data(), addresses_[workload_.output],
                                               bytes.size(), gpu_.stream())));
    INGOT_TRY(check(driver().cuStreamSynchronize(gpu_.stream())));
    return bytes;
  }

 private:
  const Workload& workload_;
  BareGpu& gpu_;
  std::unique_ptr<cuda::Module> module_;
  std::vector<PoolBlock> blocks_;
  std::vector<uint64_t> addresses_;
  std::vector<uint32_t> scalars_;
  std::vector<void*> arguments_;
};

class Cuda final : public Runtime {
 public:
  explicit Cuda(std::shared_ptr<BareGpu> gpu) : gpu_(std::move(gpu)) {}

  std::string_view name() const override { return "nvcc"; }
  std::string describe() const override { return "CUDA from nvcc -O3 --use_fast_math"; }

  Result<std::unique_ptr<Job>> prepare(const Workload& workload) override {
    auto job = std::make_unique<CudaJob>(workload, *gpu_);
    INGOT_TRY(job->build());
    return job;
  }

 private:
  std::shared_ptr<BareGpu> gpu_;
};

}  // namespace

BareGpu::BareGpu(std::unique_ptr<cuda::Context> context)
    : context_(std::move(context)),
      scope_(*context_),
      memory_(cuda::deviceSlabs(*context_),
              {.alignment = 256, .slabBytes = 2 << 20, .idleBytes = 0}) {}

Result<std::shared_ptr<BareGpu>> BareGpu::open() {
  if (const Status loaded = cuda::loadDriver(); !loaded)
    return fail(ErrorKind::NotFound, "{}", loaded.error().message);
  cuda::CUdevice device = 0;
  INGOT_TRY(check(driver().cuDeviceGet(&device, 0)));
  INGOT_LET(context, cuda::Context::retain(device));
  auto gpu = std::make_shared<BareGpu>(std::move(context));
  INGOT_LET(stream, cuda::createStream(cuda::Priority::Normal, "peer"));
  gpu->stream_ = std::move(stream);
  for (cuda::EventHandle& event : gpu->events_) {
    INGOT_LET(created, cuda::createEvent(cuda::EventUse::Timing, "peer"));
    event = std::move(created);
  }
  return gpu;
}

Result<std::unique_ptr<cuda::Module>> BareGpu::compile(std::string_view name) const {
  const Scratch source("kernel.cu");
  const Scratch binary("kernel.cubin");
  INGOT_TRY(files::writeFile(source.path, kernelSource(name, "cu")));
  INGOT_TRY(runProcess({"nvcc", "-O3", "--use_fast_math", "-arch=native", "-cubin", "-o",
                        binary.path, source.path}));
  INGOT_LET(code, files::readFile(binary.path));
  return cuda::Module::load(*context_, code, std::string(name));
}

Result<double> BareGpu::time(const std::function<Status()>& enqueue) const {
  const auto& [start, end] = events_;
  float milliseconds = 0;
  INGOT_TRY(check(driver().cuEventRecord(start.get(), stream())));
  INGOT_TRY(enqueue());
  INGOT_TRY(check(driver().cuEventRecord(end.get(), stream())));
  INGOT_TRY(check(driver().cuEventSynchronize(end.get())));
  INGOT_TRY(check(driver().cuEventElapsedTime(&milliseconds, start.get(), end.get())));
  return milliseconds * 1e-3;
}

Result<std::shared_ptr<Runtime>> openCuda() {
  INGOT_TRY(runProcess({"nvcc", "--version"}));
  INGOT_LET(gpu, BareGpu::open());
  return std::make_shared<Cuda>(gpu);
}

}  // namespace ingot::bench
