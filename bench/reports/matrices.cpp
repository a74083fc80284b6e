// simdgroup_matrix on a GPU, beside cuBLAS.
#include <dlfcn.h>

#include "bench/measure.hpp"
#include "bench/reports/reports.hpp"
#include "bench/runtimes/cuda.hpp"

namespace ingot::bench {
namespace {

// As cudaDataType.
enum class Element : int { Float = 0, Half = 2, BFloat = 14 };

class Blas {
 public:
  static Result<Blas> open(cuda::CUstream stream) {
    void* library = dlopen("libcublas.so", RTLD_NOW);
    if (library == nullptr) return fail(ErrorKind::NotFound, "{}", dlerror());
    Blas blas;
    blas.gemm_ = reinterpret_cast<Gemm*>(dlsym(library, "cublasGemmEx"));
    const auto create = reinterpret_cast<int (*)(void**)>(dlsym(library, "cublasCreate_v2"));
    const auto setStream =
        reinterpret_cast<int (*)(void*, cuda::CUstream)>(dlsym(library, "cublasSetStream_v2"));
    if (create(&blas.handle_) != 0 || setStream(blas.handle_, stream) != 0)
      return fail(ErrorKind::Device, "cuBLAS did not start");
    return blas;
  }

  // The sums are floats.
  Status multiply(int n, Element element, uint64_t a, uint64_t b, uint64_t c) const {
    constexpr int kComputeFloat = 68;
    constexpr int kAnyAlgorithm = -1;
    const float one = 1;
    const float zero = 0;
    const int status = gemm_(handle_, 0, 0, n, n, n, &one, a, element, n, b, element, n, &zero, c,
                             Element::Float, n, kComputeFloat, kAnyAlgorithm);
    return status == 0 ? Status() : fail(ErrorKind::Device, "cuBLAS failed with status {}", status);
  }

 private:
  using Gemm = int(void*, int, int, int, int, int, const float*, uint64_t, Element, int, uint64_t,
                   Element, int, const float*, uint64_t, Element, int, int, int);

  void* handle_ = nullptr;
  Gemm* gemm_ = nullptr;
};

}  // namespace

Status reportMatrices() {
  INGOT_LET(ingot, openIngot(DeviceKind::Gpu));
  INGOT_LET(gpu, BareGpu::open());
  INGOT_LET(blas, Blas::open(gpu->stream()));
  fmt::print("\n{:<16}{:>10}{:>10}{:>16}\n", "TFLOP/s", "Ingot", "cuBLAS", "cuBLAS, float");
  for (const auto& [name, make, element] :
       {std::tuple("half", &matmul, Element::Half), {"bfloat", &bfloatMatmul, Element::BFloat}}) {
    const Workload workload = Benchmark{"matmul", make}.workload(Scale::Gpu);
    const int n = static_cast<int>(workload.scalars[0]);
    INGOT_LET(job, prepareAndCheck(*ingot, workload));
    // Twice the one matrix is enough for any operand, and then there is the result.
    const Bytes& matrix = workload.buffers[0];
    INGOT_LET(memory, gpu->allocate(4 * matrix.size()));
    for (const size_t offset : {size_t{0}, matrix.size()})
      INGOT_TRY(check(cuda::driver().cuMemcpyHtoDAsync(memory.address() + offset, matrix.data(),
                                                       matrix.size(), gpu->stream())));
    const auto theirs = [&](Element type) -> Trial {
      return [&, type] {
        return gpu->time([&] {
          return blas.multiply(n, type, memory.address(), memory.address(),
                               memory.address() + 2 * matrix.size());
        });
      };
    };
    INGOT_LET(seconds,
              medians({[&] { return job->run(); }, theirs(element), theirs(Element::Float)}));
    const double work = 2e-12 * n * n * n;
    fmt::print("{:<16}{:>10.0f}{:>10.0f}{:>16.0f}\n", fmt::format("{}, {}", name, n),
               work / seconds[0], work / seconds[1], work / seconds[2]);
  }
  return {};
}

}  // namespace ingot::bench
