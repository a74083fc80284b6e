#include "bench/runtimes/opencl.hpp"
#include "bench/runtimes/runtime.hpp"
#include "support/clock.hpp"

namespace ingot::bench {

namespace {

class OpenClJob final : public Job {
 public:
  OpenClJob(const Workload& workload, const cl::Context& context)
      : workload_(workload), queue_(context) {}

  Status build(const cl::Context& context, const char* options) {
    INGOT_LET(kernel, buildKernel(context, workload_.name, options));
    kernel_ = kernel;
    cl_uint index = 0;
    for (const Bytes& bytes : workload_.buffers) {
      const cl::Buffer& buffer = buffers_.emplace_back(context, CL_MEM_READ_WRITE, bytes.size());
      INGOT_TRY(check(queue_.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data()),
                      "fill a buffer"));
      INGOT_TRY(check(kernel_.setArg(index++, buffer), "bind a buffer"));
    }
    for (const uint32_t scalar : workload_.scalars) {
      INGOT_TRY(check(kernel_.setArg(index++, scalar), "bind a scalar"));
    }
    return {};
  }

  Result<double> run() override {
    const auto& [threads, groupSize] = std::tie(workload_.threads, workload_.groupSize);
    const uint64_t start = hostNanoseconds();
    INGOT_TRY(check(queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, {threads[0], threads[1]},
                                                {groupSize[0], groupSize[1]}),
                    "start the kernel"));
    INGOT_TRY(check(queue_.finish(), "run the kernel"));
    return static_cast<double>(hostNanoseconds() - start) * 1e-9;
  }

  Result<Bytes> output() override {
    Bytes bytes(workload_.buffers[workload_.output].size());
    INGOT_TRY(check(queue_.enqueueReadBuffer(buffers_[workload_.output], CL_TRUE, 0, bytes.size(),
                                             bytes.data()),
                    "read a buffer"));
    return bytes;
  }

 private:
  const Workload& workload_;
  cl::CommandQueue queue_;
  cl::Kernel kernel_;
  std::vector<cl::Buffer> buffers_;
};

class OpenCl final : public Runtime {
 public:
  OpenCl(std::string_view name, const cl::Device& device)
      : name_(name), device_(device), context_(device) {}

  std::string_view name() const override { return name_; }
  std::string describe() const override {
    return fmt::format("{} {}, {} threads", name_, device_.getInfo<CL_DRIVER_VERSION>(),
                       device_.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
  }

  Result<std::unique_ptr<Job>> prepare(const Workload& workload) override {
    return build(workload, kFastestMath);
  }
  Result<std::unique_ptr<Job>> prepareAccurate(const Workload& workload) override {
    return build(workload, "-cl-mad-enable -cl-no-signed-zeros -cl-finite-math-only");
  }

 private:
  Result<std::unique_ptr<Job>> build(const Workload& workload, const char* options) const {
    auto job = std::make_unique<OpenClJob>(workload, context_);
    INGOT_TRY(job->build(context_, options));
    return job;
  }

  std::string name_;
  cl::Device device_;
  cl::Context context_;
};

}  // namespace

Result<cl::Kernel> buildKernel(const cl::Context& context, std::string_view name,
                               const char* options) {
  const cl::Program program(context, std::string(kernelSource(name, "cl")));
  if (program.build(options) != CL_SUCCESS) {
    return fail(ErrorKind::Compile, "{}", program.getBuildInfo<CL_PROGRAM_BUILD_LOG>()[0].second);
  }
  return cl::Kernel(program, std::string(name).c_str());
}

Result<std::shared_ptr<Runtime>> openOpenCl(std::string_view name) {
  INGOT_LET(device, findOpenCl(name));
  return std::make_shared<OpenCl>(name, device);
}

Result<cl::Device> findOpenCl(std::string_view name) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    if (!platform.getInfo<CL_PLATFORM_NAME>().starts_with(name == "PoCL" ? "Portable Computing"
                                                                         : name))
      continue;
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_CPU, &devices);
    if (!devices.empty()) return devices.front();
  }
  return fail(ErrorKind::NotFound, "{} is not among the OpenCL platforms", name);
}

}  // namespace ingot::bench
